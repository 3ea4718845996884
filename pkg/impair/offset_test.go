package impair

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// staircase is a one-way trace whose probe N, of one second, takes N ms.
func staircase(probes int) Profile {
	trace := &Trace{Interval: Duration(time.Second), OneWay: true}
	for i := range probes {
		trace.DelaysUS = append(trace.DelaysUS, int32(i)*1000)
	}
	return Profile{Trace: trace}
}

func delayAt(t *testing.T, p Profile, from int, seed uint64, at time.Duration) time.Duration {
	t.Helper()
	link, err := NewLink(p, from, Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return link.Send(clock.Time(at), nil).Arrival.Sub(clock.Time(at))
}

func TestAnOffsetStartsLaterAndLoops(t *testing.T) {
	p := staircase(10)
	p.TraceOffset = Offset(27500 * time.Millisecond)
	for at, want := range map[time.Duration]time.Duration{0: 7, 500 * time.Millisecond: 8, 3 * time.Second: 0} {
		if got := delayAt(t, p, 1, 1, at); got != want*time.Millisecond {
			t.Errorf("at %v: %v, want %d ms", at, got, want)
		}
	}
}

func TestRandomOffsetsAreUniformAndTheSameBothWays(t *testing.T) {
	const probes, each = 10, 200
	p := staircase(probes)
	p.TraceOffset = RandomOffset
	var starts [probes]int
	for seed := range uint64(probes * each) {
		delay := delayAt(t, p, 1, seed, 0)
		if delay != delayAt(t, p, 2, seed, 0) {
			t.Fatalf("seed %d: the directions start apart", seed)
		}
		starts[delay/time.Millisecond]++
	}
	for _, count := range starts {
		if count < each*3/4 || count > each*5/4 {
			t.Fatalf("starts in each probe: %v", starts)
		}
	}
}

func TestGapWarningCountsFromTheOffset(t *testing.T) {
	p := staircase(100)
	for i := 20; i < 35; i++ {
		p.Trace.DelaysUS[i] = LostProbe
	}
	for text, want := range map[string]string{
		"0": "begins 20s in", "15.5s": "begins 4.5s in", "25s": "begins 0s in", "25.5s": "begins 1m34.5s in", "Random": "any match may meet it",
	} {
		if err := p.TraceOffset.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(p.Warnings(10*time.Second), "\n"); !strings.Contains(got, want) || strings.Count(got, "longest gap") != 1 {
			t.Errorf("offset %s: %s", text, got)
		}
	}
}

func TestOffsetIsStoredOnlyWhenGiven(t *testing.T) {
	p := staircase(2)
	for _, offset := range []Offset{0, RandomOffset, Offset(time.Minute)} {
		p.TraceOffset = offset
		header, _ := json.Marshal(p)
		file, _ := p.TOML()
		back, err := ParseProfile(file)
		if err != nil || back.TraceOffset != offset || strings.Contains(string(header), "trace_offset") != (offset != 0) {
			t.Errorf("%v: %v, %s, %s", offset, err, header, file)
		}
	}
	for _, bad := range []string{"5", `"-1ns"`, `"soon"`} {
		if _, err := ParseProfile([]byte("trace_offset = " + bad)); err == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}

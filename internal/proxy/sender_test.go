package proxy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
)

const ms = time.Millisecond

// readable sends a segment in each interval, and gives when the receiver could read each.
func readable(t rapid.TB, profile impair.Profile, seed uint64, count int, interval time.Duration) (times []time.Duration) {
	delay := profile.From1.Delay.Std()
	s := sender{link: fixtures.Must(impair.NewLink(profile, 1, impair.Options{Seed: seed})), back: delay, roundTrip: 2 * delay}
	var now clock.Time
	for sent := 0; len(times) < count; {
		next := clock.Time(sent) * clock.Time(interval)
		if sent < count && next <= s.nextEvent() {
			now = next
			s.add(now, wire[:100], linklog.Record{Sequence: int64(sent)})
			sent++
			continue
		}
		if now = max(now, s.nextEvent()); now == clock.Never {
			t.Fatalf("segment %d never arrives", len(times))
		}
		for _, seg := range s.arrived(now) {
			if seg.record.Sequence != int64(len(times)) {
				t.Fatalf("segment %d came in place %d", seg.record.Sequence, len(times))
			}
			times = append(times, time.Duration(now))
		}
	}
	return times
}

func TestALossCostsWhatItDoesInTCP(t *testing.T) {
	for _, c := range []struct {
		name             string
		outage, interval time.Duration
		// want is in milliseconds, for segments from the one sent at the outage's start.
		want string
	}{
		// The next is acknowledged at 16+80, within the 100 allowed for reordering.
		{"a later segment reveals it", ms, 16 * ms, "[140 140 140 140 140 140 140 152]"},
		{"a slower sender hears later", ms, 50 * ms, "[170 170 170 190]"},
		{"only the time-out reveals it", ms, time.Second, "[320 1040]"},
		// It tries at 280, 840 and 1960, and sends the rest when that is acknowledged.
		{"the time-out doubles in an outage", time.Second, 500 * ms, "[2000 2080 2080 2080 2080 2540]"},
	} {
		profile := impair.Symmetric(impair.Conditions{Delay: impair.Duration(40 * ms)})
		profile.From1.Phases = []impair.Phase{{Duration: impair.Duration(c.outage), Loss: new(impair.Always)}}
		var got []int64
		for _, at := range readable(t, profile, 1, len(strings.Fields(c.want)), c.interval) {
			got = append(got, at.Milliseconds())
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: %v, not %s", c.name, got, c.want)
		}
	}
}

func TestEverySegmentArrivesInOrderAndNoneEarly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := func(name string) int { return rapid.IntRange(0, 40).Draw(t, name) }
		profile := fixtures.Must(impair.ParseNetem(fmt.Sprintf("delay 30ms %dms loss %d%% corrupt %d%% duplicate %d%% rate %dkbit limit %d",
			percent("jitter")/2, percent("loss"), percent("corrupt"), percent("duplicate"), 50+100*percent("rate"), 1+percent("limit"))))
		interval := time.Duration(percent("interval")) * ms
		for i, at := range readable(t, profile, rapid.Uint64().Draw(t, "seed"), 100, interval) {
			if at < time.Duration(i)*interval+10*ms {
				t.Fatalf("segment %d arrives at %v", i, at)
			}
		}
	})
}

package impair

import (
	"slices"
	"testing"
	"time"
)

func TestTraceKeepsEachDirection(t *testing.T) {
	p := Profile{Trace: &Trace{
		Interval:   Duration(trafficInterval),
		DelaysUS:   []int32{30_000, LostProbe, LostProbe, 50_000},
		OutboundUS: []int32{20_000, LostOutbound, LostReturning, 5000},
	}}
	const m = time.Millisecond
	for seed := range uint64(8) {
		for i, want := range [][]time.Duration{{20 * m, noReply, 20 * m, 5 * m}, {10 * m, 10 * m, noReply, 45 * m}} {
			link, err := NewLink(p, i+1, Options{Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			if got := link.probe(len(want)); !slices.Equal(got, want) {
				t.Errorf("seed %d, from %d: got %v, want %v", seed, i+1, got, want)
			}
		}
	}
	p.Trace.OutboundUS[0] = 30_001
	wantError(t, "more than the round trip", p.Validate(), "outbound_us of probe 1")
	p.Trace.OutboundUS = p.Trace.OutboundUS[1:]
	wantError(t, "too few", p.Validate(), "as many")
}

func TestWaitsTakeTimeButAreNoProbes(t *testing.T) {
	trace := Trace{Interval: 1000 * ms, DelaysUS: []int32{5, LostProbe, LostProbe, LostProbe, LostProbe}, Waits: 3}
	if f := trace.Figures(); f.Samples != 2 || f.Loss != 50*Percent || f.MeanBurst != Packet || f.LongestGap != 4*time.Second {
		t.Errorf("got %+v", f)
	}
	trace.Waits = 4
	wantError(t, "no lost probe to wait for", trace.validate(), "waits")
}

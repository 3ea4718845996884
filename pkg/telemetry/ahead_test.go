package telemetry

import (
	"testing"
	"time"
)

func TestRunningAheadCountsOnlyTheLagThatTheGameHas(t *testing.T) {
	for _, c := range []struct {
		ahead         int
		lag           []int
		hidden, right float64
	}{
		{1, []int{0, 9}, 10, 100},
		{2, []int{0, 9, 0, 0, 1}, 10, 80}, // a frame before each change
		{4, []int{0, 9}, 10, 50},          // three before the first, and the two between
		{2, []int{0, 1, 1, 1}, 16.6667, 80},
		{1, nil, 0, 80},
	} {
		fold := Summarizer{Models: [2]Model{{RunAhead: c.ahead, GameLag: c.lag}}}
		records := []Record{{Type: TypeStart, Peer: 1, Tick: 10 * time.Millisecond}}
		for frame, word := range []uint16{0, 0, 0, 0, 0, 16, 16, 0, 0, 0} {
			for _, kind := range []Type{TypeFrame, TypeConfirm} {
				records = append(records, Record{Type: kind, Peer: 1, Frame: frame, Inputs: Inputs{word}})
			}
		}
		for i := range records {
			if err := fold.Emit(&records[i]); err != nil {
				t.Fatal(err)
			}
		}
		peers := fold.Summary().Peers
		if p := peers[0]; p.HiddenLagMS != c.hidden || p.RightInputPct != c.right || p.Loads != 10 || peers[1].HiddenLagMS != 0 {
			t.Errorf("%+v: %v ms hidden, %v%% right, %d loads", c, p.HiddenLagMS, p.RightInputPct, p.Loads)
		}
	}
}

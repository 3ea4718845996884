package sim_test

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestByteRangesAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		"0xAA9": "0xaa9", " 0X10 - 0x13 , $80": "0x10-0x13,0x80", "010,8..9,0x0b-0xc": "0x8-0xc", "5-9,6": "0x5-0x9",
		"": "", "9-5": "", "-1": "", "aa9": "", "1,": "", "0x80000000": "",
	} {
		var ranges sim.ByteRanges
		if err := ranges.Set(text); ranges.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", text, ranges, err)
		}
	}
}

type slowRemote struct {
	sim.Remote
	batches int
}

func (r *slowRemote) Run(_ []rollback.Op, sums []uint64) ([]uint64, error) {
	r.batches++
	return append(sums, 7), nil
}

func (r *slowRemote) Outcomes() []sim.Outcome {
	return []sim.Outcome{{Took: 1}, {Took: 20}, {Took: 300}}
}

func TestTimedKeepsARemoteBatchWhole(t *testing.T) {
	var got rollback.Timing
	remote := &slowRemote{}
	game := sim.Timed(remote, func() time.Duration { return 0 }, func(timing rollback.Timing) error { got = timing; return nil })
	sums, err := game.Run([]rollback.Op{{Kind: rollback.OpLoad}, {Kind: rollback.OpChecksum}, {Kind: rollback.OpAdvance, Shown: true, Frame: 4}}, nil)
	if want := (rollback.Timing{Frame: 4, Load: 1, Checksum: 20, Shown: 300}); err != nil || got != want || len(sums) != 1 || remote.batches != 1 {
		t.Errorf("%+v in %d batches, sums %v, %v", got, remote.batches, sums, err)
	}
}

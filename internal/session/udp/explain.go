package udp

import (
	"cmp"
	"context"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// The slots after the engine's own.
const (
	startSlot = iota
	lastEqualSlot
	firstUnequalSlot
)

// finding is where two trails part.
type finding struct {
	agreed, differed int // agreed is -1 for no frame
	chips            []string
}

// narrow shrinks what the checksums say by the frames that both trails have.
func narrow(f finding, names []string, ours, theirs []mark) finding {
	for _, here := range ours {
		i := slices.IndexFunc(theirs, func(m mark) bool { return m.frame == here.frame })
		if i < 0 || len(theirs[i].chips) != len(names) || len(here.chips) != len(names) {
			continue
		}
		for chip, name := range names {
			if here.chips[chip] != theirs[i].chips[chip] {
				f.differed, f.chips = here.frame, append(f.chips, name)
			}
		}
		if f.chips != nil {
			break
		}
		f.agreed = min(here.frame, f.differed-1)
	}
	return f
}

// explain traces a desync with the other side's help, and leaves this side's
// states in the folder. spare is the first slot that the engine does not use.
func (d *driver) explain(ctx context.Context, folder string, spare int) (*desync.Explanation, error) {
	mismatch := d.peer.Status().Mismatch
	f := finding{agreed: cmp.Or(mismatch.Agreed, -1), differed: mismatch.Frame}
	ours := d.trail.marks(f.agreed+1, f.differed)
	f = narrow(f, d.trail.names, ours, d.trails.swap(ctx, d.meeting, ours))

	saved := d.peer.Saved()
	origins := append([]rollback.Saved{{Slot: spare + startSlot}}, saved...)
	repeats := true
	for _, want := range []rollback.Saved{{Frame: f.agreed, Slot: spare + lastEqualSlot}, {Frame: f.differed, Slot: spare + firstUnequalSlot}} {
		if slices.ContainsFunc(saved, func(s rollback.Saved) bool { return s.Frame == want.Frame }) {
			continue
		}
		ran, same, err := d.trail.rebuild(origins, want)
		if err != nil {
			return nil, err
		}
		if repeats = repeats && (same || !ran); same {
			saved = append(saved, want)
		}
	}
	slices.SortFunc(saved, func(a, b rollback.Saved) int { return a.Frame - b.Frame })

	e, err := desync.ExplainSide(desync.Side{
		Peer: d.player, Instance: d.trail.instance, Saved: saved, Agreed: f.agreed, Noticed: f.differed, Folder: folder,
	})
	if err != nil {
		return nil, err
	}
	e.Summary, e.Chips = desync.Between(desync.Peers, f.agreed, f.differed, f.chips).Summary, f.chips
	e.Notef("the peers noticed at the checksum of frame %d", mismatch.Frame)
	if f.chips == nil {
		e.Notef("the other peer's checksums of each chip did not arrive; its log has them")
	}
	if !repeats {
		e.Notef("this side's frames came out differently when run again, so its game depends on more than its inputs; `snesbench verify` can tell on what")
	}
	return e, nil
}

// rebuild runs the confirmed inputs from the nearest of the states, which are in
// order, into want's slot. It reports whether it could, and got the match's state.
func (t *trail) rebuild(states []rollback.Saved, want rollback.Saved) (ran, same bool, err error) {
	if want.Frame < 0 {
		return false, false, nil
	}
	var from rollback.Saved
	for _, state := range states {
		if state.Frame <= want.Frame {
			from = state
		}
	}
	ops := []rollback.Op{{Kind: rollback.OpLoad, Slot: from.Slot, Frame: from.Frame}}
	for frame := from.Frame; frame < want.Frame; frame++ {
		step := t.kept(frame)
		if step == nil {
			return false, false, nil
		}
		ops = append(ops, rollback.Op{Kind: rollback.OpAdvance, Frame: frame, Inputs: step.inputs})
	}
	target := t.kept(want.Frame)
	if target == nil || !target.marked {
		return false, false, nil
	}
	if _, err := sim.Batch(t.instance).Run(append(ops, rollback.Op{Kind: rollback.OpSave, Slot: want.Slot, Frame: want.Frame}), nil); err != nil {
		return false, false, err
	}
	chips, err := t.sums(want.Slot, nil)
	return true, slices.Equal(chips, target.chips), err
}

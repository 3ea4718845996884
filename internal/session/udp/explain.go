package udp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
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
	seat, with := d.meeting.seat, cmp.Or(mismatch.With, d.meeting.counterpart())
	sides := [2]string{fmt.Sprint("peer ", min(seat, with)), fmt.Sprint("peer ", max(seat, with))}
	theirs := d.trails.swap(ctx, with, ours)
	f = narrow(f, d.trail.names, ours, theirs)
	if onHearsay := mismatch.Local == mismatch.Remote; onHearsay && len(d.meeting.contacts) > 1+pad.MinPlayers && f.chips == nil && d.meeting.guest != nil {
		return &desync.Explanation{Sides: sides, Summary: fmt.Sprintf(
			"the host saw a desync at frame %d, and peer %d saw none of its own: the host's summary says who differs", mismatch.Frame, seat)}, nil
	}

	saved := d.peer.Saved()
	if d.trail.lost != nil {
		return nil, d.trail.lost
	} else if d.trail.frozen {
		saved = d.trail.saved
	}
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
		Peer: seat, Instance: d.trail.instance, Saved: saved, Agreed: f.agreed, Noticed: f.differed, Folder: folder,
	})
	if err != nil {
		return nil, err
	}
	e.Sides, e.Summary, e.Chips = sides, desync.Between(sides, f.agreed, f.differed, f.chips).Summary, f.chips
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
	batch := rollback.Batch{Stride: t.players, Ops: []rollback.Op{{Kind: rollback.OpLoad, Slot: from.Slot, Frame: from.Frame}}}
	for frame := from.Frame; frame < want.Frame; frame++ {
		step := t.kept(frame)
		if step == nil || len(step.inputs) == 0 {
			return false, false, nil
		}
		batch.Ops = append(batch.Ops, rollback.Op{Kind: rollback.OpAdvance, Frame: frame, Inputs: telemetry.Inputs(step.inputs)})
		batch.Inputs = append(batch.Inputs, step.inputs...)
	}
	target := t.kept(want.Frame)
	if target == nil || !target.marked {
		return false, false, nil
	}
	batch.Ops = append(batch.Ops, rollback.Op{Kind: rollback.OpSave, Slot: want.Slot, Frame: want.Frame})
	if _, err := sim.SessionBatch(t.instance, t.players).RunBatch(&batch, nil); err != nil {
		return false, false, err
	}
	chips, err := t.sums(want.Slot, nil)
	return true, slices.Equal(chips, target.chips), err
}

package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	// glanceStride spaces the frames that are drawn and compared. It is odd so
	// that something which blinks on alternate frames is seen.
	glanceStride = 7
	// closingFrames is the least that follows the late state.
	closingFrames = 30
)

// evidence is what a match keeps in order to tell cheaply whether its inputs mattered.
type evidence struct {
	shown screening
	late  fork
}

// fork is a confirmed state from which play is compared with no play. The zero
// fork is the game's start.
type fork struct {
	frame int
	state []byte
}

// forkTaker is a peer's game that keeps its state when it checksums the fork's
// frame, at which point that state is confirmed.
type forkTaker struct {
	rollback.Game
	instance sim.Instance
	fork     *fork
}

// takeLateFork has a game fill in a fork near the end of the match, if it takes a checksum there.
func takeLateFork(s spec.Spec, game rollback.Game, instance sim.Instance, late *fork) rollback.Game {
	if s.ChecksumInterval == 0 {
		return game
	}
	late.frame = (s.Frames - closingFrames) / s.ChecksumInterval * s.ChecksumInterval
	return forkTaker{game, instance, late}
}

func (f forkTaker) Run(ops []rollback.Op, sums []uint64) (_ []uint64, err error) {
	at := slices.IndexFunc(ops, func(op rollback.Op) bool { return op.Kind == rollback.OpChecksum && op.Frame == f.fork.frame })
	if at >= 0 {
		// The rest of the batch may save over the slot.
		if sums, err = f.Game.Run(ops[:at+1], sums); err != nil {
			return sums, err
		}
		if f.fork.state, err = f.instance.Export(ops[at].Slot); err != nil {
			return sums, err
		}
	}
	return f.Game.Run(ops[at+1:], sums)
}

// inputsMattered reports whether any input changed what the game shows or
// sounds. States would not tell: the pad registers are state, whether or not the
// game heeds them. A game in play answers within a few frames of the late fork,
// which saves going through its opening again.
func (j *Job) inputsMattered(ctx context.Context, seen *evidence) (bool, error) {
	if seen.shown.differed.Load() {
		return true, nil
	}
	if seen.late.state != nil {
		if parted, err := j.partsFromIdle(ctx, seen.late); parted || err != nil {
			return parted, err
		}
	}
	return j.partsFromIdle(ctx, fork{})
}

// partsFromIdle plays on from a fork beside a game whose pads are released,
// until the two look or sound different.
func (j *Job) partsFromIdle(ctx context.Context, from fork) (_ bool, err error) {
	script, frames, pressed := j.Script(), j.Spec.Frames, false
	for frame := from.frame; frame < frames && !pressed; frame++ {
		pressed = script(frame) != sim.Inputs{}
	}
	if !pressed {
		return false, nil
	}
	var pair [2]sim.Instance
	for i := range pair {
		if pair[i], err = j.Game.New(sim.Options{}); err != nil {
			return false, err
		}
		defer func() { err = errors.Join(err, pair[i].Close()) }()
		if from.state != nil {
			if err := pair[i].Import(from.state); err != nil {
				return false, err
			}
		}
	}
	played, idle := pair[0], pair[1]
	for frame := from.frame; frame < frames; frame++ {
		glance := (frames-1-frame)%glanceStride == 0
		if err := cmp.Or(ctx.Err(), played.Advance(script(frame), glance), idle.Advance(sim.Inputs{}, glance)); err != nil {
			return false, err
		}
		if glance {
			if differ, err := outputsDiffer(played, idle); differ || err != nil {
				return differ, err
			}
		}
	}
	return false, nil
}

func outputsDiffer(a, b sim.Instance) (bool, error) {
	wrong, _, err := comparePictures(a, b)
	if wrong > 0 || err != nil {
		return wrong > 0, err
	}
	first, firstErr := a.Sound()
	second, secondErr := b.Sound()
	return !slices.Equal(first, second), cmp.Or(firstErr, secondErr)
}

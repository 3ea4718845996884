package lag

import (
	"cmp"
	"context"
	"errors"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// ErrUnsteady says that pictures differed with no press to explain it.
var ErrUnsteady = errors.New("the game draws other pictures when it plays the same frames again, so a press cannot be told from chance")

// fork is one moment of a play, from which any number of futures can be tried.
type fork struct {
	ctx   context.Context
	of    *sim.Game
	game  sim.Instance
	frame int
	// released has the pictures of the future without a press, as far as it has been needed.
	released []sim.Picture
}

// visit leaves the game as it found it.
func (f *fork) visit(visitor func(*fork) error) error {
	game := f.game
	err := game.Save(playSlot)
	for range settleFrames - 1 {
		err = cmp.Or(err, game.Advance(sim.Inputs{}, false))
	}
	if err = cmp.Or(err, game.Save(forkSlot)); err != nil {
		return err
	}
	if err := visitor(f); err != nil {
		return err
	}
	// A press of nothing must change nothing.
	if same, err := f.try(0, 0, len(f.released)); err != nil {
		return err
	} else if same < len(f.released) {
		return ErrUnsteady
	}
	return game.Load(playSlot)
}

// try holds a button, and counts the pictures that look as they would without it, up to within.
func (f *fork) try(player int, button uint16, within int) (same int, err error) {
	if len(f.released) < within {
		f.released = nil
		err = f.play(sim.Inputs{}, within, func(p sim.Picture) bool {
			f.released = append(f.released, p.Clone())
			return true
		})
	}
	if err != nil || within == 0 {
		return 0, err
	}
	var held sim.Inputs
	held[player] = button
	err = f.play(held, within, func(p sim.Picture) bool {
		if !p.Equal(f.released[same]) {
			return false
		}
		same++
		return true
	})
	return same, err
}

// play shows each picture of a future to goOn.
func (f *fork) play(held sim.Inputs, frames int, goOn func(sim.Picture) bool) error {
	// The last released frame is drawn, or an interlaced picture would keep a field of the future before.
	if err := cmp.Or(f.ctx.Err(), f.game.Load(forkSlot), f.game.Advance(sim.Inputs{}, true)); err != nil {
		return err
	}
	feed := playback.Hold(held).Feed(f.of)
	for frame := range frames {
		if err := sim.Play(f.game, feed(frame), true); err != nil {
			return err
		}
		if picture, err := f.game.Picture(); err != nil || !goOn(picture) {
			return err
		}
	}
	return nil
}

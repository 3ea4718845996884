package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// glanceStride spaces the frames that are drawn and compared. It is odd so that
// something which blinks on alternate frames is seen.
const glanceStride = 7

// inputsMattered plays the script beside a game whose pads stay released, until
// they look or sound different. States would not tell: the pad registers are
// state, whether or not the game heeds them.
func inputsMattered(ctx context.Context, game *sim.Game, script playback.Script, frames int) (_ bool, err error) {
	pressed := false
	for frame := 0; frame < frames && !pressed; frame++ {
		pressed = script(frame) != sim.Inputs{}
	}
	if !pressed {
		return false, nil
	}
	var pair [2]sim.Instance
	for i := range pair {
		if pair[i], err = game.New(sim.Options{}); err != nil {
			return false, err
		}
		defer func() { err = errors.Join(err, pair[i].Close()) }()
	}
	played, idle := pair[0], pair[1]
	for frame := range frames {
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

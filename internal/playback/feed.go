package playback

import (
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// A Feed gives the inputs of each frame as the game takes them. It is asked for
// every frame once, in order.
type Feed func(frame int) sim.Frame

// Feed has the script's pads work a game's controls.
func (s Script) Feed(game *sim.Game) Feed {
	if game.Controls == nil {
		return func(frame int) sim.Frame { return sim.Frame{First: s(frame)} }
	}
	hands, words := make([]input.Hand, game.Players()), game.Description.InputWords()
	for i := range hands {
		hands[i] = game.Controls.Hand(i + 1)
	}
	row := make([]uint16, len(hands)*words)
	return func(frame int) sim.Frame {
		pads := s(frame)
		for i, hand := range hands {
			hand(pads[i], row[i*words:][:words])
		}
		return pad.FrameOf(row, len(hands))
	}
}

// Or is this feed or, if it is nil, that of the script.
func (f Feed) Or(script Script, game *sim.Game) Feed {
	if f == nil {
		return script.Feed(game)
	}
	return f
}

// List collects the first frames of the feed, for playing them more than once.
func (f Feed) List(frames int) []sim.Frame {
	list := make([]sim.Frame, frames)
	for frame := range list {
		list[frame] = f(frame)
	}
	return list
}

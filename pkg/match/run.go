package match

import (
	"cmp"
	"context"
	"errors"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Options is what a match runs on and reports to. Index 0 is peer 1. Games and
// Sources are required.
type Options struct {
	// Games are two copies of the game, in the same starting state.
	Games   [2]rollback.Game
	Sources [2]rollback.Source
	// Predictors, where set, replace those that the Config names, which may then be any
	// name. If one has a method Err() error, an error from it ends the match.
	Predictors [2]rollback.Predictor
	// Sink gets every record, the end included.
	Sink telemetry.Sink
	// Packets adds a record of each packet's fate.
	Packets bool
	// Visuals, where set, add a record of the wrong pixels in each frame shown.
	Visuals [2]*Visual
	// Parallel runs each game on a goroutine of its own, with the same records.
	// It pays when a frame takes more than a few microseconds.
	Parallel bool
	// Progress is told the number of frames that both peers have confirmed, about
	// four times in a second of play, and at the end.
	Progress func(confirmed int)
}

// session gives the same options in a session's terms.
func (o *Options) session() (SessionOptions, error) {
	s := SessionOptions{Sink: o.Sink, Packets: o.Packets, Parallel: o.Parallel, Progress: o.Progress, Visuals: make([]*SessionVisual, 2)}
	s.Predictor = func(peer, _, _ int) rollback.Predictor { return o.Predictors[peer-1] }
	for i, source := range o.Sources {
		if o.Games[i] == nil || source == nil {
			return s, errors.New("a match needs two games and two sources of inputs")
		}
		s.Games = append(s.Games, &twoPlayerGame{o.Games[i]})
		s.Inputs = append(s.Inputs, func(frame int, input []uint16) { input[0] = source.Input(frame) })
		if visual := o.Visuals[i]; visual != nil {
			s.Visuals[i] = &SessionVisual{Compare: visual.Compare}
			if visual.Truth != nil {
				s.Visuals[i].Truth = &twoPlayerGame{visual.Truth}
			}
		}
	}
	return s, nil
}

type twoPlayerGame struct{ game rollback.Game }

func (g *twoPlayerGame) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	return g.game.Run(batch.Ops, sums)
}

// Result is how a match ended.
type Result struct {
	Outcome telemetry.Outcome
	// Reason explains any outcome but completed.
	Reason string
	// Frames is the number that both peers confirmed.
	Frames int
	// Checksum is that of the state after the last frame, if completed or played
	// out after a resync.
	Checksum uint64
	// Time is when the match ended.
	Time clock.Time
	// Desync is set when the outcome is one.
	Desync *Desync
}

// Desync says where the peers disagreed.
type Desync struct {
	// Frame is the frame before which the checksums differ. The states came apart
	// after Agreed, the latest such frame at which they were found equal, or 0.
	Frame, Agreed int
	Checksums     [2]uint64
	// Saved lists the confirmed states that each game still holds, oldest first.
	Saved [2][]rollback.Saved
	// Peer is set by RunSession. The pairs are of the host and of this peer.
	Peer int
}

// Run plays a match to its end. A desync, a time-out and a cancelled context are
// outcomes. An error is a bad configuration or the failure of a game or the sink;
// after a game's, the records still end properly, as interrupted.
func Run(ctx context.Context, config Config, options Options) (Result, error) {
	sessionOptions, err := options.session()
	if err != nil {
		return Result{}, cmp.Or(config.Validate(), err)
	}
	result, err := RunSession(ctx, config.Session(), sessionOptions)
	if result.Desync != nil {
		result.Desync.Peer = 0
	}
	return result.Result, err
}

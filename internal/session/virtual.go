package session

import (
	"cmp"
	"context"
	"io"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// playVirtually is the driver in virtual time: every peer, over simulated links.
func (j *Job) playVirtually(ctx context.Context, absences *Absences) (_ *Recorder, _ match.SessionResult, err error) {
	var s stage
	defer func() { err = cmp.Or(err, closeAll(s.opened)) }()
	// The games come first, so that a bad one costs no earlier run its files.
	if err := s.startGames(j); err != nil {
		return nil, match.SessionResult{}, err
	}
	var header telemetry.Header
	if j.Events {
		if header, err = j.Spec.Header(0); err != nil {
			return nil, match.SessionResult{}, err
		}
	}
	recorder, err := j.Record(header, s.peers)
	if err != nil {
		return nil, match.SessionResult{}, err
	}
	s.opened = append(s.opened, recorder)

	options := j.options(recorder.Games)
	options.Sink, options.Packets, options.Visuals, options.Progress = recorder.Sink, j.Spec.Packets, s.visuals, j.Progress
	if j.Person != nil {
		j.seatPerson(&options)
	}
	if j.Direct != nil {
		j.Direct(s.peers, &options)
	}
	config := j.Spec.SessionConfig()
	if config.DropAfter > 0 {
		options.Sink = telemetry.Sinks{options.Sink, absences.Follow(config.Players)}
	}
	ending, err := j.play(ctx, config, options)
	recorder.halt = sim.HaltOf(s.peers[0])
	if err == nil && ending.Outcome == telemetry.Completed {
		recorder.doubts, err = external.DoubtAgreement(s.peers, ending.Checksum)
	}
	return recorder, ending, err
}

// play runs the match with its predictors.
func (j *Job) play(ctx context.Context, config match.SessionConfig, options match.SessionOptions) (match.SessionResult, error) {
	predictors := j.Predictors.NewMatch(config.InputWords)
	options.Predictor = predictors.Predictor
	ending, err := j.playWithNetcode(ctx, config, options)
	return ending, cmp.Or(err, predictors.Close())
}

// stage holds what one match has open.
type stage struct {
	peers   []sim.Instance
	visuals []*match.SessionVisual
	opened  []io.Closer
}

func (s *stage) startGames(j *Job) error {
	for i := range j.Spec.Peers() {
		peer, err := j.Spec.NewPeer(j.Game, i+1)
		if err != nil {
			return err
		}
		if !j.needsDrawing() {
			peer = sim.Undrawn(peer)
		}
		s.peers, s.opened = append(s.peers, peer), append(s.opened, peer)
		if j.Spec.Visual {
			truth, err := j.Game.New(sim.Options{})
			if err != nil {
				return err
			}
			s.visuals, s.opened = append(s.visuals, newVisual(peer, truth, j.Game.Players())), append(s.opened, truth)
		}
	}
	return nil
}

// needsDrawing is true of a core and of another program even if nobody looks, because
// drawing may change their state, and a match should meet that desync.
func (j *Job) needsDrawing() bool {
	return !j.Game.HasReference || j.Spec.Visual || j.Timings || j.Screen != nil || j.Person != nil || j.Direct != nil
}

// options are what any playing of the job needs.
func (j *Job) options(games []rollback.SessionGame) match.SessionOptions {
	options := match.SessionOptions{Games: games, Parallel: j.Parallel && !j.Game.Light}
	for i := range j.Game.Players() {
		options.Inputs = append(options.Inputs, j.Input(i+1))
	}
	return options
}

// rerun plays the match again on other instances, and records nothing.
func (j *Job) rerun(ctx context.Context, peers []sim.Instance) error {
	games := make([]rollback.SessionGame, len(peers))
	for i, peer := range peers {
		games[i] = sim.SessionBatch(peer, j.Game.Players())
	}
	_, err := j.play(ctx, j.Spec.SessionConfig(), j.options(games))
	return cmp.Or(err, ctx.Err())
}

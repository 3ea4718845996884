package session

import (
	"cmp"
	"context"
	"io"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// playVirtually is the driver in virtual time: both peers, over the simulated link.
func (j *Job) playVirtually(ctx context.Context) (_ *Recorder, _ match.Result, err error) {
	var s stage
	defer func() { err = cmp.Or(err, closeAll(s.opened)) }()
	// The games come first, so that a bad one costs no earlier run its files.
	if err := s.startGames(j); err != nil {
		return nil, match.Result{}, err
	}
	var header telemetry.Header
	if j.Events {
		if header, err = j.Spec.Header(0); err != nil {
			return nil, match.Result{}, err
		}
	}
	recorder, err := j.Record(header, s.peers)
	if err != nil {
		return nil, match.Result{}, err
	}
	s.opened = append(s.opened, recorder)

	options := j.options(recorder.Games)
	options.Sink, options.Packets, options.Visuals, options.Progress = recorder.Sink, j.Spec.Packets, s.visuals, j.Progress
	ending, err := match.Run(ctx, j.Spec.Config(), options)
	return recorder, ending, err
}

// stage holds what one match has open.
type stage struct {
	peers   [2]sim.Instance
	visuals [2]*match.Visual
	opened  []io.Closer
}

func (s *stage) startGames(j *Job) error {
	for i := range s.peers {
		peer, err := j.Game.NewPeer(i+1, j.Spec.Fault)
		if err != nil {
			return err
		}
		s.peers[i], s.opened = peer, append(s.opened, peer)
		if j.Spec.Visual {
			truth, err := j.Game.New(sim.Options{})
			if err != nil {
				return err
			}
			s.visuals[i], s.opened = newVisual(peer, truth), append(s.opened, truth)
		}
	}
	return nil
}

// options are what any playing of the job needs.
func (j *Job) options(games [2]rollback.Game) match.Options {
	return match.Options{Games: games, Sources: [2]rollback.Source{j.Source(1), j.Source(2)}, Parallel: j.Parallel && !j.Game.Light}
}

// Source is the inputs of player 1 or 2.
func (j *Job) Source(player int) rollback.Source {
	if j.Recording != nil {
		return rollback.SourceFunc(func(frame int) uint16 { return j.Recording.At(frame)[player-1] })
	}
	return bot.New(j.Spec.Bots[player-1], j.Spec.Seed, player)
}

// rerun plays the match again on other instances, and records nothing.
func (j *Job) rerun(ctx context.Context, peers [2]sim.Instance) error {
	_, err := match.Run(ctx, j.Spec.Config(), j.options([2]rollback.Game{sim.Batch(peers[0]), sim.Batch(peers[1])}))
	return cmp.Or(err, ctx.Err())
}

package session

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// stage holds what one match has open.
type stage struct {
	peers   [2]sim.Instance
	visuals [2]*match.Visual
	sink    telemetry.Sink
	timings *rundir.TimingsWriter
	opened  []io.Closer
}

func (j *Job) playAndRecord(ctx context.Context, fold *telemetry.Summarizer, seen *evidence) (_ match.Result, err error) {
	s := stage{sink: fold}
	defer func() {
		// Only the first error counts, since a full disk fails every file.
		for _, open := range slices.Backward(s.opened) {
			err = cmp.Or(err, open.Close())
		}
	}()
	if j.Sink != nil {
		s.sink = telemetry.Sinks{fold, j.Sink}
	}
	// The games come first, so that a bad one costs no earlier run its files.
	if err := s.startGames(j); err != nil {
		return match.Result{}, err
	}
	if err := s.startFiles(j); err != nil {
		return match.Result{}, err
	}
	options := j.options(s.peers)
	options.Sink, options.Packets, options.Visuals, options.Progress = s.sink, j.Spec.Packets, s.visuals, j.Progress
	if s.timings != nil {
		for i, game := range options.Games {
			options.Games[i] = s.timings.Time(i+1, game)
		}
	}
	if j.WarnIfUnplayed {
		options.Games[0] = takeLateFork(j.Spec, options.Games[0], s.peers[0], &seen.late)
	}
	// Other games' pictures cost more to fetch than screening them would save.
	if j.WarnIfUnplayed && j.Spec.Game.Kind == sim.SNES {
		for i, game := range options.Games {
			options.Games[i] = seen.shown.watch(game, s.peers[i])
		}
	}
	return match.Run(ctx, j.Spec.Config(), options)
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

func (s *stage) startFiles(j *Job) error {
	if j.Folder == "" {
		return nil
	}
	folder, err := rundir.Create(j.Folder, j.Force, j.Game.Start)
	if err != nil {
		return err
	}
	if j.Events {
		events, err := folder.CreateEvents(j.Spec, 0)
		if err != nil {
			return err
		}
		s.opened = append(s.opened, events)
		s.peers, s.sink = desync.NoteChips(s.peers, telemetry.Sinks{s.sink, events})
	}
	if j.Timings {
		if s.timings, err = folder.CreateTimings(); err != nil {
			return err
		}
		s.opened = append(s.opened, s.timings)
	}
	return nil
}

// options are what any playing of the job needs.
func (j *Job) options(peers [2]sim.Instance) match.Options {
	options := match.Options{Parallel: j.Parallel && j.Spec.Game.Kind != sim.Arena}
	for i, peer := range peers {
		options.Games[i], options.Sources[i] = sim.Batch(peer), j.Source(i+1)
	}
	return options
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
	_, err := match.Run(ctx, j.Spec.Config(), j.options(peers))
	return cmp.Or(err, ctx.Err())
}

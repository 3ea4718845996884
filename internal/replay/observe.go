package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/observe"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// ErrNotAsRecorded refuses the observations of a match that plays otherwise here.
var ErrNotAsRecorded = errors.New("does not replay as recorded, so its observations would be wrong")

// Observed visits each match that has a log, as a source of observations.
func (c *Collection) Observed(ctx context.Context, plan *observe.Plan, visit func(observe.Source) error) error {
	games := map[string]opening{}
	return c.Each(ctx, func(run *store.Run) error {
		if len(run.Logs) == 0 {
			return nil
		}
		o := c.gameOf(run, games)
		if errors.Is(o.err, errNoStart) {
			return errors.New(skipReason(run, o.err))
		} else if o.err != nil {
			return o.err
		}
		m, err := openRun(run, o.game)
		if err != nil {
			return err
		}
		m.run = nil // its figures have no part in what is observed
		return visit(observe.Source{ID: run.ID, Play: func(ctx context.Context, emit func(observe.Row) error) ([]string, error) {
			return m.observeChecked(ctx, run.ID, plan, emit)
		}})
	})
}

func (m *Match) observeChecked(ctx context.Context, id string, plan *observe.Plan, emit func(observe.Row) error) ([]string, error) {
	var checked Result
	var observed playback.Result
	err := together(ctx, []func(context.Context) error{
		func(ctx context.Context) (err error) {
			observed, err = m.observe(ctx, plan, emit)
			return err
		},
		func(ctx context.Context) (err error) {
			if checked, err = m.Check(ctx, nil); err == nil && checked.Mismatch != nil && !checked.recordsDesync() {
				err = fmt.Errorf("it %w: %w", ErrNotAsRecorded, checked.Err())
			}
			return err
		},
	})
	warnings := append(checked.Warnings, m.Game.Warnings()...)
	switch {
	case err != nil:
	case len(checked.Mended) > 0:
		warnings = append(warnings, id+" had a desync, and went on: its truth is the host's state, which the others took")
	case checked.Mismatch != nil:
		warnings = append(warnings, id+" ended in a desync: its truth is one machine's play of the confirmed inputs")
	case observed.Frames == checked.Frames && observed.FinalChecksum != checked.FinalChecksum: // the check draws nothing
		err = fmt.Errorf("when it is drawn, it %w: `snesbench verify` finds state that depends on drawing", ErrNotAsRecorded)
	}
	return warnings, err
}

func (m *Match) observe(ctx context.Context, plan *observe.Plan, emit func(observe.Row) error) (end playback.Result, err error) {
	truth, err := m.newTimeline(m.Game, m.Logs[0].Peers[0], m.Logs[0])
	if err != nil {
		return end, err
	}
	defer func() { err = errors.Join(err, truth.Close()) }()
	draws := plan.Draws(m.Game)
	next := func(ctx context.Context) (_ int, _ sim.Frame, err error) {
		for ran := false; !ran && err == nil; {
			ran, err = truth.step(ctx, draws(truth.frame()))
		}
		return truth.frame() - 1, truth.inputs, err
	}
	var seen *observe.Screen
	if plan.Peer != 0 {
		view, failed := m.newScreen(m.Game, plan.Peer, 0)
		if failed != nil {
			return end, failed
		}
		defer func() { err = errors.Join(err, view.Close()) }()
		view.draws, view.needs = draws, plan.KeepsAfter
		seen = &observe.Screen{Instance: view.instance, Reach: view.reacher()}
	}
	if err := plan.Follow(ctx, m.Game, observe.Timeline{Instance: truth.instance, Next: next}, seen, emit); err != nil {
		return end, err
	}
	sum, err := truth.instance.Checksum(sim.Live)
	return playback.Result{Frames: truth.frame(), FinalChecksum: telemetry.Checksum(sum)}, err
}

// reacher plays the ticks up to a frame's. One that lies beyond it waits for a later call.
func (s *screen) reacher() func(context.Context, int) (int, bool, error) {
	var t tick
	var waiting, ended bool
	return func(ctx context.Context, frame int) (_ int, _ bool, err error) {
		for !ended {
			if !waiting {
				t, err = s.next(ctx)
			}
			if ended = errors.Is(err, io.EOF); ended {
				break
			}
			if waiting = t.frame > frame; waiting || err != nil {
				return 0, false, err
			}
			if err := s.play(ctx, t); err != nil || t.frame == frame && !t.stalled {
				return t.depth, err == nil, err
			}
		}
		return 0, false, nil
	}
}

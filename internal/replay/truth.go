package replay

import (
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// leadIn is how many frames are drawn before the first that is wanted: one to
// stay up during a stall, and the other field of an interlaced picture.
const leadIn = 2

// timeline is the true match, as one peer confirmed it.
type timeline struct {
	instance  sim.Instance
	records   *cursor
	confirmed rundir.Confirmed
}

func newTimeline(log *Log, game *sim.Game, peer int) (*timeline, error) {
	records, err := log.cursor()
	if err != nil {
		return nil, err
	}
	instance, err := game.New(sim.Options{})
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	return &timeline{instance: instance, records: records, confirmed: rundir.Confirmed{Peer: peer}}, nil
}

// step runs the next frame, or returns io.EOF if it was never confirmed.
func (t *timeline) step(ctx context.Context, drawn bool) (telemetry.Inputs, error) {
	for {
		r, err := t.records.next(ctx)
		if err != nil {
			return telemetry.Inputs{}, err
		}
		if next, err := t.confirmed.Note(r); err != nil {
			return r.Inputs, err
		} else if !next {
			continue
		}
		if err := t.instance.Advance(sim.InputsOf(r.Inputs[:]), drawn); err != nil {
			return r.Inputs, fmt.Errorf("frame %d: %w", r.Frame, err)
		}
		return r.Inputs, nil
	}
}

// frame is the next one to run.
func (t *timeline) frame() int { return t.confirmed.Frames }

// runTo runs the frames below end, and draws the last of them.
func (t *timeline) runTo(ctx context.Context, end int) error {
	for t.frame() < end {
		if _, err := t.step(ctx, t.frame() >= end-leadIn); err != nil {
			return err
		}
	}
	return nil
}

func (t *timeline) Close() error { return errors.Join(t.instance.Close(), t.records.Close()) }

package replay

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// recorded is one machine that writes play's outputs for a request's frames.
type recorded struct {
	*playback.Recorder
	io.Closer
	play func(context.Context) error
}

// startRecording prepares the outputs, in staged, for the frames from request.From up to end.
func (m *Match) startRecording(request Request, end int, staged *files.Staged) (*recorded, error) {
	r := &recorded{}
	var instance sim.Instance
	if request.Peer == 0 {
		truth, err := m.newTimeline(m.Game, m.Logs[0].Peers[0], m.Logs[0])
		if err != nil {
			return nil, err
		}
		instance, r.Closer = truth.instance, truth
		r.play = func(ctx context.Context) error { return r.playTruth(ctx, truth, request, end) }
	} else {
		view, err := m.screenFor(request, end)
		if err != nil {
			return nil, err
		}
		instance, r.Closer = view.instance, view
		r.play = func(ctx context.Context) error { return r.playScreen(ctx, view, request, end, m.Game.Rate.Span(1)) }
	}
	var err error
	if r.Recorder, err = playback.NewRecorder(m.Game, instance, request.Outputs, staged); err == nil {
		err = r.LookInside(m.Game, request.From, end)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.Covers(request.From, end)
	return r, nil
}

func (m *Match) screenFor(request Request, end int) (*screen, error) {
	drawFrom := request.From
	if request.Outputs.PictureCRCs == "" && request.Outputs.WAV == "" && request.Outputs.ContactSheet == "" {
		drawFrom = end - 1
	}
	return m.newScreen(m.Game, request.Peer, drawFrom)
}

func (r *recorded) playTruth(ctx context.Context, truth *timeline, request Request, end int) error {
	if err := truth.runTo(ctx, request.From); err != nil {
		return err
	}
	for truth.frame() < end {
		if err := r.Before(truth.frame()); err != nil {
			return err
		}
		ran, err := truth.step(ctx, r.NeedsShown(end-truth.frame()))
		if ran {
			err = r.Frame(truth.inputs)
		}
		if err != nil {
			return err
		}
		request.report(truth.frame())
	}
	return nil
}

func (r *recorded) playScreen(ctx context.Context, view *screen, request Request, end int, tick time.Duration) error {
	// With no end asked for, the stalls that end a match which timed out are included.
	for request.To == 0 || view.book.shown < end {
		t, err := view.next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil && request.To > 0 && t.frame >= end {
			return nil
		} else if err == nil {
			err = view.play(ctx, t)
		}
		switch {
		case err != nil || t.frame < request.From:
		case t.stalled:
			err = r.Stall(tick)
		default:
			err = r.Frame(t.inputs)
		}
		if err != nil {
			return err
		}
		request.report(t.frame)
	}
	return nil
}

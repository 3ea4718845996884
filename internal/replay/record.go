package replay

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// record writes play's outputs for the frames from request.From up to end.
func (m *Match) record(ctx context.Context, request Request, end int) error {
	if request.Peer != 0 {
		return m.recordScreen(ctx, request, end)
	}
	truth, err := newTimeline(m.Logs[0], m.Game, m.Logs[0].Peers[0])
	if err != nil {
		return err
	}
	err = withRecorder(truth.instance, request.Outputs, func(recorder *playback.Recorder) error {
		if err := truth.runTo(ctx, request.From); err != nil {
			return err
		}
		for truth.frame < end {
			inputs, err := truth.step(ctx, recorder.NeedsShown(end-truth.frame))
			if err == nil {
				err = recorder.Frame(inputs)
			}
			if err != nil {
				return err
			}
			request.report(truth.frame)
		}
		return nil
	})
	return errors.Join(err, truth.Close())
}

func (m *Match) recordScreen(ctx context.Context, request Request, end int) error {
	log, err := m.logOf(request.Peer)
	if err != nil {
		return err
	}
	drawFrom := request.From
	if request.Outputs.PictureCRCs == "" && request.Outputs.WAV == "" {
		drawFrom = end - 1
	}
	view, err := newScreen(log, m.Game, request.Peer, drawFrom)
	if err != nil {
		return err
	}
	err = withRecorder(view.instance, request.Outputs, func(recorder *playback.Recorder) error {
		// Without --to, the stalls that end a match which timed out are included.
		for request.To == 0 || view.book.shown < end {
			t, err := view.next(ctx)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				err = view.play(t)
			}
			switch {
			case err != nil || t.frame < request.From:
			case t.stalled:
				err = recorder.Stall(m.Game.Rate.Span(1))
			default:
				err = recorder.Frame(t.inputs)
			}
			if err != nil {
				return err
			}
			request.report(t.frame)
		}
		return nil
	})
	return errors.Join(err, view.Close())
}

func withRecorder(instance sim.Instance, outputs playback.Outputs, play func(*playback.Recorder) error) error {
	recorder, err := playback.NewRecorder(instance, outputs)
	if err != nil {
		return err
	}
	if err = play(recorder); err == nil {
		err = recorder.Finish()
	}
	return cmp.Or(err, recorder.Close())
}

// Package video draws the peers of a match in a grid under their telemetry,
// and has ffmpeg encode that.
package video

import (
	"context"
	"errors"
	"image"
	"io"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

// MaxSlow is the slowest that a video may play.
const MaxSlow = 60

// Options describe a video.
type Options struct {
	// Peers is how many are shown, and Truth adds the true timeline after them.
	Peers int
	Truth bool
	// Picture is the size of the game's usual picture. Any other is fitted to it.
	Picture image.Point
	// DeepestRollback is the top of the band's chart.
	DeepestRollback int
	Caption         string
	// Rate is the game's, and Slow how many times slower the video plays.
	Rate clock.Rate
	Slow int
	// SampleRate is 0 for a game without sound.
	SampleRate int
}

// Peer is one peer's part of a frame.
type Peer struct {
	Number    int
	Spectator bool
	// Standing is a word for what the peer does in place of playing. If it is Absent, its picture is an old one.
	Standing string
	Absent   bool

	Picture sim.Picture
	// Truth is the same frame of the true timeline, if HasTruth.
	Truth    sim.Picture
	HasTruth bool

	// Shown counts the frames so far, the one in Picture included.
	Shown int
	RTT   time.Duration
	Depth int
	// Stalls, Rollbacks and Rerun are totals.
	Stalls, Rollbacks, Rerun int
	// Rollback is the depth of one on this very frame, or 0.
	Rollback int
	Stalled  bool

	history    [historyLength]moment
	remembered int
}

// historyLength is more moments than the widest chart has room for.
const historyLength = 512

type moment struct {
	depth, rollback int
	stalled         bool
}

// Remember adds the present moment to the band's chart, which an absence empties.
func (p *Peer) Remember() {
	if p.Absent {
		p.remembered, p.Depth = 0, 0
	}
	p.history[p.remembered%historyLength] = moment{p.Depth, p.Rollback, p.Stalled}
	p.remembered++
}

// ago is the moment so many before the present one.
func (p *Peer) ago(moments int) moment {
	if moments >= min(p.remembered, historyLength) {
		return moment{}
	}
	return p.history[(p.remembered-1-moments)%historyLength]
}

// Writer is a video being made. It must be closed.
type Writer struct {
	stage   *stage
	encoder *encoder
	stream  *aviStream
	track   soundtrack
	stride  int
}

// Create starts ffmpeg on a video whose format follows from the path's extension.
func Create(ctx context.Context, path string, options Options) (*Writer, error) {
	s, err := newStage(options)
	if err != nil {
		return nil, err
	}
	return start(ctx, path, s)
}

func start(ctx context.Context, path string, s *stage) (*Writer, error) {
	f, err := formatOf(path)
	if err != nil {
		return nil, err
	}
	options := s.Options
	slow := max(options.Slow, 1)
	w := &Writer{stage: s, stride: 1}
	rate := clock.Rate{Ticks: options.Rate.Ticks, Seconds: options.Rate.Seconds * int64(slow)}
	if f.maxFPS > 0 {
		w.stride = int((rate.Ticks-1)/(rate.Seconds*f.maxFPS)) + 1
		rate.Seconds *= int64(w.stride)
	}
	if f.sound != nil && slow == 1 {
		w.track = soundtrack{rate: rate, sampleRate: options.SampleRate}
	}
	if w.encoder, err = startEncoder(ctx, path, f); err != nil {
		return nil, err
	}
	w.stream = newAVIStream(w.encoder, w.stage.image.Rect.Size(), rate, w.track.sampleRate)
	return w, nil
}

// Stride is how many of the game's frames each frame of the video stands for.
func (w *Writer) Stride() int { return w.stride }

// Frame adds a frame, with the interleaved stereo sound that was played during it.
func (w *Writer) Frame(peers []*Peer, sound []int16) error {
	return w.stream.write(w.stage.draw(peers), w.track.next(sound))
}

// Finish waits for ffmpeg, and writes the whole video to out.
func (w *Writer) Finish(out io.Writer) error {
	if w.stream.frames == 0 {
		return errors.New("no video: there is no frame to show")
	}
	return w.encoder.finish(out)
}

// Close stops ffmpeg if it still runs, and removes its temporary files.
func (w *Writer) Close() error { return w.encoder.close() }

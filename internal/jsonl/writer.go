// Package jsonl streams zstd-compressed JSON Lines in constant memory. It
// imports nothing of the project, so every layer may use it.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
	"github.com/rs/zerolog"
)

const (
	// A chunk is compressed and written as a whole, so a killed process loses
	// little more than the last one.
	chunkBytes     = 64 << 10
	chunksInFlight = 4
	windowBytes    = 256 << 10
)

var errClosed = errors.New("the log is closed")

// zerolog drops an event below its global level, which a host program may have
// raised. An event at topLevel always passes, but begins with a field for its
// level. So levelEnd follows that field, and Write cuts both off.
const (
	topLevel = zerolog.Level(math.MaxInt8)
	levelEnd = "\x00" // which JSON never holds
)

// Writer formats lines on the caller's goroutine and compresses them on its
// own. It is for one goroutine at a time, and must be closed.
type Writer struct {
	logger  zerolog.Logger
	pending []byte
	full    chan []byte
	spent   chan spentChunk
	done    chan error
	err     error
	// levelled is set while a line at topLevel is being made.
	levelled bool
}

// spentChunk is a buffer coming back, with the first error so far.
type spentChunk struct {
	buffer []byte
	err    error
}

// NewWriter starts a compressed stream. Close does not close out.
func NewWriter(out io.Writer) (*Writer, error) {
	encoder, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(windowBytes))
	if err != nil {
		return nil, err
	}
	w := &Writer{
		full:  make(chan []byte, chunksInFlight),
		spent: make(chan spentChunk, chunksInFlight+1),
		done:  make(chan error),
	}
	w.logger = zerolog.New(w)
	for range chunksInFlight - 1 {
		w.spent <- spentChunk{}
	}
	go w.compress(encoder)
	return w, nil
}

func (w *Writer) compress(encoder *zstd.Encoder) {
	var err error
	for chunk := range w.full {
		if err == nil {
			_, err = encoder.Write(chunk)
		}
		if err == nil {
			err = encoder.Flush()
		}
		w.spent <- spentChunk{chunk[:0], err}
	}
	if err == nil {
		err = encoder.Close()
	}
	w.done <- err
}

// Line starts a line of the given type, which the event's Send finishes.
func (w *Writer) Line(lineType string) *zerolog.Event {
	event := w.logger.Log()
	if w.levelled = event == nil; w.levelled {
		event = w.logger.WithLevel(topLevel).RawJSON("", []byte(levelEnd))
	}
	return event.Str("type", lineType)
}

// Write takes whole lines. It never fails, because zerolog would print the
// error and carry on: see Err.
func (w *Writer) Write(lines []byte) (int, error) {
	if w.err != nil {
		return len(lines), nil
	}
	rest := lines
	if w.levelled {
		_, rest, _ = bytes.Cut(lines, []byte(levelEnd+","))
		w.pending, w.levelled = append(w.pending, '{'), false
	}
	w.pending = append(w.pending, rest...)
	if len(w.pending) >= chunkBytes {
		w.Flush()
	}
	return len(lines), nil
}

// Flush passes on the lines so far, without waiting for them to be written.
func (w *Writer) Flush() {
	if w.err == nil {
		w.full <- w.pending
		next := <-w.spent
		w.pending, w.err = next.buffer, next.err
	}
}

// Err is the first failure to write. It shows a few chunks after the event.
func (w *Writer) Err() error { return w.err }

// Close finishes the stream and reports the first failure, if any.
func (w *Writer) Close() error {
	if errors.Is(w.err, errClosed) {
		return nil
	}
	w.Flush()
	close(w.full)
	err := <-w.done
	if err == nil {
		err = w.err
	}
	w.err = errClosed
	return err
}

// Package inspect looks inside the running SNES: it traces the processor, lists
// the writes to a place, and says who last wrote a byte.
package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/machine"
)

const (
	// unaskedFrames is the most that is traced without a range. A frame is up to 3 MB.
	unaskedFrames = 600
	mostKept      = 1_000_000
)

// Request says what to look at. The zero value asks for nothing.
type Request struct {
	// Trace is the file for the processor's instructions.
	Trace       string
	TraceFrames Frames
	// Watch holds places, as place.Finder reads them.
	Watch       []string
	WatchFrames Frames
	// WatchFile takes the writes. Without it they go to Stream, and without that they are kept.
	WatchFile string
	Stream    io.Writer
}

// RequestError is a fault in a Request. Setting names the part, as its flag does.
type RequestError struct {
	Setting string
	Err     error
}

func (e *RequestError) Error() string { return e.Setting + ": " + e.Err.Error() }
func (e *RequestError) Unwrap() error { return e.Err }

// Any reports whether anything is asked for.
func (r Request) Any() bool { return r.Trace != "" || len(r.Watch) > 0 }

// Check refuses what makes no sense for any game.
func (r Request) Check() error {
	switch {
	case r.Trace == "" && r.TraceFrames.given:
		return &RequestError{"trace-frames", errors.New("there is no trace: give --trace-cpu")}
	case len(r.Watch) == 0 && r.WatchFrames.given:
		return &RequestError{"watch-frames", errNoWatch}
	case len(r.Watch) == 0 && r.WatchFile != "":
		return &RequestError{"watch-out", errNoWatch}
	}
	return cmp.Or(
		files.CheckEnding(r.Trace, "a trace, as text", ".txt", ".log"),
		files.CheckEnding(r.WatchFile, "a list of writes, as text", ".txt", ".log"),
	)
}

var errNoWatch = errors.New("nothing is watched: give --watch")

// Inspector carries a Request out on an instance that its caller runs. A nil one does nothing.
type Inspector struct {
	Request
	instance sim.Instance
	places   *place.Finder
	watch    *watch

	trace             io.Writer
	frame             int
	tracing, watching bool
	text              []byte
	kept              []Write
}

// New starts the files in staged, for a play of the frames from one up to another.
// It gives nil if nothing is asked for.
func New(r Request, game *sim.Game, instance sim.Instance, from, end int, staged *files.Staged) (_ *Inspector, err error) {
	if !r.Any() {
		return nil, nil
	}
	if err := cmp.Or(r.Check(), r.fits(instance, from, end)); err != nil {
		return nil, err
	}
	in := &Inspector{Request: r, instance: instance, places: game.Places}
	if in.watch, err = newWatch(instance, game.Places, r.Watch); err != nil {
		return nil, err
	}
	if r.Trace != "" {
		if in.trace, err = staged.Overwrite(r.Trace); err != nil {
			return nil, err
		}
	}
	if r.WatchFile != "" {
		if in.Stream, err = staged.Overwrite(r.WatchFile); err != nil {
			return nil, err
		}
	}
	if len(r.Watch) > 0 && in.Stream != nil {
		_, err = in.Stream.Write(appendWatchHeading(nil))
	}
	return in, err
}

func (r Request) fits(instance sim.Instance, from, end int) error {
	if err := instance.Observe(nil); err != nil {
		if r.Trace != "" {
			return &RequestError{"trace-cpu", err}
		}
		return &RequestError{"watch", err}
	}
	if r.Trace != "" && !r.TraceFrames.given && end-from > unaskedFrames {
		return &RequestError{"trace-cpu", fmt.Errorf("a trace of all %d frames would take gigabytes: choose some, as in --trace-frames 100-102", end-from)}
	}
	if err := r.TraceFrames.check(from, end); err != nil {
		return &RequestError{"trace-frames", err}
	}
	if err := r.WatchFrames.check(from, end); err != nil {
		return &RequestError{"watch-frames", err}
	}
	return nil
}

// Before names the frame that the instance runs next.
func (in *Inspector) Before(frame int) error {
	if in == nil {
		return nil
	}
	in.frame, in.text = frame, in.text[:0]
	in.tracing, in.watching = in.trace != nil && in.TraceFrames.has(frame), len(in.Watch) > 0 && in.WatchFrames.has(frame)
	if !in.tracing && !in.watching {
		return nil
	}
	in.watch.beginFrame()
	return in.instance.Observe(in.step)
}

func (in *Inspector) step(step *machine.Step) {
	if in.tracing && step.By == machine.Instruction {
		in.text = appendTraceLine(in.text, step, in.frame, in.places)
	}
	if in.watching {
		in.watch.step(step, in.frame)
	}
}

// After writes what the frame brought.
func (in *Inspector) After() error {
	if in == nil || !in.tracing && !in.watching {
		return nil
	}
	err := in.instance.Observe(nil)
	if in.tracing && err == nil {
		_, err = in.trace.Write(in.text)
	}
	if in.watching && err == nil {
		err = in.list(in.watch.endFrame(in.frame))
	}
	return err
}

func (in *Inspector) list(writes []Write) error {
	if in.Stream == nil {
		if in.kept = append(in.kept, writes...); len(in.kept) > mostKept {
			return &RequestError{"watch", fmt.Errorf("by frame %d there are more than %d writes, too many for JSON: give --watch-out or --watch-frames", in.frame, mostKept)}
		}
		return nil
	}
	in.text = in.text[:0]
	for _, write := range writes {
		in.text = appendWatchLine(in.text, write)
	}
	_, err := in.Stream.Write(in.text)
	return err
}

// Writes are those that were kept. They are nil only if none were to be.
func (in *Inspector) Writes() []Write {
	if in == nil || in.Stream != nil || len(in.Watch) == 0 {
		return nil
	}
	return append([]Write{}, in.kept...)
}

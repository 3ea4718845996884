package replay

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// window is how many frames a book remembers.
const window = rundir.Window

// book follows one peer's records, and knows the inputs of its recent frames.
type book struct {
	peer      int
	limit     int
	guesses   guesser
	shown     int
	confirmed rundir.Confirmed
	pages     [window]page
	// contradiction is the first place where the records disagree on an input.
	contradiction *Contradiction
}

// page is what is known of one frame.
type page struct {
	first telemetry.Inputs // as shown
	last  telemetry.Inputs // as last run, and in the end as confirmed
	depth int
}

// Contradiction is an input on which a log disagrees with itself.
type Contradiction struct {
	Frame   int    `json:"frame"`
	Problem string `json:"problem"`
}

func newBook(s spec.Spec, peer int) *book {
	return &book{peer: peer, limit: s.PredictionLimit, guesses: newGuesser(s, peer), confirmed: rundir.Confirmed{Peer: peer}}
}

func (b *book) at(frame int) *page { return &b.pages[frame%window] }

func words(inputs telemetry.Inputs) string { return fmt.Sprintf("%04x %04x", inputs[0], inputs[1]) }

func (b *book) contradict(frame int, format string, args ...any) {
	if b.contradiction == nil {
		b.contradiction = &Contradiction{frame, fmt.Sprintf(format, args...)}
	}
}

func (b *book) damaged(format string, args ...any) error {
	return fmt.Errorf("the log is damaged: peer %d %s", b.peer, fmt.Sprintf(format, args...))
}

// note takes any record of the peer. An error means that records are missing or out of order.
func (b *book) note(r *telemetry.Record) error {
	switch r.Type {
	case telemetry.TypeFrame:
		return b.show(r)
	case telemetry.TypeRollback:
		return b.rollBack(r)
	case telemetry.TypeConfirm:
		return b.confirm(r)
	}
	return nil
}

func (b *book) show(r *telemetry.Record) error {
	switch {
	case r.Frame != b.shown:
		return b.damaged("shows frame %d where %d is due", r.Frame, b.shown)
	case r.Frame-b.confirmed.Frames > b.limit+1 || r.Depth > min(b.limit, r.Frame+1):
		return b.damaged("shows frame %d beyond its prediction limit of %d", r.Frame, b.limit)
	}
	*b.at(r.Frame) = page{r.Inputs, r.Inputs, r.Depth}
	b.shown++
	return nil
}

func (b *book) rollBack(r *telemetry.Record) error {
	if r.Frame+len(r.Rerun) != b.shown || len(r.Rerun) >= window/2 {
		return b.damaged("re-runs %d frames from frame %d, where %d are shown", len(r.Rerun), r.Frame, b.shown)
	}
	if r.Depth != len(r.Rerun) || r.AtFrame != b.shown {
		return b.damaged("has a rollback of depth %d at frame %d, which re-runs %d frames at frame %d", r.Depth, r.AtFrame, len(r.Rerun), b.shown)
	}
	b.judgeGuesses(r)
	for i, inputs := range r.Rerun {
		frame := r.Frame + i
		p := b.at(frame)
		// With sparse saving a rollback starts among the confirmed frames.
		if frame < b.confirmed.Frames && inputs != p.last || inputs[b.peer-1] != p.last[b.peer-1] {
			b.contradict(frame, "peer %d ran frame %d with %s, and again with %s", b.peer, frame, words(p.last), words(inputs))
		}
		if frame >= b.confirmed.Frames {
			p.last = inputs
		}
	}
	return nil
}

func (b *book) confirm(r *telemetry.Record) error {
	if _, err := b.confirmed.Note(r); err != nil {
		return err
	}
	if r.Frame >= b.shown {
		return b.damaged("confirms frame %d, where only %d are shown", r.Frame, b.shown)
	}
	switch p := b.at(r.Frame); {
	case p.last != r.Inputs:
		b.contradict(r.Frame, "peer %d confirms %s for frame %d, but ran it with %s", b.peer, words(r.Inputs), r.Frame, words(p.last))
		p.last = r.Inputs
	case p.first != r.Inputs && !b.couldGuess(r.Frame, p.first, p.depth, p.depth):
		b.contradict(r.Frame, "peer %d showed frame %d with %s, which is neither true nor what it would guess", b.peer, r.Frame, words(p.first))
	}
	return nil
}

package replay

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// window is how many frames a book remembers.
const window = rundir.Window

// book follows one peer's records, and knows the inputs of its recent frames.
type book struct {
	peer    int
	players int
	game    sim.Description
	limit   int
	guesses guesser
	shown   int
	// skipped counts the frames run unseen since the last one shown, and joinedAt is where the pages begin.
	skipped, joinedAt int
	confirmed         rundir.Confirmed
	pages             [window]page
	// contradiction is the first place where the records disagree on an input.
	contradiction *Contradiction
}

// page is what is known of one frame.
type page struct {
	first sim.Frame // as shown
	last  sim.Frame // as last run, and in the end as confirmed
	depth int
}

// Contradiction is an input on which a log disagrees with itself.
type Contradiction struct {
	Frame   int    `json:"frame"`
	Problem string `json:"problem"`
}

func newBook(log *Log, peer int) *book {
	s := &log.Spec
	return &book{peer: peer, players: s.Game.Players(), game: s.Game, limit: s.PredictionLimit, guesses: newGuesser(s, peer), confirmed: rundir.Confirmed{Peer: peer}}
}

func (b *book) at(frame int) *page { return &b.pages[frame%window] }

func (b *book) words(inputs sim.Frame) string {
	return input.FormatRow(b.game.Row(inputs), b.game.InputBytes())
}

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
	case telemetry.TypeFrame, telemetry.TypeSkip:
		return b.show(r)
	case telemetry.TypeRollback, telemetry.TypeResync:
		return b.rollBack(r)
	case telemetry.TypeConfirm:
		return b.confirm(r)
	case telemetry.TypeJoin:
		b.shown, b.confirmed.Frames, b.joinedAt, b.skipped = r.Frame, r.Frame, r.Frame, 0
	}
	return nil
}

func (b *book) show(r *telemetry.Record) error {
	switch {
	case r.Frame != b.shown:
		return b.damaged("shows frame %d where %d is due", r.Frame, b.shown)
	case r.Frame-b.confirmed.Frames > b.limit+1+b.skipped || r.Depth > min(b.limit, r.Frame+1):
		return b.damaged("shows frame %d beyond its prediction limit of %d", r.Frame, b.limit)
	}
	row, depth := rundir.Frame(r, b.players), r.Depth
	if r.Type == telemetry.TypeSkip {
		b.skipped, depth = b.skipped+1, b.limit
	} else {
		b.skipped = 0
	}
	*b.at(r.Frame) = page{row, row, depth}
	b.shown++
	return nil
}

// rerun is the inputs of the nth frame that a record runs again.
func (b *book) rerun(r *telemetry.Record, n int) sim.Frame {
	if len(r.Rerun) > 0 {
		return pad.FrameOf(r.Rerun[n][:], b.players)
	}
	return pad.FrameOf(r.Words[n*b.stride():][:b.stride()], b.players)
}

func (b *book) stride() int { return b.players * b.game.InputWords() }

// rollBack also takes a resync, which runs again from the host's state.
func (b *book) rollBack(r *telemetry.Record) error {
	frames, deepest := len(r.Rerun)+len(r.Words)/b.stride(), window/2-1
	if r.Type == telemetry.TypeResync {
		deepest = window
	}
	if r.Frame+frames != b.shown || frames > deepest || r.Frame < b.joinedAt {
		return b.damaged("re-runs %d frames from frame %d, where %d are shown", frames, r.Frame, b.shown)
	}
	if r.Depth != frames || r.AtFrame != b.shown {
		return b.damaged("has a rollback of depth %d at frame %d, which re-runs %d frames at frame %d", r.Depth, r.AtFrame, frames, b.shown)
	}
	b.judgeGuesses(r)
	for i := range frames {
		frame, inputs := r.Frame+i, b.rerun(r, i)
		p := b.at(frame)
		// With sparse saving a rollback starts among the confirmed frames.
		if frame < b.confirmed.Frames && inputs != p.last || b.peer <= b.players && !inputs.SameFor(b.peer-1, p.last) {
			b.contradict(frame, "peer %d ran frame %d with %s, and again with %s", b.peer, frame, b.words(p.last), b.words(inputs))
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
	p, row := b.at(r.Frame), rundir.Frame(r, b.players)
	// A frame's depth is that of the player whose inputs lag the most.
	nearest := p.depth
	if len(r.Words) > 0 {
		nearest = min(nearest, 1)
	}
	switch {
	case p.last != row:
		b.contradict(r.Frame, "peer %d confirms %s for frame %d, but ran it with %s", b.peer, b.words(row), r.Frame, b.words(p.last))
		p.last = row
	case !b.couldGuess(r.Frame, p.first, row, nearest, p.depth):
		b.contradict(r.Frame, "peer %d showed frame %d with %s, which is neither true nor what it would guess", b.peer, r.Frame, b.words(p.first))
	}
	return nil
}

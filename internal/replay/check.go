package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Check replays the confirmed match in silent frames, and holds every recorded
// checksum against it and every stored figure against the records. A mismatch is
// a result, and no error. Progress, if set, is told how many frames are done.
func (m *Match) Check(ctx context.Context, progress func(frames int)) (result Result, err error) {
	var figures *store.Recheck
	if m.run != nil {
		if figures, err = m.run.NewRecheck(); err != nil {
			return Result{}, err
		}
	}
	for i, log := range m.Logs {
		var also telemetry.Sinks
		if figures != nil {
			also = append(also, figures.Sink(i))
		}
		var side Result
		if log.isSession() {
			side, err = m.checkSession(ctx, log, also, progress)
		} else {
			side, err = check(ctx, log, m.Game, also, progress)
		}
		switch {
		case err != nil:
			return Result{}, err
		case i > 0 && log.isSession():
			side = result.joinSession(side, m.hostLog() != nil)
		case i > 0:
			side = result.join(side)
		}
		result = side
	}
	if figures != nil {
		result.noteFigures(figures.Compare())
	}
	return result, nil
}

// claim is a recorded checksum.
type claim struct {
	frame, peer int
	checksum    uint64
	chips       []sim.ChipSum
	// counts is false where a record repeats another's checksum.
	counts bool
}

// checker runs the frames that every peer has confirmed, as the records go by.
type checker struct {
	instance sim.Instance
	books    []*book
	every    int // frames between checksums
	length   int // frames asked for
	progress func(frames int)

	frame   int     // the next one to run
	taken   []claim // the replay's own recent checksums, oldest first
	waiting []claim // recorded ones that the replay has not reached
	agreed  [3]int  // by peer, the last frame whose checksum is the replay's
	result  Result
}

func check(ctx context.Context, log *Log, game *sim.Game, also telemetry.Sink, progress func(int)) (_ Result, err error) {
	c := checker{every: cmp.Or(log.Spec.ChecksumInterval, log.Spec.Frames), length: log.Spec.Frames, progress: progress}
	if c.instance, err = game.New(sim.Options{}); err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, c.instance.Close()) }()
	for _, peer := range log.Peers {
		c.books = append(c.books, newBook(log, peer))
	}
	c.result.Game, c.result.Outcome = game.Description, telemetry.Interrupted
	c.result.Revision = log.otherRevision(game)
	if c.result.Truncated, err = log.each(ctx, telemetry.Sinks{telemetry.SinkFunc(c.note), also}.Emit); err != nil {
		return Result{}, err
	}
	if err := c.finish(); err != nil {
		return Result{}, fmt.Errorf("%s: %w", log.Path, err)
	}
	return c.result, nil
}

func (c *checker) note(r *telemetry.Record) error {
	if r.Type == telemetry.TypeEnd {
		return c.end(r)
	}
	i := slices.IndexFunc(c.books, func(b *book) bool { return b.peer == r.Peer })
	if i < 0 {
		return fmt.Errorf("the log is damaged: it is one side's, and has a record of peer %d", r.Peer)
	}
	b := c.books[i]
	switch r.Type {
	case telemetry.TypeChecksum:
		return c.expect(b, claim{r.Frame, r.Peer, r.Checksum, slices.Clone(r.Chips), true})
	case telemetry.TypeCompare:
		return cmp.Or(c.expect(b, claim{frame: r.Frame, peer: r.Peer, checksum: r.Checksum}),
			c.expect(b, claim{frame: r.Frame, peer: 3 - r.Peer, checksum: r.Remote}))
	}
	if err := b.note(r); err != nil || r.Type != telemetry.TypeConfirm {
		return err
	}
	lead, lag := c.leadAndLag()
	if lead.confirmed.Frames-lag.confirmed.Frames > window/2 && c.result.Mismatch == nil {
		return lag.damaged("has no records after frame %d", lag.confirmed.Frames)
	}
	if ours, theirs := b.at(r.Frame).last, lead.at(r.Frame).last; ours != theirs {
		b.contradict(r.Frame, "for frame %d peer %d confirms %s and peer %d %s", r.Frame, b.peer, b.words(ours), lead.peer, b.words(theirs))
	}
	// Where the peers disagree, the replay plays the input that looks changed.
	suspect, _ := firstContradiction(c.books)
	return c.runTo(lag.confirmed.Frames, cmp.Or(suspect, lead))
}

// leadAndLag gives the books with the most and the fewest frames confirmed.
func (c *checker) leadAndLag() (lead, lag *book) {
	lead, lag = c.books[0], c.books[len(c.books)-1]
	if lag.confirmed.Frames > lead.confirmed.Frames {
		return lag, lead
	}
	return lead, lag
}

func firstContradiction(books []*book) (in *book, first *Contradiction) {
	for _, b := range books {
		if b.contradiction != nil && (first == nil || b.contradiction.Frame < first.Frame) {
			in, first = b, b.contradiction
		}
	}
	return in, first
}

// runTo runs up to a frame on a book's inputs. After a mismatch nothing more is run.
func (c *checker) runTo(end int, b *book) error {
	for c.frame < end && c.result.Mismatch == nil {
		if err := sim.Play(c.instance, b.at(c.frame).last, false); err != nil {
			return fmt.Errorf("frame %d: %w", c.frame, err)
		}
		c.frame++
		if c.progress != nil && c.frame%contextStride == 0 {
			c.progress(c.frame)
		}
		if c.frame%c.every == 0 || c.frame == c.length {
			if err := cmp.Or(c.take(), c.settle()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *checker) take() error {
	sum, err := c.instance.Checksum(sim.Live)
	if err != nil {
		return err
	}
	chips, err := c.instance.Chips(sim.Live)
	for len(c.taken) > 0 && c.taken[0].frame < c.frame-max(window, 2*c.every) {
		c.taken = c.taken[1:]
	}
	c.taken = append(c.taken, claim{frame: c.frame, checksum: sum, chips: slices.Clone(chips)})
	return err
}

func (c *checker) expect(from *book, recorded claim) error {
	if recorded.frame > from.confirmed.Frames || recorded.frame%c.every != 0 && recorded.frame != c.length {
		return from.damaged("has a checksum for frame %d, where none is due", recorded.frame)
	}
	if m := c.result.Mismatch; m == nil || recorded.frame <= m.Frame {
		c.waiting = append(c.waiting, recorded)
	}
	return c.settle()
}

// settle judges the recorded checksums that the replay has reached.
func (c *checker) settle() (err error) {
	c.waiting = slices.DeleteFunc(c.waiting, func(recorded claim) bool {
		if recorded.frame > c.frame {
			return false
		}
		if i, found := slices.BinarySearchFunc(c.taken, recorded.frame, func(own claim, frame int) int { return own.frame - frame }); found {
			c.judge(recorded, c.taken[i])
		} else {
			err = fmt.Errorf("the log is damaged: the checksum for frame %d is out of its place", recorded.frame)
		}
		return true
	})
	return err
}

func (c *checker) judge(recorded, own claim) {
	chips := desync.DifferingChips(recorded.chips, own.chips)
	_, input := firstContradiction(c.books)
	if input != nil && input.Frame >= own.frame {
		input = nil
	}
	if recorded.checksum == own.checksum && chips == nil && input == nil {
		if recorded.counts {
			c.result.Checksums++
		}
		c.agreed[recorded.peer] = max(c.agreed[recorded.peer], own.frame)
		return
	}
	if m := c.result.Mismatch; m == nil || own.frame < m.Frame {
		c.result.Mismatch = &Mismatch{
			Frame: own.frame, Agreed: (own.frame - 1) / c.every * c.every, Peer: recorded.peer, Chips: chips, Input: input,
			Recorded: telemetry.Checksum(recorded.checksum), Replayed: telemetry.Checksum(own.checksum),
		}
	}
}

func checkOutcome(end *telemetry.Record) error {
	if !slices.Contains([]telemetry.Outcome{telemetry.Completed, telemetry.Desync, telemetry.Timeout, telemetry.Interrupted}, end.Outcome) {
		return fmt.Errorf("the log is damaged: it ends in %.40q, which is no outcome", end.Outcome)
	}
	return nil
}

func (c *checker) end(r *telemetry.Record) error {
	if err := checkOutcome(r); err != nil {
		return err
	}
	c.result.Outcome, c.result.Reason = r.Outcome, r.Reason
	if r.Outcome != telemetry.Completed || c.result.Mismatch != nil {
		return nil
	}
	if _, lag := c.leadAndLag(); r.Frame != lag.confirmed.Frames {
		return lag.damaged("confirms %d frames, and the end record says %d", lag.confirmed.Frames, r.Frame)
	}
	c.waiting = append(c.waiting, claim{frame: r.Frame, checksum: r.Checksum})
	return c.settle()
}

// finish notes where the confirmed match ends. One peer may have got further
// than the other, and its checksums are checked too.
func (c *checker) finish() error {
	sum, err := c.instance.Checksum(sim.Live)
	if err != nil {
		return err
	}
	r := &c.result
	r.Frames, r.FinalChecksum = c.frame, telemetry.Checksum(sum)
	lead, _ := c.leadAndLag()
	if err := c.runTo(lead.confirmed.Frames, lead); err != nil {
		return err
	}
	if in, input := firstContradiction(c.books); input != nil && r.Mismatch == nil {
		r.Mismatch = &Mismatch{
			Frame: r.Frames, Agreed: min(input.Frame, r.Frames) / c.every * c.every, Peer: in.peer, Input: input,
			Recorded: r.FinalChecksum, Replayed: r.FinalChecksum,
		}
	}
	if m := r.Mismatch; m != nil {
		r.Frames, r.FinalChecksum = m.Frame, m.Replayed
		if other := 3 - m.Peer; m.Peer != 0 && c.agreed[other] >= m.Frame {
			m.Right = other
		}
	}
	r.Verified = r.Mismatch == nil
	return nil
}

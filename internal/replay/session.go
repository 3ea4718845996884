package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// sessionChecker holds each record of a log of format 2 against the true match.
type sessionChecker struct {
	ctx      context.Context
	log      *Log
	truth    *oracle
	every    int // frames between checksums
	progress func(frames int)
	// members has every peer of the match. Only those in the log have books.
	members []member
	books   []*book
	result  Result
}

// member is what is known of one peer since it last took a state.
type member struct {
	book *book
	// voidFrom is the first frame that it confirmed on an input which the host never got, or noFrame.
	voidFrom int
	// astray holds its checksums that are not the replay's, and first describes the earliest.
	astray map[int]uint64
	first  *Mismatch
	// noticed is set once a comparison has shown one of them.
	noticed bool
	// agreed is the last frame whose checksum was the replay's.
	agreed  int
	notices []notice
}

const noFrame = math.MaxInt

func (m *Match) checkSession(ctx context.Context, log *Log, also telemetry.Sink, progress func(int)) (_ Result, err error) {
	truth, err := m.newTimeline(m.Game, log.Peers[0], log)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, truth.Close()) }()
	c := sessionChecker{ctx: ctx, log: log, every: cmp.Or(log.Spec.ChecksumInterval, log.Spec.Frames), progress: progress}
	c.truth = newOracle(truth, m.Game.Players(), c.hasChecksum)
	c.members = make([]member, rundir.Peers(log.header))
	for i := range c.members {
		if c.members[i].voidFrom = noFrame; log.holds(i + 1) {
			c.members[i].book = newBook(log, i+1)
			c.books = append(c.books, c.members[i].book)
		}
	}
	c.result.Game, c.result.Outcome, c.result.Revision = m.Game.Description, telemetry.Interrupted, log.otherRevision(m.Game)
	if c.result.Truncated, err = log.each(ctx, telemetry.Sinks{telemetry.SinkFunc(c.note), also}.Emit); err != nil {
		return Result{}, err
	}
	if err := c.finish(); err != nil {
		return Result{}, fmt.Errorf("%s: %w", log.Path, err)
	}
	return c.result, nil
}

func (c *sessionChecker) hasChecksum(frame int) bool {
	return frame%c.every == 0 || frame == c.log.Spec.Frames
}

// hosted reports whether the true match is the host's word, and not one side's own.
func (c *sessionChecker) hosted() bool { return c.truth.confirmed.Peer == rollback.Host }

func (c *sessionChecker) note(r *telemetry.Record) error {
	if r.Type == telemetry.TypeEnd {
		return c.end(r)
	}
	peer := &c.members[r.Peer-1]
	if peer.book == nil {
		return fmt.Errorf("the log is damaged: it is one side's, and has a record of peer %d", r.Peer)
	}
	if err := peer.book.note(r); err != nil {
		return err
	}
	switch r.Type {
	case telemetry.TypeConfirm:
		return c.confirm(peer, r.Frame)
	case telemetry.TypeChecksum:
		return c.judge(peer.book, claim{r.Frame, r.Peer, r.Checksum, r.Chips, true})
	case telemetry.TypeCompare:
		if r.Link == 0 {
			return peer.book.damaged("compares the checksum of frame %d with nobody's", r.Frame)
		}
		return cmp.Or(c.judge(peer.book, claim{frame: r.Frame, peer: r.Peer, checksum: r.Checksum}),
			c.judge(peer.book, claim{frame: r.Frame, peer: r.Link, checksum: r.Remote}))
	case telemetry.TypeLeave, telemetry.TypeReturn:
		peer.notices = append(peer.notices, notice{r.Type, r.Link, r.Frame})
	case telemetry.TypeJoin, telemetry.TypeResync:
		return c.takeState(peer, r)
	}
	return nil
}

func (c *sessionChecker) confirm(peer *member, frame int) error {
	b := peer.book
	truth, err := c.truth.before(c.ctx, frame+1)
	if truth == nil || frame >= peer.voidFrom {
		return err
	}
	if c.progress != nil && b == c.books[0] && frame%contextStride == 0 {
		c.progress(frame)
	}
	ours := b.at(frame).last
	for seat := range b.players {
		switch away := truth.away[seat] && c.hosted(); {
		case away && !truth.inputs.SameFor(seat, sim.Frame{}):
			b.contradict(frame, "player %d is away at frame %d, and the host confirms %s", seat+1, frame, b.words(truth.inputs))
		case ours.SameFor(seat, truth.inputs):
		case away:
			peer.voidFrom = frame
		default:
			b.contradict(frame, "for frame %d peer %d confirms %s and the host %s", frame, b.peer, b.words(ours), b.words(truth.inputs))
		}
	}
	return nil
}

// judge takes a checksum that one peer's records give, of its own or of another.
func (c *sessionChecker) judge(from *book, recorded claim) error {
	if recorded.frame > from.confirmed.Frames || !c.hasChecksum(recorded.frame) {
		return from.damaged("has a checksum for frame %d, where none is due", recorded.frame)
	}
	peer := &c.members[recorded.peer-1]
	truth, err := c.truth.before(c.ctx, recorded.frame)
	if truth == nil || recorded.frame > peer.voidFrom {
		return err
	}
	chips := desync.DifferingChips(recorded.chips, truth.chips)
	agrees := recorded.checksum == truth.checksum
	earlier, strayed := peer.astray[recorded.frame]
	switch {
	// The last checksum is taken again after a resync.
	case agrees && chips == nil && (!strayed || recorded.frame == c.log.Spec.Frames):
		if peer.agreed = max(peer.agreed, recorded.frame); recorded.counts {
			c.result.Checksums++
		}
	case !recorded.counts && strayed && recorded.checksum == earlier:
		peer.noticed = true
	case !agrees && recorded.peer != rollback.Host && (recorded.counts || peer.book == nil):
		// Whether it is mended shows later.
		if peer.astray == nil {
			peer.astray = map[int]uint64{}
		}
		peer.astray[recorded.frame] = recorded.checksum
		peer.first = cmp.Or(peer.first, c.mismatch(recorded, truth, chips))
	case agrees && strayed: // the record that strayed is the one that was changed
		c.keep(c.mismatch(claim{peer: recorded.peer, checksum: earlier}, truth, nil))
	default:
		c.keep(c.mismatch(recorded, truth, chips))
	}
	return nil
}

func (c *sessionChecker) mismatch(recorded claim, truth *moment, chips []string) *Mismatch {
	return &Mismatch{
		Frame: truth.frame, Agreed: max(truth.frame-1, 0) / c.every * c.every, Peer: recorded.peer, Chips: chips,
		Recorded: telemetry.Checksum(recorded.checksum), Replayed: telemetry.Checksum(truth.checksum),
	}
}

// keep makes a mismatch the result's, if it is the earliest so far.
func (c *sessionChecker) keep(m *Mismatch) {
	if kept := c.result.Mismatch; m != nil && (kept == nil || m.Frame < kept.Frame) {
		c.result.Mismatch = m
	}
}

func (c *sessionChecker) takeState(peer *member, r *telemetry.Record) error {
	switch {
	case r.Peer == rollback.Host || r.Type == telemetry.TypeResync && !c.log.Spec.Resync:
		return peer.book.damaged("has a %s at frame %d, which the match does not allow", r.Type, r.Frame)
	case r.Type == telemetry.TypeJoin && !c.hosted():
		if err := c.truth.passJoin(c.ctx); err != nil {
			return err
		}
	}
	c.settle(r.Peer, true)
	peer.voidFrom = noFrame
	return nil
}

// settle judges a peer's straying. It is as recorded if the peer was mended, and
// something other than the checksum itself bears it out.
func (c *sessionChecker) settle(number int, mended bool) {
	peer, fault := &c.members[number-1], c.log.Spec.Fault
	switch {
	case peer.first == nil:
	case mended && (peer.noticed || fault != nil && fault.Peer == number && fault.Frame <= peer.first.Frame):
		c.result.Mended = append(c.result.Mended, Mended{number, peer.first.Frame})
	default:
		c.keep(peer.first)
	}
	peer.first, peer.noticed = nil, false
	// The host may yet compare those that are under way.
	for frame := range peer.astray {
		if frame < c.truth.frame()-len(c.truth.recent) {
			delete(peer.astray, frame)
		}
	}
}

func (c *sessionChecker) end(r *telemetry.Record) error {
	if err := checkOutcome(r); err != nil {
		return err
	}
	c.result.Outcome, c.result.Reason = r.Outcome, r.Reason
	c.result.playedOut = r.Outcome == telemetry.Desync && c.log.Spec.Resync && r.Frame == c.log.Spec.Frames && r.Checksum != 0
	if r.Outcome != telemetry.Completed && !c.result.playedOut {
		return nil
	}
	first := c.books[0]
	if r.Frame != first.confirmed.Frames || r.Frame != c.log.Spec.Frames {
		return first.damaged("confirms %d of %d frames, and the end record says %d", first.confirmed.Frames, c.log.Spec.Frames, r.Frame)
	}
	truth, err := c.truth.before(c.ctx, r.Frame)
	if truth != nil && r.Checksum != truth.checksum {
		c.keep(c.mismatch(claim{checksum: r.Checksum}, truth, nil))
	}
	return err
}

// checkNotices holds who left and returned, as each peer heard it, against the host's word.
func (c *sessionChecker) checkNotices() {
	if !c.hosted() || c.truth.records.truncated {
		return
	}
	for _, b := range c.books {
		peer := &c.members[b.peer-1]
		for _, heard := range peer.notices {
			if !slices.Contains(c.truth.notices, heard) {
				b.contradict(heard.frame, "peer %d has a %s of peer %d at frame %d, and the host has none", b.peer, heard.kind, heard.peer, heard.frame)
			}
		}
		dropped := func(told notice) bool { return told.kind == telemetry.TypeLeave && told.peer == b.peer }
		if peer.voidFrom != noFrame && c.result.Outcome == telemetry.Completed && !slices.ContainsFunc(c.truth.notices, dropped) {
			b.contradict(peer.voidFrom, "peer %d stays in the match, and confirms an input for frame %d of a player who had left", b.peer, peer.voidFrom)
		}
	}
}

func (c *sessionChecker) finish() error {
	if _, err := c.truth.before(c.ctx, noFrame); err != nil {
		return err
	}
	sum, err := c.truth.instance.Checksum(sim.Live)
	if err != nil {
		return err
	}
	r := &c.result
	r.Frames, r.FinalChecksum = c.truth.frame(), telemetry.Checksum(sum)
	for i := range c.members {
		// The host's side alone does not show that another took its state.
		peer := &c.members[i]
		elsewhere := peer.book == nil && c.log.Spec.Resync && r.Outcome != telemetry.Completed
		peer.noticed = peer.noticed || elsewhere
		c.settle(i+1, elsewhere)
	}
	c.checkNotices()
	in, input := firstContradiction(c.books)
	switch m := r.Mismatch; {
	case m == nil && input != nil:
		r.Mismatch = &Mismatch{
			Frame: r.Frames, Agreed: min(input.Frame, r.Frames) / c.every * c.every, Peer: in.peer, Input: input,
			Recorded: r.FinalChecksum, Replayed: r.FinalChecksum,
		}
	case m != nil:
		r.Frames, r.FinalChecksum, m.Input = m.Frame, m.Replayed, input
		for i, peer := range slices.Backward(c.members) {
			if m.Peer != 0 && m.Peer != i+1 && peer.agreed >= m.Frame {
				m.Right = i + 1
			}
		}
	}
	r.Verified = r.Mismatch == nil
	return nil
}

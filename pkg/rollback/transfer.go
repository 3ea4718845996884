package rollback

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// The pieces under way start at firstFlight, and follow the link's queue from there.
	leastFlight, firstFlight = 2, 16
	maxPiecesPerTick         = 16
	// firstResend is the wait before a piece is sent again, until a round trip is known.
	firstResend = 250 * time.Millisecond
	// sharedLife is how long spectators are all given one state, so that asking
	// again and again costs the host nothing.
	sharedLife = time.Second
)

// snapshot is the host's confirmed state before a frame.
type snapshot struct {
	frame int
	data  []byte
	taken clock.Time
}

// upload sends a snapshot in pieces, each again and again until a receipt shows it.
type upload struct {
	*snapshot // nil until the next tick
	receipt   receipt
	next      int // the first piece that has never been sent
	sentAt    [pieceWindow]clock.Time
	flight    int
}

// download gathers the pieces. It grows as they come, so a size alone costs nothing.
type download struct {
	joining bool // there is no state to play on meanwhile
	since   clock.Time

	begun       bool
	frame, size int
	data        []byte
	whole       int
	arrived     [pieceWindow]bool // a ring
}

func (s *Session) joining() bool { return s.download != nil && s.download.joining }

func (s *Session) askForState(joining bool) {
	s.request++
	s.download = &download{joining: joining, since: s.now()}
}

// add reports whether the piece is new and fits those before it.
func (d *download) add(p *piece) bool {
	if !d.begun {
		d.begun, d.frame, d.size = true, p.frame, p.size
	}
	if p.frame != d.frame || p.size != d.size || p.index < d.whole || p.index >= d.whole+pieceWindow || d.arrived[p.index%pieceWindow] {
		return false
	}
	start, end := pieceBounds(p.index, p.size)
	d.data = append(d.data, make([]byte, max(end-len(d.data), 0))...)
	copy(d.data[start:], p.data)
	for d.arrived[p.index%pieceWindow] = true; d.arrived[d.whole%pieceWindow]; d.whole++ {
		d.arrived[d.whole%pieceWindow] = false
	}
	return true
}

func (d *download) receipt() receipt {
	r := receipt{whole: d.whole}
	for i := range pieceWindow {
		if d.arrived[(d.whole+i)%pieceWindow] {
			r.beyond[i/8] |= 1 << (i % 8)
		}
	}
	return r
}

func (s *Session) readPiece(p *piece) {
	if d := s.download; d != nil && p.request == s.request && p.frame <= s.engine.plan.frames && d.add(p) && d.joining {
		s.ending.lastProgress = s.now()
	}
}

// takeState gives the game a state that has arrived whole.
func (s *Session) takeState(now clock.Time) {
	e, d := &s.engine, s.download
	switch {
	case d == nil || !d.begun:
		return
	case !d.joining && !e.holds(d.frame):
		s.askForState(false)
		s.download.since = d.since
		return
	case d.whole < countPieces(d.size), !d.joining && e.confirmed < d.frame:
		return
	}
	if err := s.states.Import(d.data); err != nil {
		s.leave(telemetry.Interrupted, fmt.Sprintf("peer %d cannot use the host's state: %v", s.peer, err))
		return
	}
	s.download = nil
	if d.joining {
		s.join(d.frame)
		s.journal.tookState(telemetry.TypeJoin, d.frame, d.size, now.Sub(d.since))
	} else {
		s.resync(d.frame)
		s.journal.tookState(telemetry.TypeResync, d.frame, d.size, now.Sub(d.since))
	}
}

func (s *Session) join(frame int) {
	s.engine.restart(frame)
	s.tally.taken, s.soundFrom = s.engine.hashed, s.engine.hashed
	s.pacer.position = time.Duration(frame) * s.pacer.period
	s.openLedger(s.links[0], frame)
}

// resync runs from the host's state to the present, as a deep rollback would.
func (s *Session) resync(frame int) {
	e := &s.engine
	e.wrong, s.soundFrom = noFrame, e.hashed
	if frame < e.frame {
		e.saveIfPlanned(frame)
	}
	s.journal.setRerun(frame, e.frame, e.rerun(frame, !e.bugs.staleResync()))
	if s.allTaken() { // the final checksum is to be taken again
		e.hashed--
		s.tally.taken--
	}
}

// readRequest has the host follow what a guest says of the state that it wants.
func (l *link) readRequest(p *preface) {
	wanted := p.flags&hasReceipt != 0
	switch u := l.upload; {
	case wanted && p.request > l.request:
		l.request, l.upload = p.request, &upload{flight: firstFlight}
	case u == nil || u.snapshot == nil || p.request != l.request:
	case !wanted:
		l.upload, l.loading = nil, false
	case p.receipt.whole >= u.receipt.whole && p.receipt.whole <= u.next:
		if l.rtt.repeatEvery() == 1 {
			u.flight = min(u.flight+p.receipt.whole-u.receipt.whole, pieceWindow)
		} else {
			u.flight = max(u.flight-1, leastFlight)
		}
		u.receipt = p.receipt
	}
}

// serveState sends the pieces that are due on a link.
func (s *Session) serveState(now clock.Time, l *link) {
	u := l.upload
	if u == nil {
		return
	}
	if u.snapshot == nil {
		if s.shares(now, l) && !l.loading && s.shared.taken < now {
			return // the state at hand may be from before its desync
		}
		if u.snapshot = s.snapshotFor(now, l); u.snapshot == nil {
			s.refuse(l)
			return
		}
		if l.loading {
			l.ackAll(u.frame)
			s.openLedger(l, u.frame)
		}
	}
	resend := firstResend
	if l.rtt.measured {
		resend = l.rtt.smoothed + 4*l.rtt.variation + 2*s.pacer.period
	}
	end := min(countPieces(len(u.data)), u.receipt.whole+pieceWindow)
	for index, missing, sent := u.receipt.whole, 0, 0; index < end && missing < u.flight && sent < maxPiecesPerTick; index++ {
		if u.receipt.has(index) {
			continue
		}
		missing++
		if sentAt := &u.sentAt[index%pieceWindow]; index >= u.next || now.Sub(*sentAt) >= resend {
			*sentAt, u.next, sent = now, max(u.next, index+1), sent+1
			start, end := pieceBounds(index, len(u.data))
			s.out.message.piece = piece{l.request, u.frame, len(u.data), index, u.data[start:end]}
			s.send(now, l, kindPiece)
		}
	}
}

// shares reports whether it is too soon for a spectator to cost the host another export.
func (s *Session) shares(now clock.Time, l *link) bool {
	return s.spectates(l.peer) && !s.allTaken() && s.shared != nil && now.Sub(s.shared.taken) < sharedLife
}

// snapshotFor is nil if the game has no state that can be sent.
func (s *Session) snapshotFor(now clock.Time, l *link) *snapshot {
	if s.shares(now, l) {
		return s.shared
	}
	if s.states == nil {
		return nil
	}
	state := s.engine.confirmedState()
	if l.loading && s.engine.bugs.guessedJoin() && s.engine.plan.saveEvery == 1 && state.Frame+1 < s.engine.frame {
		state.Frame++
		state.Slot, _ = s.engine.plan.slot(state.Frame)
	}
	data, err := s.states.Export(state.Slot)
	if err != nil || len(data) > MaxStateSize {
		return nil
	}
	taken := &snapshot{frame: state.Frame, data: data, taken: now}
	if s.spectates(l.peer) {
		s.shared = taken
	}
	return taken
}

// refuse turns away a guest for which there is no state. The match goes on without
// it, unless it is a player whom the host may not drop.
func (s *Session) refuse(l *link) {
	if s.seated(l) && s.settings.DropAfter == 0 {
		s.leave(telemetry.Interrupted, "the host's game cannot export its state")
		return
	}
	s.drop(l)
	l.notice = leftRefused
}

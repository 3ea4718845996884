package rollback

import (
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// goodbyes is the number of ticks on which a peer says that it is leaving. If
// they are all lost, the other side finds out by its time-out.
const goodbyes = 5

// Status is where a peer stands.
type Status struct {
	// Outcome is empty while the match goes on. After that the peer may still have
	// packets to send: keep driving it until NextWake is clock.Never.
	Outcome telemetry.Outcome
	// Reason explains any outcome but completed.
	Reason string
	// Confirmed is the number of frames that have been run on true inputs.
	Confirmed int
	// Checksum is that of the state after the last frame, once completed, or
	// played to the end after a resync.
	Checksum uint64
	// Mismatch is the first desync, also while a resync goes on. If only the other peer saw it, the two
	// checksums are zero.
	Mismatch *Mismatch
}

// ending is how a match stops: playing, then an outcome, then leaving, then closed.
type ending struct {
	outcome telemetry.Outcome
	reason  string
	leaving bool
	closed  bool
	said    int

	progress     int
	lastProgress clock.Time
}

// Status reports the peer's progress and, in the end, its outcome.
func (s *Session) Status() Status {
	return Status{
		Outcome: s.ending.outcome, Reason: s.ending.reason, Confirmed: s.engine.confirmed,
		Checksum: s.tally.final, Mismatch: s.mismatch,
	}
}

// Ended reports whether Status has an outcome.
func (s *Session) Ended() bool { return s.ending.outcome != "" }

// Interrupt gives the match up. The next few ticks tell the others.
func (s *Session) Interrupt() { s.leave(telemetry.Interrupted, "the match was interrupted") }

// leave ends the match for this peer, unless it has ended already. A peer that has
// confirmed every frame has completed it, whatever became of the last packets,
// unless the host may have played the last frames without it.
func (s *Session) leave(outcome telemetry.Outcome, reason string) {
	s.ending.leaving = true
	switch {
	case s.Ended():
	case s.mismatch != nil && s.settings.Resync:
		s.conclude()
	case s.allTaken() && (s.peer == Host || s.settings.DropAfter == 0):
		s.ending.outcome = telemetry.Completed
	default:
		s.ending.outcome, s.ending.reason = outcome, reason
	}
}

// conclude gives the outcome that the checksums show.
func (s *Session) conclude() {
	if s.mismatch == nil {
		s.ending.outcome = telemetry.Completed
	} else if s.ending.outcome != telemetry.Desync {
		s.ending.outcome, s.ending.reason = telemetry.Desync, fmt.Sprintf("the checksums differ at frame %d", s.mismatch.Frame)
	}
}

// satisfied reports that this peer needs nothing more. When the host does, every
// player has finished, and so none needs anything more from another.
func (s *Session) satisfied() bool {
	if !s.allTaken() || s.halted() || s.download != nil {
		return false
	}
	for _, l := range s.links {
		if s.waitsFor(l) && !l.ledger.complete() {
			return false
		}
	}
	return true
}

// waitsFor reports whether the link's checksums can hold this peer up.
func (s *Session) waitsFor(l *link) bool {
	return l.ledger != nil && (l.peer == Host || s.seated(l))
}

// mayEnd is false while judge would have nothing to do.
func (s *Session) mayEnd() bool { return s.mismatch != nil || s.allTaken() }

func (s *Session) judge() {
	switch {
	case s.ending.leaving:
	case s.halted():
		s.conclude()
		s.ending.leaving = true
	case s.satisfied():
		s.conclude()
		s.ending.leaving = !slices.ContainsFunc(s.links, func(l *link) bool { return l.open && l.withHost && !l.satisfied })
	}
}

// watchProgress applies the time-out. It counts time without progress and not
// silence, because two peers can be deadlocked and still talk.
func (s *Session) watchProgress(now clock.Time) {
	if end := &s.ending; s.engine.confirmed != end.progress {
		end.progress, end.lastProgress = s.engine.confirmed, now
	} else if now.Sub(end.lastProgress) >= s.settings.Timeout {
		s.leave(telemetry.Timeout, fmt.Sprintf("peer %d waited %v for frame %d to be confirmed",
			s.peer, s.settings.Timeout, s.engine.confirmed))
	}
}

func (s *Session) sayGoodbye(now clock.Time) {
	reason, frame := uint8(leftInterrupted), s.engine.confirmed
	switch outcome := s.ending.outcome; {
	case outcome == telemetry.Completed, s.settings.Resync && s.satisfied():
		reason = leftCompleted
	case outcome == telemetry.Desync && s.halted():
		reason, frame = leftDesync, s.mismatch.Frame
	case outcome == telemetry.Timeout:
		reason = leftTimeout
	}
	for _, l := range s.links {
		if l.open {
			s.sendInputs(now, l) // with the checksums that let the other side see a desync for itself
			s.sendDisconnect(now, l, reason, frame)
		}
	}
	s.ending.said++
	s.ending.closed = s.ending.said >= goodbyes
}

func (s *Session) readDisconnect(l *link, m *message) {
	switch frame := int(m.frame); {
	case !l.withHost: // what becomes of that player is for the host to say
	case s.peer == Host && !s.seated(l):
		s.drop(l)
	case m.reason == leftDesync && !s.settings.Resync:
		if l.ledger != nil {
			s.noteMismatch(l, Mismatch{Frame: frame, Agreed: min(l.ledger.agreed, frame)})
		} else {
			s.leave(telemetry.Timeout, fmt.Sprintf("the match ended in a desync at frame %d before peer %d could join", frame, s.peer))
		}
	case s.journal.wide && l.peer == Host && m.reason == leftDropped:
		s.rejoin(frame)
	case s.journal.wide && l.peer == Host && m.reason == leftRefused:
		s.leave(telemetry.Timeout, fmt.Sprintf("the host has no state for peer %d: the match is over, or its game cannot export one", s.peer))
	case s.peer == Host && s.settings.DropAfter > 0 && m.reason != leftCompleted && !s.Ended():
		s.drop(l)
	case s.engine.known == s.engine.plan.frames:
		// Every input is here, so this side can finish alone.
		l.satisfied = true
	case m.reason == leftInterrupted, m.reason == leftCompleted && s.journal.wide:
		s.leave(telemetry.Timeout, fmt.Sprintf("peer %d left at frame %d", m.sender, frame))
	default:
		s.leave(telemetry.Timeout, fmt.Sprintf("peer %d gave up waiting at frame %d", m.sender, frame))
	}
}

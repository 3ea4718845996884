package rollback

import (
	"fmt"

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
	// Checksum is that of the state after the last frame, once completed.
	Checksum uint64
	// Mismatch is set after a desync. If only the other peer saw it, the two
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

	remoteSatisfied bool
	progress        int
	lastProgress    clock.Time
}

// Status reports the peer's progress and, in the end, its outcome.
func (p *Peer) Status() Status {
	return Status{
		Outcome: p.ending.outcome, Reason: p.ending.reason, Confirmed: p.engine.confirmed,
		Checksum: p.ledger.final, Mismatch: p.ledger.mismatch,
	}
}

// Ended reports whether Status has an outcome.
func (p *Peer) Ended() bool { return p.ending.outcome != "" }

// Interrupt gives the match up. The next few ticks tell the other side.
func (p *Peer) Interrupt() { p.leave(telemetry.Interrupted, "the match was interrupted") }

// leave ends the match for this peer, unless it has ended already. A peer that has
// confirmed every frame has completed it, whatever became of the last packets.
func (p *Peer) leave(outcome telemetry.Outcome, reason string) {
	p.ending.leaving = true
	switch {
	case p.Ended():
	case p.ledger.allTaken() && outcome != telemetry.Desync:
		p.ending.outcome = telemetry.Completed
	default:
		p.ending.outcome, p.ending.reason = outcome, reason
	}
}

func (p *Peer) judge() {
	switch mismatch := p.ledger.mismatch; {
	case p.ending.leaving:
	case mismatch != nil:
		p.ending.outcome = ""
		p.leave(telemetry.Desync, fmt.Sprintf("the checksums differ at frame %d", mismatch.Frame))
	case p.ledger.complete():
		p.ending.outcome = telemetry.Completed
		p.ending.leaving = p.ending.remoteSatisfied
	}
}

// watchProgress applies the time-out. It counts time without progress and not
// silence, because two peers can be deadlocked and still talk.
func (p *Peer) watchProgress(now clock.Time) {
	if end := &p.ending; p.engine.confirmed != end.progress {
		end.progress, end.lastProgress = p.engine.confirmed, now
	} else if now.Sub(end.lastProgress) >= p.settings.Timeout {
		p.leave(telemetry.Timeout, fmt.Sprintf("peer %d waited %v for frame %d to be confirmed",
			p.engine.side+1, p.settings.Timeout, p.engine.confirmed))
	}
}

func (p *Peer) sayGoodbye(now clock.Time) {
	p.sendInputs(now) // with the checksums that let the other side see a desync for itself
	m := &p.out.message
	m.frame = uint32(p.engine.confirmed)
	switch p.ending.outcome {
	case telemetry.Completed:
		m.reason = leftCompleted
	case telemetry.Desync:
		m.reason, m.frame = leftDesync, uint32(p.ledger.mismatch.Frame)
	case telemetry.Timeout:
		m.reason = leftTimeout
	default:
		m.reason = leftInterrupted
	}
	p.send(now, kindDisconnect)
	p.ending.said++
	p.ending.closed = p.ending.said >= goodbyes
}

func (p *Peer) readDisconnect(m *message) {
	switch {
	case m.reason == leftDesync:
		if p.ledger.mismatch == nil {
			p.ledger.mismatch = &Mismatch{Frame: int(m.frame), Agreed: min(p.ledger.agreed, int(m.frame))}
		}
	case p.engine.known == p.engine.plan.frames:
		// Every input is here, so this side can finish alone.
		p.ending.remoteSatisfied = true
	case m.reason == leftInterrupted:
		p.leave(telemetry.Timeout, fmt.Sprintf("peer %d left at frame %d", m.sender, m.frame))
	default:
		p.leave(telemetry.Timeout, fmt.Sprintf("peer %d gave up waiting at frame %d", m.sender, m.frame))
	}
}

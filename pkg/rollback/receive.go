package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// inboxSize bounds the packets that wait for a tick, as a socket's buffer does.
const inboxSize = 256 << 10

// Summary is what the other peer last said of itself. It says nothing unless
// Protocol.SummaryInterval is set.
type Summary struct {
	Frame             int
	Rollbacks, Stalls int64
	RTT               time.Duration
}

type receiver struct {
	message   message
	sequences sequences
	inbox     []byte // packets without their tags, each after its 16-bit length
	summary   Summary

	// The packet that the next one sent will acknowledge.
	heard                 bool
	echoSequence          uint32
	echoSent, echoArrived stamp
	nextAck               int64 // one more than the highest acknowledgement read
}

// Receive takes a datagram, which the peer does not keep. It reports whether the
// tag was right. Whatever is corrupt, forged, reflected or repeated is dropped
// and counted.
func (p *Peer) Receive(now clock.Time, packet []byte) (authentic bool) {
	content, ok := unseal(p.sealer, packet)
	switch in := &p.in; {
	case !ok:
		p.journal.totals.PacketsRejected++
	case !p.settings.Protocol.TickBound:
		p.journal.record.Time = now
		p.read(now, content)
		p.judge()
		if p.waiting && !p.blocked() {
			p.resumeAt = min(p.resumeAt, now)
		}
	case len(in.inbox) < inboxSize:
		in.inbox = append(wire.AppendUint16(in.inbox, uint16(len(content))), content...)
	}
	return ok
}

// RemoteSummary returns the other peer's latest figures.
func (p *Peer) RemoteSummary() Summary { return p.in.summary }

func (p *Peer) readInbox(now clock.Time) {
	for rest := p.in.inbox; len(rest) > 0; {
		end := 2 + int(wire.Uint16(rest))
		p.read(now, rest[2:end])
		if !p.ending.leaving {
			p.engine.repair()
		}
		rest = rest[end:]
	}
	p.in.inbox = p.in.inbox[:0]
}

func (p *Peer) read(now clock.Time, content []byte) {
	in, totals := &p.in, &p.journal.totals
	m := &in.message
	if otherPlayer := 2 - p.engine.side; !m.parse(content) || int(m.sender) != otherPlayer {
		totals.PacketsRejected++
		return
	}
	fresh, newest := in.sequences.admit(m.sequence)
	if !fresh {
		totals.PacketsDuplicate++
		return
	}
	totals.PacketsReceived++
	totals.PacketsLost = in.sequences.next - totals.PacketsReceived
	arrived := stampOf(now)
	// Echoing only the newest packet would favour the fast ones under jitter.
	if newest || !p.settings.Protocol.TickBound {
		in.heard, in.echoSequence, in.echoSent, in.echoArrived = true, m.sequence, m.sent, arrived
	}
	switch m.kind {
	case kindInputs:
		p.readTiming(m, arrived, newest)
		p.readInputs(m)
		p.readChecksums(m)
	case kindChecksums:
		p.readChecksums(m)
	case kindSummary:
		if int(m.frame) >= in.summary.Frame {
			in.summary = Summary{int(m.frame), int64(m.rollbacks), int64(m.stalls), time.Duration(m.rttMicros) * time.Microsecond}
		}
	case kindDisconnect:
		p.readDisconnect(m)
	}
}

func (p *Peer) readTiming(m *message, arrived stamp, newest bool) {
	p.sync.sample(arrived - m.sent)
	if newest {
		p.sync.heard, p.sync.remoteOrigin, p.sync.remoteTransit = m.flags&flagTiming != 0, m.origin, m.transit
	}
	if newest && m.flags&flagDelay != 0 && p.synchronises() {
		p.balance.remote, p.balance.remoteKnown = int(min(m.ackSequence, MaxInputDelay)), true
	}
	// An echo that includes the other side's wait is good only the first time.
	if m.flags&flagEcho == 0 || p.settings.Protocol.TickBound && int64(m.ackSequence) < p.in.nextAck {
		return
	}
	p.in.nextAck = int64(m.ackSequence) + 1
	p.rtt.sample(max((arrived - m.echo).duration(), 0))
	p.journal.record.RTT = p.rtt.smoothed
}

func (p *Peer) readInputs(m *message) {
	p.out.acked = max(p.out.acked, min(int(m.ackFrames), p.engine.filed))
	p.ledger.acked = max(p.ledger.acked, min(int(m.ackChecksums), p.ledger.taken))
	p.ending.remoteSatisfied = p.ending.remoteSatisfied || m.flags&flagSatisfied != 0
	frame := int(m.firstFrame)
	for runs := m.runs; len(runs) >= runSize; runs = runs[runSize:] {
		end := frame + int(runs[2])
		if end > p.engine.known {
			p.engine.learn(frame, end, wire.Uint16(runs))
		}
		frame = end
	}
}

func (p *Peer) readChecksums(m *message) {
	index := int(m.firstChecksum)
	for list := m.checksums; len(list) >= checksumSize; list = list[checksumSize:] {
		p.ledger.addRemote(index, wire.Uint64(list))
		index++
	}
}

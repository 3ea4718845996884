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
	message message
	inbox   []byte // packets without their tags, each after its 16-bit length
	words   [MaxInputWords]uint16
}

// Receive takes a datagram, which the peer does not keep. It reports whether the
// tag was right, by the sealer of the peer that the packet names as its sender.
// Whatever is corrupt, forged, reflected or repeated is dropped and counted.
func (s *Session) Receive(now clock.Time, packet []byte) (authentic bool) {
	l := s.links[0]
	if len(s.links) > 1 && len(packet) > senderOffset {
		l = s.link(int(packet[senderOffset]))
	}
	if l == nil {
		s.journal.totals.PacketsRejected++
		return false
	}
	content, ok := s.unseal(l, packet)
	switch in := &s.in; {
	case !ok:
		l.totals.PacketsRejected++
	case !s.settings.Protocol.TickBound:
		s.journal.record.Time = now
		s.read(now, l, content)
		if s.mayEnd() {
			s.judge()
		}
		if s.waiting && !s.blocked() {
			s.resumeAt = min(s.resumeAt, now)
		}
	case len(in.inbox) < inboxSize:
		in.inbox = append(wire.AppendUint16(in.inbox, uint16(len(content))), content...)
	}
	return ok
}

func (s *Session) unseal(l *link, packet []byte) (content []byte, ok bool) {
	if s.settings.Protocol.Compact {
		return unsealCompact(l.sealer, packet)
	}
	return unseal(l.sealer, packet)
}

func (s *Session) parse(content []byte) bool {
	if s.settings.Protocol.Compact {
		return s.in.message.parseCompact(content)
	}
	return s.in.message.parse(content)
}

// RemoteSummary returns another peer's latest figures.
func (s *Session) RemoteSummary(peer int) Summary {
	if l := s.link(peer); l != nil {
		return l.summary
	}
	return Summary{}
}

func (s *Session) readInbox(now clock.Time) {
	for rest := s.in.inbox; len(rest) > 0; {
		end := 2 + int(wire.Uint16(rest))
		s.read(now, s.links[0], rest[2:end])
		if !s.ending.leaving {
			s.engine.repair()
		}
		rest = rest[end:]
	}
	s.in.inbox = s.in.inbox[:0]
}

func (s *Session) read(now clock.Time, l *link, content []byte) {
	m := &s.in.message
	if !s.parse(content) || int(m.sender) != l.peer || s.journal.wide && !s.entitled(l, m) {
		l.totals.PacketsRejected++
		return
	}
	if s.journal.wide && !s.current(now, l, m) {
		l.totals.PacketsReceived++ // of no use, but the link did not lose it
		return
	}
	gaps := l.sequences.gaps(m.sequence)
	fresh, newest := l.sequences.admit(m.sequence)
	if !fresh {
		l.totals.PacketsDuplicate++
		return
	}
	if l.heard || s.stint|l.stint == 0 { // a new stint's first packets can come before the news of it
		l.totals.PacketsLost = max(l.totals.PacketsLost+gaps, 0)
	}
	l.totals.PacketsReceived++
	l.heardAt = now
	arrived := stampOf(now)
	// Echoing only the newest packet would favour the fast ones under jitter.
	if newest || !s.settings.Protocol.TickBound {
		l.heard, l.echoSequence, l.echoSent, l.echoArrived = true, m.sequence, m.sent, arrived
	}
	switch m.kind {
	case kindInputs:
		s.readTiming(l, m, arrived, newest)
		if s.journal.wide && l.withHost {
			s.readPreface(l, &m.preface, newest)
		}
		if !s.joining() && !l.loading {
			s.readInputs(l, m)
			if len(m.checksums) > 0 {
				s.readChecksums(l, m)
			}
		}
	case kindChecksums:
		s.readChecksums(l, m)
	case kindSummary:
		if int(m.frame) >= l.summary.Frame {
			l.summary = Summary{int(m.frame), int64(m.rollbacks), int64(m.stalls), time.Duration(m.rttMicros) * time.Microsecond}
		}
	case kindDisconnect:
		s.readDisconnect(l, m)
	case kindPiece:
		s.readPiece(&m.piece)
	}
}

// entitled reports whether a packet is for this peer, and its sender may say such things.
func (s *Session) entitled(l *link, m *message) bool {
	switch {
	case int(m.receiver) != s.peer:
		return false
	case l.peer == Host:
		return true
	case m.kind == kindInputs && l.withHost && m.preface.flags&hasRoster != 0:
		return false
	case m.kind == kindInputs && s.spectates(l.peer):
		return len(m.runs)+len(m.preface.relays)+len(m.checksums) == 0
	}
	return m.kind != kindPiece && m.kind != kindChecksums
}

// current reports whether a packet belongs to the present stints of an open link.
func (s *Session) current(now clock.Time, l *link, m *message) bool {
	if s.peer == Host && m.senderStint > l.stint {
		s.admit(now, l, m.senderStint)
	}
	if m.receiverStint != s.stint || m.senderStint != l.stint {
		return false
	}
	l.answer = s.peer == Host && !l.open
	return l.open
}

func (s *Session) readTiming(l *link, m *message, arrived stamp, newest bool) {
	l.sync.sample(arrived - m.sent)
	if newest {
		l.sync.heard, l.sync.remoteOrigin, l.sync.remoteTransit = m.flags&flagTiming != 0, m.origin, m.transit
	}
	if s.settings.Protocol.Stagger {
		s.weighStagger(l, arrived-m.sent)
	}
	if newest && m.flags&flagDelay != 0 && s.synchronises() {
		l.balance.remote, l.balance.remoteKnown = int(min(m.ackSequence, MaxInputDelay)), true
	}
	// An echo that includes the other side's wait is good only the first time.
	if m.flags&flagEcho == 0 || s.settings.Protocol.TickBound && int64(m.ackSequence) < l.nextAck {
		return
	}
	l.nextAck = int64(m.ackSequence) + 1
	l.rtt.sample(max((arrived - m.echo).duration(), 0))
	if l == s.slowest {
		s.journal.record.RTT = l.rtt.smoothed
	}
}

func (s *Session) readPreface(l *link, p *preface, newest bool) {
	if newest || p.frame > l.frame {
		l.frame, l.filed, l.frameAt = p.frame, p.filed, s.now()
	}
	for seat := range s.engine.queues {
		l.acked[seat] = max(l.acked[seat], p.held[seat])
	}
	if s.peer == Host {
		l.revision = max(l.revision, p.roster.revision)
		l.readRequest(p)
	} else if p.flags&hasRoster != 0 && p.roster.revision > s.roster.revision {
		s.adopt(&p.roster)
	}
}

func (s *Session) readInputs(l *link, m *message) {
	e := &s.engine
	if e.playing {
		l.acked[e.seat] = max(l.acked[e.seat], min(int(m.ackFrames), e.filed))
	}
	if l.ledger != nil {
		l.ledger.acked = max(l.ledger.acked, min(int(m.ackChecksums), s.tally.taken))
	}
	l.satisfied = l.satisfied || m.flags&flagSatisfied != 0
	if s.journal.wide && !s.seated(l) {
		return
	}
	s.readRuns(l.peer-1, int(m.firstFrame), m.runs)
	if !s.journal.wide || !l.withHost {
		return
	}
	for relays := (cursor{rest: m.preface.relays}); len(relays.rest) > 0; {
		// The host takes another player's inputs only while that one is leaving.
		seat, first, runs := m.nextRelay(&relays)
		if !e.queues[seat].local && (l.peer == Host || s.roster.seats[seat].state == seatLeaving && first <= e.queues[seat].known) {
			s.readRuns(seat, first, runs)
		}
	}
}

func (s *Session) readRuns(seat, frame int, runs []byte) {
	e := &s.engine
	q, length := &e.queues[seat], 2*e.width
	for at := 0; at+length < len(runs); at += length + 1 {
		end := frame + int(runs[at+length])
		if end > q.known {
			words := s.in.words[:e.width]
			for w := range words {
				words[w] = uint16(runs[at+2*w])<<8 | uint16(runs[at+2*w+1])
			}
			e.learn(seat, frame, end, words)
		}
		frame = end
	}
}

func (s *Session) readChecksums(l *link, m *message) {
	index := int(m.firstChecksum)
	for list := m.checksums; l.ledger != nil && len(list) >= checksumSize; list = list[checksumSize:] {
		s.addRemoteChecksum(l, index, wire.Uint64(list))
		index++
	}
}

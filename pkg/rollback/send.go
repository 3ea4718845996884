package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// sender holds the packets of one tick.
type sender struct {
	message message
	buffers [][]byte

	runs, relay, relays [roomForLists]byte
	checksums           [maxChecksums * checksumSize]byte
}

func (s *Session) send(now clock.Time, l *link, kind packetKind) {
	out, m := &s.out, &s.out.message
	m.kind, m.sender, m.sequence, m.sent = kind, uint8(s.peer), l.sequence, stampOf(now)
	m.address = address{receiver: uint8(l.peer), senderStint: s.stint, receiverStint: l.stint}
	if len(s.step.Packets) == len(out.buffers) {
		out.buffers = append(out.buffers, make([]byte, 0, MaxPacketSize))
	}
	packet := out.buffers[len(s.step.Packets)]
	if s.settings.Protocol.Compact {
		packet = sealCompact(l.sealer, m.appendCompact(packet))
	} else {
		packet = seal(l.sealer, m.appendTo(packet))
	}
	s.step.Packets = append(s.step.Packets, Packet{To: l.peer, Data: packet})
	l.sequence++
	l.totals.PacketsSent++
	l.totals.BytesSent += int64(len(packet))
}

func (s *Session) sendDisconnect(now clock.Time, l *link, reason uint8, frame int) {
	s.out.message.reason, s.out.message.frame = reason, uint32(frame)
	s.send(now, l, kindDisconnect)
}

// sendToAll sends inputs on each link that has news or is due a repeat, or else always.
func (s *Session) sendToAll(now clock.Time, always bool) {
	e := &s.engine
	for _, l := range s.links {
		// A spectator's seat may stay empty, so it must speak first.
		if !l.open || !l.heard && s.spectates(l.peer) {
			continue
		}
		if always || e.playing && e.filed > l.sent || s.ticks%l.rtt.repeatEvery() == 0 {
			s.sendInputs(now, l)
		}
	}
}

func (s *Session) sendInputs(now clock.Time, l *link) {
	e, m := &s.engine, &s.out.message
	s.packTiming(now, l)
	if s.allTaken() && s.satisfied() {
		m.flags |= flagSatisfied
	}
	m.ackFrames, m.ackChecksums = 0, 0
	if !s.spectates(l.peer) && !s.joining() {
		m.ackFrames = uint32(e.queues[l.peer-1].known)
	}
	switch ledger := l.ledger; {
	case ledger == nil || l.loading:
		m.firstChecksum, m.checksums = 0, nil
	case !ledger.loose && ledger.acked == s.tally.taken && ledger.acked <= ledger.received: // nearly always
		ledger.cursor = ledger.acked
		m.ackChecksums, m.firstChecksum, m.checksums = uint32(ledger.received), uint32(ledger.acked), nil
	case !ledger.loose:
		first, end := ledger.unacknowledged()
		s.packChecksums(ledger, first, end)
	case s.allTaken():
		s.packChecksums(ledger, min(ledger.cursor, s.tally.taken-1), s.tally.taken)
	default:
		s.packChecksums(ledger, 0, 0)
	}
	room := roomForLists
	if s.journal.wide {
		room -= addressSize + maxPrefaceSize
	}
	s.packOwnInputs(l, room-len(m.checksums))
	if s.journal.wide && l.withHost {
		s.packPreface(l)
		s.packRelays(now, l, room)
	}
	s.send(now, l, kindInputs)
}

func (s *Session) packTiming(now clock.Time, l *link) {
	m := &s.out.message
	m.flags = 0
	if l.heard {
		m.flags |= flagEcho
		m.ackSequence, m.echo = l.echoSequence, l.echoSent
		if !s.settings.Protocol.TickBound {
			m.echo += stampOf(now) - l.echoArrived // the wait here is not the link's
		}
	}
	if l.balance.announce && s.synchronises() {
		m.flags |= flagDelay
		m.ackSequence = uint32(s.engine.lengthOfDelay())
	}
	if l.sync.warm() && !s.engine.finished() && !s.behind() {
		m.flags |= flagTiming
		m.origin, m.transit = s.originFor(l), l.sync.transit()
	}
}

// packChecksums takes the range, or as much of its end as fits.
func (s *Session) packChecksums(l *ledger, first, end int) {
	first = max(first, end-maxChecksums, l.oldest())
	list := s.out.checksums[:0]
	for index := first; index < end; index++ {
		list = wire.AppendUint64(list, *s.tally.at(index))
	}
	m := &s.out.message
	m.ackChecksums, m.firstChecksum, m.checksums = uint32(l.received), uint32(first), list
}

// packOwnInputs encodes the local backlog in at most room bytes.
func (s *Session) packOwnInputs(l *link, room int) {
	e, m := &s.engine, &s.out.message
	if !e.playing || l.loading {
		m.firstFrame, m.runs = 0, nil
		return
	}
	first := max(l.acked[e.seat], e.filed-history)
	if window := s.settings.Protocol.ResendWindow; window > 0 && !e.finished() {
		first = max(min(e.filed-window, l.sent), 0)
	}
	runs, end := e.appendRuns(s.out.runs[:0], e.seat, first, e.filed, room)
	m.firstFrame, m.runs, l.sent = uint32(first), runs, max(l.sent, end)
}

// appendRuns encodes a seat's inputs from frame up to end, oldest first, until runs
// has room bytes. It also returns the frame that it got to.
func (e *engine) appendRuns(runs []byte, seat, frame, end, room int) ([]byte, int) {
	if e.width > 1 {
		return e.appendWideRuns(runs, seat, frame, end, room)
	}
	for frame < end && len(runs)+2 < room {
		start, last := frame, min(end, frame+longestRun)
		word := e.words[frame&historyMask*e.stride+seat]
		for frame++; frame < last && e.words[frame&historyMask*e.stride+seat] == word; {
			frame++
		}
		runs = append(runs, byte(word>>8), byte(word), byte(frame-start))
	}
	return runs, frame
}

func (e *engine) appendWideRuns(runs []byte, seat, frame, end, room int) ([]byte, int) {
	column, stride := e.words[seat*e.width:], e.stride
	for frame < end && len(runs)+2*e.width < room {
		start, last := frame, min(end, frame+longestRun)
		for w := range e.width { // each word may cut the run shorter
			word := column[start&historyMask*stride+w]
			for frame = start + 1; frame < last && column[frame&historyMask*stride+w] == word; {
				frame++
			}
			runs, last = append(runs, byte(word>>8), byte(word)), frame
		}
		runs = append(runs, byte(frame-start))
	}
	return runs, frame
}

func (s *Session) packPreface(l *link) {
	e, p := &s.engine, &s.out.message.preface
	p.flags, p.frame, p.filed, p.request = 0, 0, e.filed, s.request
	p.held, p.roster.revision, p.relays = [MaxPlayers]int{}, s.roster.revision, s.out.relays[:0]
	if !s.joining() {
		p.frame = e.frame
		for seat := range e.queues {
			p.held[seat] = e.queues[seat].known
		}
	}
	if s.peer == Host && l.revision < s.roster.revision {
		p.flags, p.roster = hasRoster, s.roster
	}
	if s.download != nil {
		p.flags, p.receipt = hasReceipt, s.download.receipt()
	}
}

// packRelays adds the other players' inputs that the other end cannot have from
// them. When a packet is full, it sends that one and goes on in the next.
func (s *Session) packRelays(now clock.Time, l *link, room int) {
	e, m := &s.engine, &s.out.message
	for seat := Host; seat < len(e.queues) && !l.loading; seat++ {
		first, end := l.acked[seat], e.queues[seat].known
		if s.peer == Host {
			end = min(end, s.relayedUntil(l.peer, seat))
		} else if !s.holdsSeat() || s.roster.seats[seat].state != seatLeaving {
			continue
		}
		if first >= end || !e.holds(first) {
			continue
		}
		runs, _ := e.appendRuns(s.out.relay[:0], seat, first, end, room-relaySize)
		p := &m.preface
		if len(m.runs)+len(m.checksums)+len(p.relays)+relaySize+len(runs) > room {
			s.send(now, l, kindInputs)
			m.runs, m.checksums, p.relays = nil, nil, p.relays[:0]
		}
		p.relays = wire.AppendUint16(appendInts(append(p.relays, byte(seat)), first), uint16(len(runs)/m.runSize()))
		p.relays = append(p.relays, runs...)
	}
}

// sendExtras sends the packets that only some protocols have.
func (s *Session) sendExtras(now clock.Time) {
	m, protocol := &s.out.message, &s.settings.Protocol
	if l := s.links[0]; protocol.LooseChecksums && l.ledger.cursor < s.tally.taken {
		first, end := l.ledger.unsent()
		s.packChecksums(l.ledger, first, end)
		s.send(now, l, kindChecksums)
	}
	if every := protocol.SummaryInterval; every == 0 || s.engine.frame%every != 0 {
		return
	}
	for _, l := range s.links {
		if l.open && (l.heard || s.seated(l)) {
			m.frame, m.rollbacks = uint32(s.engine.frame), uint32(s.journal.totals.Loads)
			m.stalls, m.rttMicros = uint32(s.journal.stalls), uint32(l.rtt.smoothed/time.Microsecond)
			s.send(now, l, kindSummary)
		}
	}
}

package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// maxPacketsPerTick is one of inputs, one of checksums and a summary.
const maxPacketsPerTick = 3

// sender holds the packets of one tick.
type sender struct {
	packets [][]byte
	message message
	acked   int // local inputs that the other side has, without a gap
	sent    int // local inputs that have gone out at least once

	buffers   [maxPacketsPerTick][MaxPacketSize]byte
	runs      [roomForLists]byte
	checksums [maxChecksums * checksumSize]byte
}

func (s *sender) reset() { s.packets = s.packets[:0] }

func (p *Peer) send(now clock.Time, kind packetKind) {
	s, totals := &p.out, &p.journal.totals
	m := &s.message
	m.kind, m.sender = kind, uint8(p.engine.side+1)
	m.sequence, m.sent = uint32(totals.PacketsSent), stampOf(now)
	packet := seal(p.sealer, m.appendTo(s.buffers[len(s.packets)][:0]))
	s.packets = append(s.packets, packet)
	totals.PacketsSent++
	totals.BytesSent += int64(len(packet))
}

func (p *Peer) sendInputs(now clock.Time) {
	m, protocol := &p.out.message, &p.settings.Protocol
	m.flags = 0
	if p.in.heard {
		m.flags |= flagEcho
		m.ackSequence, m.echo = p.in.echoSequence, p.in.echoSent
		if !protocol.TickBound {
			m.echo += stampOf(now) - p.in.echoArrived // the wait here is not the link's
		}
	}
	if p.balance.announce && p.synchronises() {
		m.flags |= flagDelay
		m.ackSequence = uint32(p.engine.lengthOfDelay())
	}
	if p.sync.warm() && !p.engine.finished() {
		m.flags |= flagTiming
		m.origin, m.transit = p.origin, p.sync.transit()
	}
	if p.ledger.complete() && p.ledger.mismatch == nil {
		m.flags |= flagSatisfied
	}
	m.ackFrames, m.ackChecksums = uint32(p.engine.known), uint32(p.ledger.received)
	switch {
	case !protocol.LooseChecksums:
		p.packChecksums(p.ledger.unacknowledged())
	case p.ledger.allTaken():
		p.packChecksums(min(p.ledger.cursor, p.ledger.taken-1), p.ledger.taken)
	default:
		p.packChecksums(0, 0)
	}
	p.packInputs(roomForLists - len(m.checksums))
	p.send(now, kindInputs)
}

// packChecksums takes the range, or as much of its end as fits.
func (p *Peer) packChecksums(first, end int) {
	first = max(first, end-maxChecksums, p.ledger.oldest())
	list := p.out.checksums[:0]
	for index := first; index < end; index++ {
		list = wire.AppendUint64(list, p.ledger.at(index).local)
	}
	p.out.message.firstChecksum, p.out.message.checksums = uint32(first), list
}

// packInputs encodes the backlog as runs, oldest first, in at most room bytes.
func (p *Peer) packInputs(room int) {
	e, s := &p.engine, &p.out
	frame := max(s.acked, e.filed-history)
	if window := p.settings.Protocol.ResendWindow; window > 0 && !e.finished() {
		frame = max(min(e.filed-window, s.sent), 0)
	}
	s.message.firstFrame = uint32(frame)
	runs := s.runs[:0]
	for frame < e.filed && len(runs)+runSize <= room {
		input, start := e.local[frame&historyMask], frame
		for end := min(e.filed, start+longestRun); frame < end && e.local[frame&historyMask] == input; {
			frame++
		}
		runs = append(runs, byte(input>>8), byte(input), byte(frame-start))
	}
	s.message.runs, s.sent = runs, max(s.sent, frame)
}

// sendExtras sends the packets that only some protocols have.
func (p *Peer) sendExtras(now clock.Time) {
	m, protocol := &p.out.message, &p.settings.Protocol
	if protocol.LooseChecksums && p.ledger.cursor < p.ledger.taken {
		p.packChecksums(p.ledger.unsent())
		p.send(now, kindChecksums)
	}
	if every := protocol.SummaryInterval; every > 0 && p.engine.frame%every == 0 {
		m.frame, m.rollbacks = uint32(p.engine.frame), uint32(p.journal.totals.Loads)
		m.stalls, m.rttMicros = uint32(p.journal.stalls), uint32(p.rtt.smoothed/time.Microsecond)
		p.send(now, kindSummary)
	}
}

package rollback

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// link is what a peer knows of one other.
type link struct {
	peer   int
	sealer Sealer
	// withHost says that one end is the host. Only such a link carries checksums,
	// states and other players' inputs, and only it keeps time: in a ring of links
	// each peer could find itself ahead of the next, and all would slow down.
	withHost         bool
	totals, reported telemetry.Totals
	connection
}

// connection is the part of a link that starts afresh when either end joins again.
type connection struct {
	open  bool
	stint uint32 // the other end's

	sequence  uint32 // of the next packet to send
	sequences sequences
	rtt       roundTrip
	sync      timeSync
	balance   balance
	stagger   stagger
	summary   Summary

	// The packet that the next one sent will acknowledge.
	heard                 bool
	heardAt               clock.Time
	echoSequence          uint32
	echoSent, echoArrived stamp
	nextAck               int64 // one more than the highest acknowledgement read

	acked     [MaxPlayers]int // each player's inputs that the other end has, without a gap
	sent      int             // local inputs that have gone out at least once
	ledger    *ledger         // nil unless both ends have a state, and one is the host
	satisfied bool            // the other end needs nothing more

	// What the other end's prefaces have said.
	frame, filed int
	frameAt      clock.Time
	revision     uint32

	// What the host keeps of a guest.
	loading bool // it has no state yet
	request uint32
	upload  *upload
	notice  uint8 // why the link is closed, to be said in answer to any packet
	answer  bool
}

// connect opens the link afresh, to a peer that has every input below frame.
func (l *link) connect(stint uint32, frame int, now clock.Time) {
	l.connection = connection{open: true, stint: stint, heardAt: now, balance: balance{announce: true}}
	l.ackAll(frame)
}

func (l *link) ackAll(frame int) {
	for seat := range l.acked {
		l.acked[seat] = frame
	}
}

func (l *link) close() { l.open, l.ledger, l.upload = false, nil, nil }

// findSlowest picks the link whose round trip stands for the peer's.
func (s *Session) findSlowest() {
	for _, l := range s.links {
		counts := func(l *link) bool { return l.open && s.seated(l) && l.rtt.measured }
		if counts(l) && (!counts(s.slowest) || l.rtt.smoothed > s.slowest.rtt.smoothed) {
			s.slowest = l
		}
	}
	s.journal.record.RTT = s.slowest.rtt.smoothed
}

package rollback

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The wire format is laid out in docs/internals/netcode.md. What version 2 adds is in wire_session.go.
const (
	// WireVersion is the third byte of every packet of a [Peer], after "SB".
	WireVersion = 1
	// SessionWireVersion takes its place in a session whose Shape is not zero.
	SessionWireVersion = 2
	// MaxPacketSize bounds every packet, tag included.
	MaxPacketSize = 1200
)

type packetKind uint8

// Kinds 1 and 2 are hello and its answer, which belong to whoever owns the socket.
const (
	kindInputs packetKind = iota + 3
	kindChecksums
	kindSummary
	kindDisconnect
	_ // 7 belongs to the socket's owner too
	kindPiece
)

// The flags of an inputs packet.
const (
	flagEcho      = 1 << iota // ackSequence and echo are set
	flagTiming                // origin and transit are set
	flagSatisfied             // the sender needs nothing more
	// flagDelay puts the sender's input delay in the place of ackSequence, which only
	// a tick-bound receiver reads. One that does not know the flag loses nothing.
	flagDelay
)

// Why a peer disconnects.
const (
	leftCompleted = iota
	leftDesync
	leftTimeout
	leftInterrupted
	leftDropped // the host has dropped the receiver, which may ask to join again
	leftRefused // the host has no state to give
)

const (
	magic          = 'S'<<8 | 'B'
	headerSize     = 13
	inputsSize     = 31 // before the runs
	senderOffset   = 4
	longestRun     = 255
	checksumsSize  = 5 // before the values
	checksumSize   = 8
	maxChecksums   = 64
	summarySize    = 16
	disconnectSize = 5

	// roomForLists is what the runs and the checksums of one packet share.
	roomForLists = MaxPacketSize - headerSize - inputsSize - checksumsSize - TagSize
)

var wire = binary.BigEndian

// stamp is a time in microseconds on one peer's clock. It wraps every 71
// minutes, so only differences mean anything.
type stamp uint32

// message is a packet without its tag. The lists stay in their wire form.
type message struct {
	// shape is the session's and not the packet's. It is zero in version 1.
	shape telemetry.Shape

	kind     packetKind
	sender   uint8
	sequence uint32
	sent     stamp

	flags        uint8
	ackSequence  uint32
	echo         stamp
	origin       stamp
	transit      stamp
	ackFrames    uint32
	ackChecksums uint32
	firstFrame   uint32
	runs         []byte

	firstChecksum uint32
	checksums     []byte

	frame, rollbacks, stalls, rttMicros uint32

	reason uint8

	address
	preface preface
	piece   piece
}

func (m *message) wide() bool { return m.shape.Players != 0 }

func (m *message) version() byte {
	if !m.wide() {
		return WireVersion
	}
	return SessionWireVersion
}

// runSize is that of an input and the number of frames that it lasts.
func (m *message) runSize() int { return 2*max(m.shape.InputWords, 1) + 1 }

func (m *message) appendTo(b []byte) []byte {
	b = append(b, magic>>8, magic&0xff, m.version(), byte(m.kind), m.sender)
	b = append2(b, m.sequence, uint32(m.sent))
	if m.wide() {
		b = m.appendSession(b)
	}
	switch m.kind {
	case kindInputs:
		b = extend(b, inputsSize)
		fixed := (*[inputsSize]byte)(b[len(b)-inputsSize : len(b) : len(b)])
		fixed[0] = m.flags
		put2(fixed[1:], m.ackSequence, uint32(m.echo))
		put2(fixed[9:], uint32(m.origin), uint32(m.transit))
		put2(fixed[17:], m.ackFrames, m.ackChecksums)
		wire.PutUint32(fixed[25:], m.firstFrame)
		wire.PutUint16(fixed[29:], uint16(uint32(len(m.runs))/uint32(m.runSize())))
		b = append(b, m.runs...)
		fallthrough
	case kindChecksums:
		b = wire.AppendUint32(b, m.firstChecksum)
		b = append(b, byte(len(m.checksums)/checksumSize))
		if len(m.checksums) > 0 {
			b = append(b, m.checksums...)
		}
	case kindSummary:
		b = append2(b, m.frame, m.rollbacks)
		b = append2(b, m.stalls, m.rttMicros)
	case kindDisconnect:
		b = wire.AppendUint32(append(b, m.reason), m.frame)
	}
	return b
}

// extend lengthens b by n bytes, which the caller must set.
func extend(b []byte, n int) []byte {
	if len(b)+n > cap(b) {
		return append(b, make([]byte, n)...)
	}
	return b[:len(b)+n]
}

func put2(b []byte, first, second uint32) { wire.PutUint64(b, uint64(first)<<32|uint64(second)) }

func append2(b []byte, first, second uint32) []byte {
	return wire.AppendUint64(b, uint64(first)<<32|uint64(second))
}

// parse accepts exactly what appendTo writes, and only frame numbers that fit an
// int everywhere. It sets the fields of the packet's kind and leaves the others.
func (m *message) parse(b []byte) bool {
	if len(b) < headerSize || wire.Uint16(b) != magic || b[2] != m.version() {
		return false
	}
	m.kind, m.sender = packetKind(b[3]), b[senderOffset]
	m.sequence, m.sent = wire.Uint32(b[5:]), stamp(wire.Uint32(b[9:]))
	b = b[headerSize:]
	if m.wide() {
		c := cursor{rest: b}
		if m.parseSession(&c); c.bad || m.kind == kindPiece {
			return !c.bad
		}
		b = c.rest
	}
	switch {
	case m.kind == kindInputs && len(b) >= inputsSize:
		return m.parseInputs(b)
	case m.kind == kindChecksums:
		return m.parseChecksums(b)
	case m.kind == kindSummary && len(b) == summarySize:
		m.frame, m.rollbacks = wire.Uint32(b), wire.Uint32(b[4:])
		m.stalls, m.rttMicros = wire.Uint32(b[8:]), wire.Uint32(b[12:])
		return m.frame <= MaxFrames
	case m.kind == kindDisconnect && len(b) == disconnectSize:
		m.reason, m.frame = b[0], wire.Uint32(b[1:])
		return m.frame <= MaxFrames
	}
	return false
}

func (m *message) parseInputs(b []byte) bool {
	fixed := (*[inputsSize]byte)(b)
	m.flags = fixed[0]
	m.ackSequence, m.echo = wire.Uint32(fixed[1:]), stamp(wire.Uint32(fixed[5:]))
	m.origin, m.transit = stamp(wire.Uint32(fixed[9:])), stamp(wire.Uint32(fixed[13:]))
	m.ackFrames, m.ackChecksums = wire.Uint32(fixed[17:]), wire.Uint32(fixed[21:])
	m.firstFrame = wire.Uint32(fixed[25:])
	end := inputsSize + int(wire.Uint16(fixed[29:]))*m.runSize()
	if end > len(b) || max(m.ackFrames, m.ackChecksums, m.firstFrame) > MaxFrames {
		return false
	}
	m.runs = b[inputsSize:end]
	return m.parseChecksums(b[end:])
}

func (m *message) parseChecksums(b []byte) bool {
	if len(b) < checksumsSize {
		return false
	}
	m.firstChecksum, m.checksums = wire.Uint32(b), b[checksumsSize:]
	return m.firstChecksum <= MaxFrames && len(m.checksums) == int(b[4])*checksumSize
}

package rollback

import (
	"crypto/subtle"
	"encoding/binary"
	"math"
)

// The compact wire says all that version 1 says, in under half of the bytes. Only
// the inputs packet has a form of its own, which docs/internals/netcode.md lays out.
const (
	// CompactTagSize is how much of the tag is sent under Protocol.Compact: 80 bits, as in SRTP.
	CompactTagSize = 10

	// The first byte has these above the flags. That of any other packet is an "S".
	compactMark      = 0x80
	compactSender2   = 0x40
	compactChecksums = 0x10
	compactFlags     = flagEcho | flagTiming | flagSatisfied | flagDelay
)

func sealCompact(sealer Sealer, packet []byte) []byte {
	tag := sealer.Tag(packet)
	return append(packet, tag[:CompactTagSize]...)
}

func unsealCompact(sealer Sealer, packet []byte) (content []byte, ok bool) {
	if len(packet) < CompactTagSize || len(packet) > MaxPacketSize {
		return nil, false
	}
	content = packet[:len(packet)-CompactTagSize]
	tag := sealer.Tag(content)
	return content, subtle.ConstantTimeCompare(tag[:CompactTagSize], packet[len(content):]) == 1
}

func (m *message) appendCompact(b []byte) []byte {
	if m.kind != kindInputs {
		return m.appendTo(b)
	}
	first := compactMark | m.flags
	if m.sender == 2 {
		first |= compactSender2
	}
	if len(m.checksums) > 0 {
		first |= compactChecksums
	}
	b = wire.AppendUint32(binary.AppendUvarint(append(b, first), uint64(m.sequence)), uint32(m.sent))
	if m.flags&flagEcho != 0 {
		b = wire.AppendUint32(b, uint32(m.echo))
	}
	if m.flags&flagTiming != 0 {
		b = append2(b, uint32(m.origin), uint32(m.transit))
	}
	if m.flags&flagDelay != 0 {
		b = binary.AppendUvarint(b, uint64(m.ackSequence))
	}
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(m.ackFrames)), uint64(m.ackChecksums))
	b = binary.AppendVarint(b, int64(m.firstFrame)-int64(m.ackFrames))
	if len(m.checksums) > 0 {
		b = append(binary.AppendUvarint(b, uint64(m.firstChecksum)), byte(len(m.checksums)/checksumSize))
		b = append(b, m.checksums...)
	}
	return append(b, m.runs...)
}

// parseCompact is parse for what appendCompact writes.
func (m *message) parseCompact(b []byte) bool {
	if len(b) == 0 || b[0]&compactMark == 0 {
		return m.parse(b) && m.kind != kindInputs
	}
	first, c := b[0], cursor{rest: b[1:]}
	m.kind, m.sender, m.flags = kindInputs, 1+first&compactSender2/compactSender2, first&compactFlags
	m.sequence, m.sent = c.varint(math.MaxUint32), stamp(c.uint32())
	m.ackSequence, m.echo, m.origin, m.transit, m.firstChecksum, m.checksums = 0, 0, 0, 0, 0, nil
	if m.flags&flagEcho != 0 {
		m.echo = stamp(c.uint32())
	}
	if m.flags&flagTiming != 0 {
		m.origin, m.transit = stamp(c.uint32()), stamp(c.uint32())
	}
	if m.flags&flagDelay != 0 {
		m.ackSequence = c.varint(MaxInputDelay)
	}
	m.ackFrames, m.ackChecksums = c.varint(MaxFrames), c.varint(MaxFrames)
	offset, size := binary.Varint(c.rest)
	if size <= 0 || offset < -int64(m.ackFrames) || offset > MaxFrames-int64(m.ackFrames) {
		return false
	}
	m.firstFrame, c.rest = uint32(int64(m.ackFrames)+offset), c.rest[size:]
	if first&compactChecksums != 0 {
		m.firstChecksum = c.varint(MaxFrames)
		m.checksums = c.take(int(c.varint(maxChecksums)) * checksumSize)
	}
	m.runs = c.rest
	return !c.bad && len(m.runs)%m.runSize() == 0
}

func (c *cursor) varint(most uint64) uint32 {
	value, size := binary.Uvarint(c.rest)
	if c.require(size > 0 && value <= most); c.bad {
		return 0
	}
	c.rest = c.rest[size:]
	return uint32(value)
}

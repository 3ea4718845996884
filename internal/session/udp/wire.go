package udp

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// The packets that belong to the socket are laid out in docs/internals/udp.md. Those of
// play, kinds 3 to 6 and 8, are package rollback's.
const (
	kindHello  = 1
	kindAnswer = 2
	kindTrail  = 7

	magic = "SB"
	// The header of every packet has its kind and its sender here.
	kindOffset, senderOffset = 3, 4
	// maxContent is the room before the tag.
	maxContent = rollback.MaxPacketSize - rollback.TagSize
)

var wire = binary.BigEndian

type nonce [16]byte

// verdict is what an answer says.
type verdict uint8

const (
	challenged verdict = iota // say hello again, with the challenge
	accepted
	refused
	waiting // for a seat or in one; never in a plain match
)

// greeting is a hello or its answer. Its layout is the same in every version of
// the protocol, so that peers of different versions can tell each other so.
type greeting struct {
	version, kind, player uint8
	verdict               verdict
	// guest is new for each attempt to join, and challenge for each host and guest.
	guest, challenge nonce
	// sent is a hello's time, which its answer repeats, and trip the round trip
	// that the guest has measured by it. Both are in microseconds.
	sent, trip uint32
	terms      []spec.Setting
	opening    []uint16
}

func (g *greeting) encode() []byte {
	b := append([]byte(magic), g.version, g.kind, g.player, byte(g.verdict))
	b = append(append(b, g.guest[:]...), g.challenge[:]...)
	b = wire.AppendUint32(wire.AppendUint32(b, g.sent), g.trip)
	b = append(b, byte(len(g.terms)))
	for _, term := range g.terms {
		b = appendText(appendText(b, term.Name), term.Value)
	}
	b = append(b, byte(len(g.opening)))
	for _, input := range g.opening {
		b = wire.AppendUint16(b, input)
	}
	return b
}

func appendText(b []byte, text string) []byte {
	return append(wire.AppendUint16(b, uint16(len(text))), text...)
}

// parseGreeting accepts exactly what encode writes.
func parseGreeting(content []byte) (g greeting, ok bool) {
	r := reader{rest: content}
	marked := string(r.take(len(magic))) == magic
	g.version, g.kind, g.player, g.verdict = r.uint8(), r.uint8(), r.uint8(), verdict(r.uint8())
	g.guest, g.challenge = nonce(r.take(len(g.guest))), nonce(r.take(len(g.challenge)))
	g.sent, g.trip = r.uint32(), r.uint32()
	for count := r.uint8(); count > 0 && !r.short; count-- {
		g.terms = append(g.terms, spec.Setting{Name: r.text(), Value: r.text()})
	}
	for count := r.uint8(); count > 0 && !r.short; count-- {
		g.opening = append(g.opening, r.uint16())
	}
	known := (g.kind == kindHello || g.kind == kindAnswer) && (g.player == 1 || g.player == 2) && g.verdict <= waiting
	return g, marked && known && r.whole()
}

// trailPart is one datagram of a trail. All of its marks have as many chips.
type trailPart struct {
	player, index, count uint8
	marks                []mark
}

const trailHeaderSize = len(magic) + 6

// splitTrail puts a trail in as few parts as hold it, and never in none.
func splitTrail(player int, marks []mark) []trailPart {
	parts := []trailPart{{player: uint8(player)}}
	for _, m := range marks {
		if room := (maxContent - trailHeaderSize) / (4 + 4*len(m.chips)); len(parts[len(parts)-1].marks) >= room {
			parts = append(parts, trailPart{player: uint8(player), index: uint8(len(parts))})
		}
		last := &parts[len(parts)-1]
		last.marks = append(last.marks, m)
	}
	for i := range parts {
		parts[i].count = uint8(len(parts))
	}
	return parts
}

func (p *trailPart) encode() []byte {
	chips := 0
	if len(p.marks) > 0 {
		chips = len(p.marks[0].chips)
	}
	b := append([]byte(magic), rollback.WireVersion, kindTrail, p.player, p.index, p.count, byte(chips))
	for _, m := range p.marks {
		b = wire.AppendUint32(b, uint32(m.frame))
		for _, sum := range m.chips {
			b = wire.AppendUint32(b, sum)
		}
	}
	return b
}

func parseTrailPart(content []byte) (p trailPart, ok bool) {
	r := reader{rest: content}
	ok = string(r.take(len(magic))) == magic && r.uint8() == rollback.WireVersion && r.uint8() == kindTrail
	p.player, p.index, p.count = r.uint8(), r.uint8(), r.uint8()
	chips := r.uint8()
	for ok && len(r.rest) > 0 && !r.short {
		frame := r.uint32()
		ok = frame <= rollback.MaxFrames
		m := mark{frame: int(frame)}
		for range chips {
			m.chips = append(m.chips, r.uint32())
		}
		p.marks = append(p.marks, m)
	}
	return p, ok && r.whole() && p.index < p.count && (chips == 0 || len(p.marks) > 0)
}

// reader takes fields from a packet. Past the end it gives zeros, and notes that.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(size int) []byte {
	if size > len(r.rest) {
		r.rest, r.short = nil, true
		return make([]byte, size)
	}
	field := r.rest[:size]
	r.rest = r.rest[size:]
	return field
}

func (r *reader) uint8() uint8   { return r.take(1)[0] }
func (r *reader) uint16() uint16 { return wire.Uint16(r.take(2)) }
func (r *reader) uint32() uint32 { return wire.Uint32(r.take(4)) }
func (r *reader) text() string   { return string(r.take(int(r.uint16()))) }
func (r *reader) whole() bool    { return !r.short && len(r.rest) == 0 }

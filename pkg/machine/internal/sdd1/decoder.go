package sdd1

import "math/bits"

// The stream codes runs of likely bits. Each bit of the output has a context, made of
// earlier bits of its plane, which remembers the likely value and how sure that is.
// The surer it is, the longer the runs of the code that it draws on.

// The first four bits of a stream say how the planes are arranged, and which earlier bits make a context.
const (
	twoPlanes = iota
	eightPlanes
	fourPlanes
	packedPixels // as mode 7 has them
)

// contextBits picks earlier bits of the row above, and of this one.
var contextBits = [4]struct{ above, left uint16 }{{0x1C0, 1}, {0x180, 1}, {0x0C0, 1}, {0x180, 3}}

// confidence is a step of the ladder that a context climbs after each run.
type confidence struct{ code, afterLikely, afterUnlikely uint8 }

// ladder is fullsnes's three evolution tables. Steps 25 and up are a quick first climb.
var ladder = [33]confidence{
	{0, 25, 25}, {0, 2, 1}, {0, 3, 1}, {0, 4, 2}, {0, 5, 3}, {1, 6, 4}, {1, 7, 5}, {1, 8, 6}, {1, 9, 7},
	{2, 10, 8}, {2, 11, 9}, {2, 12, 10}, {2, 13, 11}, {3, 14, 12}, {3, 15, 13}, {3, 16, 14}, {3, 17, 15},
	{4, 18, 16}, {4, 19, 17}, {5, 20, 18}, {5, 21, 19}, {6, 22, 20}, {6, 23, 21}, {7, 24, 22}, {7, 24, 23},
	{0, 26, 1}, {1, 27, 2}, {2, 28, 4}, {3, 29, 8}, {4, 30, 12}, {5, 31, 16}, {6, 32, 18}, {7, 24, 22},
}

type decoder struct {
	address  uint32 `state:"address"`
	bitsUsed uint8  `state:"bits_used,max=7"`

	arrangement uint8 `state:"arrangement,max=3"`
	template    uint8 `state:"template,max=3"`

	// Each of the eight codes has a run under way, which all contexts share.
	runLeft      [8]uint8 `state:"run_left"`
	endsUnlikely [8]bool  `state:"run_ends_unlikely"`

	step   [32]uint8 `state:"step,max=32"`
	likely [32]uint8 `state:"likely,max=1"`

	history [8]uint16 `state:"history"`
	given   uint8     `state:"given"` // bytes, of which only the place in a tile matters
}

func (d *decoder) start(s *SDD1, address uint32) {
	header := s.compressed(address)
	*d = decoder{address: address, bitsUsed: 4, arrangement: header >> 6, template: header >> 4 & 3}
}

func (d *decoder) nextByte(s *SDD1) (value uint8) {
	const bytesPerPair = 16 // a pair of planes of one tile
	at := d.given
	d.given++
	if d.arrangement == packedPixels {
		for plane := range uint8(8) {
			value |= d.decodeBit(s, plane) << plane
		}
		return value
	}
	pairs := [...]uint8{twoPlanes: 1, eightPlanes: 4, fourPlanes: 2}[d.arrangement]
	plane := at / bytesPerPair % pairs * 2
	if at%2 == 0 {
		for range 8 {
			d.decodeBit(s, plane)
			d.decodeBit(s, plane+1)
		}
	}
	return uint8(d.history[plane+at%2])
}

func (d *decoder) decodeBit(s *SDD1, plane uint8) uint8 {
	history, picks := &d.history[plane%8], contextBits[d.template%4]
	context := (uint16(plane&1)<<4 | *history&picks.above>>5 | *history&picks.left) % 32
	step, bit := d.step[context], d.likely[context]
	rung := ladder[step]
	code := rung.code % 8
	if d.runLeft[code] == 0 {
		d.readRun(s, code)
	}
	switch d.runLeft[code]--; {
	case d.runLeft[code] > 0:
	case d.endsUnlikely[code]:
		if bit ^= 1; step < 2 {
			d.likely[context] = bit
		}
		d.step[context] = rung.afterUnlikely
	default:
		d.step[context] = rung.afterLikely
	}
	*history = *history<<1 | uint16(bit)
	return bit
}

// readRun reads a Golomb code: 0 for a run of full length, or 1 and how much shorter it is, lowest bit first.
func (d *decoder) readRun(s *SDD1, code uint8) {
	ahead := uint8((uint16(s.compressed(d.address))<<8 | uint16(s.compressed(d.address+1))) << d.bitsUsed >> 8)
	length, used := uint8(1)<<code, d.bitsUsed+1
	if d.endsUnlikely[code] = ahead&0x80 != 0; d.endsUnlikely[code] {
		length -= bits.Reverse8(ahead) >> 1 & (length - 1)
		used += code
	}
	d.runLeft[code], d.address, d.bitsUsed = length, d.address+uint32(used/8), used%8
}

package spc7110

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The ports that read the data ROM as it is, from $4810.
const (
	portData      = 0x0
	portBase      = 0x1 // three bytes
	portOffset    = 0x4 // two
	portStep      = 0x6 // two
	portMode      = 0x8
	portAddOffset = 0xA
)

// The bits of the mode.
const (
	useStep      = 0x01 // else a read moves on by 1
	useOffset    = 0x02
	signedStep   = 0x04
	signedOffset = 0x08
	stepOffset   = 0x10 // a read moves the offset on, not the base

	// When the offset is added to the base.
	addOffsetWhen = 0x60
	afterLowByte  = 0x20
	afterHighByte = 0x40
	afterItsPort  = 0x60

	modeBits    = 0x7F
	addressMask = 1<<23 - 1
)

type pointer struct {
	// fetched is read ahead, whenever the place that it comes from is set or moves.
	fetched uint8  `state:"fetched"`
	base    uint32 `state:"base,max=8388607"`
	offset  uint16 `state:"offset"`
	step    uint16 `state:"step"`
	mode    uint8  `state:"mode"`
}

func (p *pointer) widen(value uint16, signedBit uint8) uint32 {
	if p.mode&signedBit != 0 {
		return uint32(int16(value))
	}
	return uint32(value)
}

func (p *pointer) fetch(s *SPC7110) {
	address := p.base
	if p.mode&useOffset != 0 {
		address += p.widen(p.offset, signedOffset)
	}
	p.fetched = s.dataAt(address)
}

func (p *pointer) moveOn(s *SPC7110) {
	step := uint32(1)
	if p.mode&useStep != 0 {
		step = p.widen(p.step, signedStep)
	}
	if p.mode&stepOffset != 0 {
		p.offset += uint16(step)
	} else {
		p.base = (p.base + step) & addressMask
	}
	p.fetch(s)
}

func (p *pointer) addOffset(s *SPC7110, when uint8) {
	if p.mode&addOffsetWhen == when {
		p.base = (p.base + p.widen(p.offset, signedOffset)) & addressMask
		p.fetch(s)
	}
}

func (p *pointer) read(s *SPC7110, port int, open uint8) uint8 {
	switch port {
	case portData:
		defer p.moveOn(s)
		return p.fetched
	case portBase, portBase + 1, portBase + 2:
		return cart.ByteOf(p.base, port-portBase)
	case portOffset, portOffset + 1:
		return cart.ByteOf(p.offset, port-portOffset)
	case portStep, portStep + 1:
		return cart.ByteOf(p.step, port-portStep)
	case portMode:
		return p.mode
	case portAddOffset:
		p.addOffset(s, afterItsPort)
		return 0
	}
	return open
}

func (p *pointer) write(s *SPC7110, port int, value uint8) {
	switch port {
	case portBase, portBase + 1, portBase + 2:
		if p.base = cart.WithByte(p.base, port-portBase, value) & addressMask; port == portBase+2 {
			p.fetch(s)
		}
	case portOffset:
		p.offset = cart.WithByte(p.offset, 0, value)
		p.addOffset(s, afterLowByte)
	case portOffset + 1:
		if p.offset = cart.WithByte(p.offset, 1, value); p.mode&useOffset != 0 {
			p.fetch(s)
		}
		p.addOffset(s, afterHighByte)
	case portStep, portStep + 1:
		p.step = cart.WithByte(p.step, port-portStep, value)
	case portMode:
		p.mode = value & modeBits
		p.fetch(s)
	}
}

package ppu

import "github.com/snesbench/snesbench/pkg/clock"

const (
	ppu1Version = 1
	ppu2Version = 3

	// counterMask is the nine bits of OPHCT and OPVCT.
	counterMask = 0x1FF
)

// Read returns register $2100+reg at clock h. Each chip remembers the last byte
// that it put on the bus, and repeats it in the bits that it does not drive;
// openBus is the answer where neither chip responds.
func (p *PPU) Read(reg uint8, h int, openBus uint8) uint8 {
	s := &p.State
	switch reg {
	case regOAMDATA, regBGMODE, regMOSAIC, regBG2SC, regBG3SC, regBG4SC,
		regBG4VOFS, regVMAIN, regVMADDL, regVMDATAL, regVMDATAH, regM7SEL,
		regW34SEL, regWOBJSEL, regWH0, regWH2, regWH3, regWBGLOG:
		// PPU1 answers at these write-only addresses, with nothing new.
	case regMPYL, regMPYM, regMPYH:
		product := int32(s.matrix[0]) * int32(s.matrix[1]>>8)
		s.ppu1Bus = uint8(product >> (8 * (reg - regMPYL)))
	case regOAMDATAREAD:
		s.ppu1Bus = p.readOAM(h)
	case regVMDATALREAD, regVMDATAHREAD:
		s.ppu1Bus = s.readVRAM(reg - regVMDATALREAD)
	case regSTAT77:
		p.settleRangeOverSoFar(h)
		s.ppu1Bus = s.ppu1Bus&stat77OpenBus | ppu1Version |
			bitIf(s.rangeOver, stat77RangeOver) | bitIf(s.timeOver, stat77TimeOver)
	case regCGDATAREAD:
		s.ppu2Bus = p.readCGRAM(h)
		return s.ppu2Bus
	case regOPHCT:
		return s.readCounter(s.ophct, &s.ophctHigh)
	case regOPVCT:
		return s.readCounter(s.opvct, &s.opvctHigh)
	case regSTAT78:
		return p.readSTAT78()
	default:
		return openBus
	}
	return s.ppu1Bus
}

func (s *State) readCounter(counter uint16, high *bool) uint8 {
	if *high {
		s.ppu2Bus = s.ppu2Bus&^1 | uint8(counter>>8&1)
	} else {
		s.ppu2Bus = uint8(counter)
	}
	*high = !*high
	return s.ppu2Bus
}

func (p *PPU) readSTAT78() uint8 {
	s := &p.State
	s.ppu2Bus = s.ppu2Bus&stat78OpenBus | ppu2Version | bitIf(p.region == clock.PAL, stat78PAL) |
		bitIf(s.latched || s.latchPinLow, stat78Latched) | bitIf(s.field, stat78Field)
	s.ophctHigh, s.opvctHigh = false, false
	s.latched = s.latched && s.latchPinLow
	return s.ppu2Bus
}

// Latch copies the beam's position at clock h to OPHCT and OPVCT.
func (p *PPU) Latch(h int) {
	s := &p.State
	s.ophct, s.opvct, s.latched = uint16(dotAt(h, int(s.lineClocks)))&counterMask, s.line, true
}

// SetLatchPin follows bit 7 of $4201. While it is low, STAT78's latch flag stays set.
func (p *PPU) SetLatchPin(high bool) { p.State.latchPinLow = !high }

func bitIf(condition bool, bit uint8) uint8 {
	if condition {
		return bit
	}
	return 0
}

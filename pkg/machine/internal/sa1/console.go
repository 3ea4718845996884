package sa1

import (
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

var _ interface {
	cart.Chip
	cart.Reloader
	cart.Interrupter
	cart.BusObserver
	cart.RAMMapper
} = (*SA1)(nil)

// Claims is the registers, I-RAM, and all of the cartridge's RAM and ROM, which lie behind the chip.
func (s *SA1) Claims() []cart.Range {
	return slices.Concat(
		cart.InSystemBanks(portCCNT, 0x23FF),
		cart.InSystemBanks(0x3000, 0x3000+iramSize-1),
		cart.InSystemBanks(0x6000, 0xFFFF), // a block of BW-RAM, then ROM
		cart.WholeBanks(0x40, 0x4F),        // BW-RAM
		cart.WholeBanks(0xC0, 0xFF),        // ROM
	)
}

// Read is a read by the console. open is what the bus held before.
func (s *SA1) Read(address uint32, open uint8) (value uint8) {
	in, offset := s.decodeConsole(address)
	if in == inROM {
		s.lendToConsole(address, in, offset)
		if vector, ok := s.control.consoleVector(address); ok {
			return vector
		}
		return s.rom[offset]
	}
	switch {
	case in == inPorts && offset == portSFR:
		value = s.control.sfr()
	case in == inBWRAM && s.dma.converting:
		value = s.readConverted(offset)
	default:
		value = s.peek(in, offset, open)
	}
	if s.provenIdle() {
		s.lendToConsole(address, in, offset)
	}
	return value
}

// Write is a write by the console.
func (s *SA1) Write(address uint32, value uint8) {
	in, offset := s.decodeConsole(address)
	if s.inSlice = false; in == inPorts {
		s.writeConsolePort(uint16(offset), value)
		s.irqDelay.Skip() // what the console itself asks for comes at once
	} else {
		s.store(in, offset, value, s.mapper.siwp)
	}
	if s.provenIdle() {
		s.lendToConsole(address, in, offset)
	} else {
		s.ramPages.Recall()
	}
}

// RAMOffset locates an address of the console's in BW-RAM.
func (s *SA1) RAMOffset(address uint32) (offset int, inRAM bool) {
	in, offset := s.decodeConsole(address)
	return offset, in == inBWRAM
}

// IRQ is the level of the interrupt line to the console, and how long it is
// sure to stay so with the chip left alone.
func (s *SA1) IRQ() (raised bool, steadyFor int32) {
	const quickestWrite = 2 * cycle // of an instruction that has been fetched
	return s.irqDelay.Line(s.requesting(), s.control.sie != 0 && s.idleLoop.phase != traced, s.CPU.Now+quickestWrite)
}

func (s *SA1) requesting() bool { return s.control.consoleFlags&s.control.sie != 0 }

// request sets a flag of SFR.
func (s *SA1) request(flag uint8) {
	if !s.requesting() && flag&s.control.sie != 0 {
		s.irqDelay.Start(s.CPU.Now)
		if s.runningAhead {
			s.end = min(s.end, s.CPU.Now)
			s.setHorizon()
		}
	}
	s.control.consoleFlags |= flag
}

// ObserveBus notes which memory the console keeps busy, because the chip's processor has to wait for that one.
func (s *SA1) ObserveBus(address uint32) {
	if in, _ := s.decodeConsole(address); in != s.contended {
		s.contended = in
		s.CPU.SetJumpWait(s.cost(inROM))
		s.ownPages.Recall(&s.CPU)
		s.CPU.InvalidateIdleLoop()
	}
}

package sa1

import "encoding/binary"

// Read is a read by the console. open is what the bus held before.
func (s *SA1) Read(address uint32, open uint8) (value uint8, isROM bool) {
	in, offset := s.decodeConsole(address)
	if in == inROM {
		if vector, ok := s.control.consoleVector(address); ok {
			return vector, true
		}
		return s.rom[offset], true
	}
	s.irqDelay.Skip()
	switch {
	case in == inPorts && offset == portSFR:
		return s.control.sfr(), false
	case in == inBWRAM && s.dma.converting:
		return s.readConverted(offset), false
	}
	return s.peek(in, offset, open), false
}

// Plain is the memory that the console may use directly for the page of
// address, if any. A lasting page is good while ROMBanks stays the same, and
// any other while the chip is Dormant.
func (s *SA1) Plain(address uint32) (read, write Page, lasting bool) {
	in, offset := s.decodeConsole(address)
	switch {
	case in == inROM && address/pageSize != vectorPage:
		return s.page(in, offset), nil, true
	case !s.Dormant() || s.dma.converting || in == inROM && s.control.scnt&(scntNMIVector|scntIRQVector) != 0:
		return nil, nil, false
	case !s.rest.uses[in]:
		write = s.writablePage(in, offset, s.mapper.siwp)
	}
	return s.page(in, offset), write, false
}

// Aloof reports whether the chip and the console's access to address cannot
// affect each other, so that the chip need not be caught up first.
func (s *SA1) Aloof(address uint32, write bool) bool {
	if address/pageSize == vectorPage {
		return !write && uint16(address) < vectorNMI
	}
	if !s.Dormant() {
		return false
	}
	in, offset := s.decodeConsole(address)
	if write {
		return in != inPorts && !s.rest.notices(in, offset)
	}
	return in != inBWRAM || !s.dma.converting || !s.dma.startsTile(offset)
}

// Watch picks the byte at address, and the next, for Glimpse. It reports
// whether the console's reads of them have no effect.
func (s *SA1) Watch(address uint32) bool {
	in, offset := s.decodeConsole(address)
	if memory := s.page(in, offset); memory != nil && offset%pageSize < pageSize-1 {
		s.watched = (*[2]byte)(memory[offset%pageSize:])
		return in == inIRAM || in == inBWRAM && !s.dma.converting
	}
	s.watched = nil
	return in == inPorts && offset == portSFR
}

// Glimpse runs part of the next Run, and gives the watched bytes at that time.
// quiet is false if a read of them could have an effect after all.
func (s *SA1) Glimpse(at int32) (word uint16, quiet bool) {
	if s.CPU.Now < at {
		s.runTo(at)
	}
	quiet = !s.irqDelay.Pending() && !s.dma.converting
	if s.watched == nil {
		return uint16(s.control.sfr()) * 0x0101, quiet // the second byte is open bus
	}
	return binary.LittleEndian.Uint16(s.watched[:]), quiet
}

// Write is a write by the console.
func (s *SA1) Write(address uint32, value uint8) {
	if in, offset := s.decodeConsole(address); in == inPorts {
		s.writeConsolePort(uint16(offset), value)
	} else {
		s.store(in, offset, value, s.mapper.siwp)
	}
	s.irqDelay.Skip()
}

// Line is the level of the interrupt line to the console, and how long it is
// sure to stay so with the chip left alone.
func (s *SA1) Line() (irq bool, steadyFor int32) {
	return s.irqDelay.Line(s.requesting(), s.control.sie != 0 && s.rest.phase != dormant)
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

// ROMBanks is the mapper's registers.
func (s *SA1) ROMBanks() [4]uint8 { return s.mapper.romBanks }

// Contend says that the console's processor is running from address.
func (s *SA1) Contend(address uint32) {
	if in, _ := s.decodeConsole(address); in != s.contended {
		s.contended = in
		s.loans.Recall(&s.CPU)
		s.CPU.InvalidateIdleLoop()
	}
}

// Contended reports whether Contend(address) would change nothing.
func (s *SA1) Contended(address uint32) bool {
	in, _ := s.decodeConsole(address)
	return in == s.contended
}

package sa1

// Read is a read by the console. open is what the bus held before.
//
// If plain is not nil, the console may go on reading that page directly: ROM
// while ROMBanks stays the same, and RAM until its next write to the chip.
func (s *SA1) Read(address uint32, open uint8) (value uint8, plain Page, isRAM bool) {
	in, offset := s.decodeConsole(address)
	if address/pageSize == vectorPage {
		if value, ok := s.control.consoleVector(address); ok {
			return value, nil, false
		}
		return s.rom[offset], nil, false
	}
	if in == inROM {
		return s.rom[offset], s.page(in, offset), false
	}
	s.irqDelay.Skip()
	switch {
	case in == inPorts && offset == portSFR:
		return s.control.sfr(), nil, false
	case in == inBWRAM && s.dma.converting:
		return s.readConverted(offset), nil, false
	case !s.dma.converting && s.idle():
		plain = s.page(in, offset)
	}
	return s.peek(in, offset, open), plain, true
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
	return s.irqDelay.Line(s.requesting(), s.control.sie != 0 && !s.idle())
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
		s.CPU.Disturb()
	}
}

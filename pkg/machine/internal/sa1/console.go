package sa1

// Read is a read by the console. open is what the bus held before.
func (s *SA1) Read(address uint32, open uint8) uint8 {
	switch in, offset := s.decodeConsole(address); {
	case in == inPorts && offset == portSFR:
		return s.control.sfr()
	case in == inBWRAM && s.dma.converting:
		return s.readConverted(offset)
	default:
		if vector, ok := s.control.consoleVector(address); ok {
			return vector
		}
		return s.peek(in, offset, open)
	}
}

// Write is a write by the console.
func (s *SA1) Write(address uint32, value uint8) {
	if in, offset := s.decodeConsole(address); in == inPorts {
		s.writeConsolePort(uint16(offset), value)
	} else {
		s.store(in, offset, value, s.mapper.siwp)
	}
}

// IRQ is the level of the chip's interrupt line to the console.
func (s *SA1) IRQ() bool { return s.control.consoleFlags&s.control.sie != 0 }

// MayInterrupt reports whether IRQ can rise without the console's doing anything.
func (s *SA1) MayInterrupt() bool { return s.control.sie != 0 && !s.IRQ() && !s.Idle() }

// ROMBanks is the mapper's registers. ConsolePage's ROM is good while they stay the same.
func (s *SA1) ROMBanks() [4]uint8 { return s.mapper.romBanks }

// ConsolePage is the memory that the console may read directly at address, or
// nil. If it is RAM, that holds only until the console's next write to the chip.
func (s *SA1) ConsolePage(address uint32) (page Page, isRAM bool) {
	in, offset := s.decodeConsole(address)
	if address/pageSize == vectorPage || in != inROM && !s.Idle() {
		return nil, false
	}
	return s.page(in, offset), in != inROM
}

// Contend says that the console's processor is running from address.
func (s *SA1) Contend(address uint32) {
	if in, _ := s.decodeConsole(address); in != s.contended {
		s.contended = in
		s.loans.Recall(&s.CPU)
		s.CPU.Disturb()
	}
}

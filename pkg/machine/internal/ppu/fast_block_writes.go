package ppu

// Block writes. During a blank, a DMA may deliver all its bytes at once. This is
// exact because the PPU then reads none of its memories and finds no sprites, so
// nothing can tell when a byte arrived. The caller keeps a block inside the blank.

// WriteVRAMBlock writes data, of even length, alternately to $2118 and $2119.
// It does nothing and returns false outside forced and vertical blank.
func (p *PPU) WriteVRAMBlock(data []byte) bool {
	s := &p.State
	if s.rendering() {
		return false
	}
	if s.stepsOn(1) && s.vramRemap() == 0 && vramSteps[s.vmain&vmainStep] == 1 {
		for len(data) >= 2 {
			n := copy(s.vram[s.vmadd<<1:], data[:len(data)&^1])
			s.vmadd += uint16(n / 2)
			data = data[n:]
		}
		p.renderer.vramChanged()
	}
	for i, v := range data {
		p.writeVRAM(uint8(i&1), v)
	}
	return true
}

// WriteBlock writes each byte of data to one of $2104, $2118, $2119 and $2122.
// It does nothing and returns false for any other register, and outside forced
// and vertical blank.
func (p *PPU) WriteBlock(reg uint8, data []byte) bool {
	if p.State.rendering() {
		return false
	}
	switch reg {
	case regOAMDATA:
		return p.writeOAMBlock(data)
	case regVMDATAL, regVMDATAH:
		for _, v := range data {
			p.writeVRAM(reg-regVMDATAL, v)
		}
	case regCGDATA:
		for _, v := range data {
			p.writeCGRAM(v, 0)
		}
	default:
		return false
	}
	return true
}

func (p *PPU) writeOAMBlock(data []byte) bool {
	s := &p.State
	if s.scanFlipped != [2]uint64{} {
		return false // the blank began in this line, whose sprites are still to be counted
	}
	p.settleSpriteFlags(0)
	p.sprites.invalidate()
	if s.oamAddress&1 == 0 && s.oamAddress < oamHighTable && len(data) >= 2 {
		n := copy(s.oam[s.oamAddress:oamHighTable], data[:len(data)&^1])
		s.oamAddress += uint16(n)
		s.oamLatch = data[n-2]
		data = data[n:]
	}
	for _, v := range data {
		s.storeOAM(v)
	}
	return true
}

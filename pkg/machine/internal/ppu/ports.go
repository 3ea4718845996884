package ppu

// The ports to VRAM, OAM and CGRAM. While the PPU renders it drives their address
// lines itself, so an access lands elsewhere (OAM, CGRAM) or is lost (VRAM: a
// write does nothing and a read fetches zero, but the address still steps).

const oamAddressMask = 0x3FF

var vramSteps = [4]uint16{1, 32, 128, 128}

func (s *State) vramRemap() uint8 { return s.vmain & vmainRemap >> vmainRemapShift }

// vramAddress is VMADD after remapping, which rotates its low 8, 9 or 10 bits left by 3.
func (s *State) vramAddress() uint16 {
	if s.vramRemap() == 0 {
		return s.vmadd
	}
	bits := 7 + s.vramRemap()
	mask := uint16(1)<<bits - 1
	return s.vmadd&^mask | s.vmadd<<3&mask | s.vmadd&mask>>(bits-3)
}

// stepsOn reports whether an access to the low (0) or high (1) byte moves VMADD on.
func (s *State) stepsOn(half uint8) bool { return s.vmain/vmainStepOnHigh == half }

func (s *State) prefetchVRAM() {
	s.vramLatch = 0
	if !s.rendering() {
		s.vramLatch = s.word(s.vramAddress())
	}
}

func (s *State) readVRAM(half uint8) uint8 {
	v := uint8(s.vramLatch >> (8 * half))
	if s.stepsOn(half) {
		s.prefetchVRAM()
		s.vmadd += vramSteps[s.vmain&vmainStep]
	}
	return v
}

// writeVRAM never has to wait for the renderer: it succeeds only during a blank,
// and the renderer has read nothing since that began.
func (p *PPU) writeVRAM(half, v uint8) {
	s := &p.State
	if !s.rendering() {
		s.vram[s.vramAddress()<<1|uint16(half)] = v
		p.renderer.vramChanged()
	}
	if s.stepsOn(half) {
		s.vmadd += vramSteps[s.vmain&vmainStep]
	}
}

func (s *State) reloadOAMAddress() { s.oamAddress = s.oamadd << 1 & oamAddressMask }

// nextOAMByte is the index of the byte that the port addresses, which then moves on.
func (s *State) nextOAMByte() int {
	at := int(s.oamAddress)
	s.oamAddress = (s.oamAddress + 1) & oamAddressMask
	if at >= oamHighTable {
		return oamHighTable + at%(oamSize-oamHighTable)
	}
	return at
}

func (p *PPU) readOAM(h int) uint8 {
	s := &p.State
	p.beforeSpriteChange(h) // the address chooses the first sprite
	if s.rendering() {
		v := s.oam[oamEntrySize*p.spriteInUse(h)]
		s.nextOAMByte()
		return v
	}
	return s.oam[s.nextOAMByte()]
}

// writeOAM during rendering lands in the high table, on the byte of the sprite
// that the PPU is looking at. Uniracers relies on it.
func (p *PPU) writeOAM(v uint8, h int) {
	s := &p.State
	p.beforeSpriteChange(h)
	if s.rendering() {
		s.oam[oamHighTable+p.spriteInUse(h)/spritesPerHighByte] = v
		if s.nextOAMByte()&1 == 0 {
			s.oamLatch = v
		}
	} else {
		s.storeOAM(v)
	}
	p.sprites.invalidate()
}

// storeOAM commits the low table a word at a time, and the high table at once.
func (s *State) storeOAM(v uint8) {
	at := s.nextOAMByte()
	if at&1 == 0 {
		s.oamLatch = v
	}
	if at >= oamHighTable {
		s.oam[at] = v
	} else if at&1 != 0 {
		s.oam[at-1], s.oam[at] = s.oamLatch, v
	}
}

// cgramIndex is the colour that an access at clock h reaches.
func (p *PPU) cgramIndex(h int) uint8 {
	s := &p.State
	if h < cgramBusyFrom || h >= cgramBusyUntil || s.line == 0 || !s.rendering() {
		return s.cgadd
	}
	return p.colourInUse(eventsBefore(h, firstPixel, dotClocks, width) - 1)
}

func (p *PPU) readCGRAM(h int) uint8 {
	s := &p.State
	colour := s.colour(p.cgramIndex(h))
	s.cgramHigh = !s.cgramHigh
	if s.cgramHigh {
		return uint8(colour)
	}
	s.cgadd++
	return s.ppu2Bus&cgdataOpenBus | uint8(colour>>8)
}

func (p *PPU) writeCGRAM(v uint8, h int) {
	s := &p.State
	s.cgramHigh = !s.cgramHigh
	if s.cgramHigh {
		s.cgramLatch = v
		return
	}
	index := p.cgramIndex(h)
	s.cgram[2*int(index)], s.cgram[2*int(index)+1] = s.cgramLatch, v&(colourMask>>8)
	s.cgadd++
	if p.drawing {
		p.colourChanged(index, h)
	}
}

package ppu

// Dot is the horizontal counter at clock h.
func (p *PPU) Dot(h int) int { return dotAt(h, int(p.State.lineClocks)) }

// Destination is the count bytes of a memory that a write to register $2100+reg
// at clock h is about to reach, or would if it were not lost. It changes no state.
func (p *PPU) Destination(reg uint8, h int) (memory string, offset, count int, lost bool) {
	switch s := &p.State; reg {
	case regVMDATAL, regVMDATAH:
		return "vram", int(s.vramAddress()<<1 | uint16(reg-regVMDATAL)), 1, s.rendering()
	case regCGDATA:
		if s.cgramHigh {
			return "cgram", 2 * int(p.cgramIndex(h)), 2, false
		}
	case regOAMDATA:
		switch at := int(s.oamAddress); {
		case s.rendering():
			return "oam", oamHighTable + p.spriteInUse(h)/spritesPerHighByte, 1, false
		case at >= oamHighTable:
			return "oam", oamHighTable + at%(oamSize-oamHighTable), 1, false
		case at&1 != 0:
			return "oam", at - 1, 2, false
		}
	}
	return "", 0, 0, false
}

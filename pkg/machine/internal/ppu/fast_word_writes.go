package ppu

// WriteTwice is two writes to a register, at clock h and a DMA cycle later.
//
// A scroll or a matrix takes the whole word at once if no pixel of the line is left to
// draw. That is exact because nothing else reads them, and the second write replaces all of the first.
func (p *PPU) WriteTwice(reg, low, high uint8, h int) {
	const dmaCycle = 8
	s, word := &p.State, uint16(high)<<8|uint16(low)
	if p.drawing && h > lastPixel {
		p.renderer.drawPixels(h)
	}
	switch {
	case p.drawing && h <= lastPixel || reg < regBG1HOFS || reg > regBG4VOFS && (reg < regM7A || reg > regM7D):
		p.Write(reg, low, h)
		p.Write(reg, high, h+dmaCycle)
	case reg >= regM7A:
		s.matrix[(reg-regM7A)&3], s.m7Latch = int16(word), high
	default:
		index := reg - regBG1HOFS
		if index < 2 {
			s.m7ofs[index], s.m7Latch = signExtend13(int16(word)), high
		}
		if s.scrollLatch = high; index&1 == 0 {
			s.hofs[index/2&3], s.hofsLatch = word&scrollMask, high
		} else {
			s.vofs[index/2&3] = word & scrollMask
		}
	}
}

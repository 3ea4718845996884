package ppu

// Drawing on change. The renderer is brought up to the beam only before a write
// that changes something that it reads, so it draws most lines in one go. This is
// exact because any other write cannot alter a pixel, so it does not matter on
// which side of it the pixel is drawn. To the model, each setter here is a plain
// assignment at clock h. The fetch of sprites reads none of these registers, so it can wait.

func (p *PPU) setByte(register *uint8, v uint8, h int) {
	if p.drawing && *register != v {
		p.renderer.drawPixels(h)
	}
	*register = v
}

func (p *PPU) setWord(register *uint16, v uint16, h int) {
	if p.drawing && *register != v {
		p.renderer.drawPixels(h)
	}
	*register = v
}

// setMode7 leaves the renderer alone in the other modes, where games use the
// matrix as a multiplier.
func (p *PPU) setMode7(register *int16, v int16, h int) {
	if p.drawing && p.State.mode() == 7 && *register != v {
		p.renderer.drawPixels(h)
	}
	*register = v
}

// colourChanged follows a write to CGRAM. The renderer has its own copy of the
// palette, so it still draws the past in the old colour.
func (p *PPU) colourChanged(index uint8, h int) {
	if p.State.rendering() {
		p.renderer.drawPixels(h)
	}
	p.renderer.palette.Set(index, p.State.colour(index))
}

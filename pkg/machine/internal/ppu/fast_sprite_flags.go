package ppu

// Lazy sprite flags. The PPU does not scan each line as it passes. Lines pile up
// uncounted until OAM or a register that the scan reads is about to change, STAT77
// is read, or the frame ends, and are then counted together. This is exact because
// they all saw what is there now, and because within a frame Range Over and Time
// Over are only ever set.

// beforeSpriteChange must precede a change, at clock h, to anything that the
// scan or the fetch of sprites reads.
func (p *PPU) beforeSpriteChange(h int) {
	p.draw(h)
	p.settleSpriteFlags(h)
}

// settleSpriteFlags counts every line whose sprite fetch began before clock h.
func (p *PPU) settleSpriteFlags(h int) {
	s := &p.State
	line, next := int(s.line), int(s.settledLines)
	if next < line {
		if end := min(line, s.vblankLine()); next < end && !s.forcedBlank() {
			p.countLines(next, end)
		}
		s.settledLines = s.line
	}
	if h > spriteFetch && next <= line {
		if slots := s.liveSlots(); line < s.vblankLine() && slots != (spriteSet{}) {
			p.countLine(line, slots)
		}
		s.settledLines = s.line + 1
	}
}

func (p *PPU) countLines(from, to int) {
	s := &p.State
	p.sprites.refresh(s)
	for line := from; line < to; line++ {
		// Every sprite has a sliver, so 32 slivers or fewer can set neither flag.
		slivers := p.sprites.slivers[uint8(line)]
		switch {
		case p.reference:
			p.countLine(line, allSlots)
		case slivers <= maxLineSprites:
		case p.sprites.lines[uint8(line)].count() <= maxLineSprites:
			s.timeOver = s.timeOver || slivers > maxLineSlivers
		case !s.rangeOver || !s.timeOver:
			p.countLine(line, allSlots)
		}
	}
}

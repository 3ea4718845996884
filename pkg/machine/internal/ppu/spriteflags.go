package ppu

// Lazy sprite flags. Range Over and Time Over only ever get set during a frame,
// and whether a line sets them depends on a few registers and OAM. So lines pile
// up uncounted until one of those is about to change, STAT77 is read, or the
// frame ends, and are then counted together: they all saw what is there now.

var allSlots = spriteSet{^uint64(0), ^uint64(0)}

// beforeSpriteChange must precede a change, at clock h, to anything that the
// scan or the fetch of sprites reads.
func (p *PPU) beforeSpriteChange(h int) {
	p.draw(h)
	p.settleSpriteFlags(h)
}

// flipScan records that forced blank is switched at clock h.
func (s *State) flipScan(h int) {
	if int(s.line) < s.vblankLine() {
		slots := uint(eventsBefore(h, 0, slotClocks, spriteCount))
		s.scanFlipped[0] ^= 1<<slots - 1
		s.scanFlipped[1] ^= 1<<(max(slots, 64)-64) - 1
	}
}

// liveSlots is the part of this line's scan that forced blank does not cover.
func (s *State) liveSlots() spriteSet {
	if s.forcedBlank() {
		return spriteSet{s.scanFlipped[0], s.scanFlipped[1]}
	}
	return spriteSet{^s.scanFlipped[0], ^s.scanFlipped[1]}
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

func (p *PPU) countLine(line int, slots spriteSet) {
	s := &p.State
	var scan lineScan
	p.sprites.scan(s, line, slots, &scan)
	slivers := 0
	for _, n := range scan.found[:scan.count] {
		slivers += p.sprites.sliverCount(n)
	}
	s.rangeOver = s.rangeOver || scan.overSlot < spriteCount
	s.timeOver = s.timeOver || slivers > maxLineSlivers
}

// settleRangeOverSoFar is for a read of STAT77, which sees Range Over as soon as
// the scan in progress meets the 33rd sprite.
func (p *PPU) settleRangeOverSoFar(h int) {
	s := &p.State
	p.settleSpriteFlags(h)
	if s.rangeOver || h > spriteFetch || int(s.line) >= s.vblankLine() {
		return
	}
	var scan lineScan
	p.sprites.scan(s, int(s.line), s.liveSlots(), &scan)
	s.rangeOver = scan.overSlot < eventsBefore(h, 0, slotClocks, spriteCount)
}

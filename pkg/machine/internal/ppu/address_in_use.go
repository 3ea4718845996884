package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// A program that touches OAM or CGRAM during rendering reaches the entry that the
// PPU is using. These functions work that out when it is asked for, from State
// alone and never from the renderer, so a silent frame gets the same answer.

// spriteInUse is the sprite that the PPU addresses at clock h.
func (p *PPU) spriteInUse(h int) int {
	s := &p.State
	line := int(s.line)
	if h <= spriteFetch {
		return (s.firstSprite(line) + min(h/slotClocks, spriteCount-1)) % spriteCount
	}
	var scan lineScan
	p.sprites.scan(s, line, s.liveSlots(), &scan)
	fetched := eventsBefore(h, spriteFetch, slotClocks, maxLineSlivers)
	for i := scan.count - 1; i > 0; i-- {
		if fetched -= p.sprites.sliverCount(scan.found[i]); fetched <= 0 {
			return int(scan.found[i])
		}
	}
	// A fetch ends on the first sprite found, and an empty one leaves the address alone.
	for scan.count == 0 && line > 0 {
		line--
		p.sprites.scan(s, line, allSlots, &scan)
	}
	return int(scan.found[0])
}

// colourInUse is the CGRAM index of the main screen's pixel x on this line.
func (p *PPU) colourInUse(x int) uint8 {
	s := &p.State
	shown := s.tm &^ (s.tmw & s.windowed(s.windowsAt(x)))
	var top uint16
	for bg := range obj {
		if shown>>bg&1 != 0 {
			top = max(top, s.backgroundPixel(bg, x))
		}
	}
	if shown>>obj&1 != 0 {
		top = max(top, p.spritePixel(x))
	}
	return uint8(top)
}

func (s *State) backgroundPixel(bg, x int) uint16 {
	if s.mosaicOn(bg) {
		x -= x % s.mosaicSize()
	}
	if s.mode() == 7 {
		if !s.inMode7(bg) {
			return 0
		}
		ray := s.mode7Ray()
		return mode7Pixel(bg, ray.At(&s.vram, x))
	}
	var t tilemap
	if !t.load(s, bg) {
		return 0
	}
	x += s.fineScroll(bg)
	mapX, mapY := t.columnOrigin(s, x/8)
	if s.wideTiles() {
		mapX, x = mapX+x&4*2, 2*x+int(bitIf(!s.mosaicOn(bg), 1))
	}
	return t.sliver(t.entry(s, mapX, mapY), mapX, mapY).Pixel(&s.vram, t.planes, x&7)
}

func (p *PPU) spritePixel(x int) (top uint16) {
	s := &p.State
	var room sliverList
	for _, sliver := range p.sprites.fetchOrder(s, int(s.line)-1, allSlots, &room) {
		if at := x + kernel.SpriteMargin - int(sliver.X); at >= 0 && at < 8 {
			if pixel := sliver.Pixel(&s.vram, kernel.SpritePlanes, at); pixel != 0 {
				top = pixel
			}
		}
	}
	return top
}

package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// The two screens. In modes 5 and 6 each shows its own half of a background's pixels.
const (
	mainScreen = iota
	subScreen
)

// background is one background's pixels on the current line, by column.
type background struct {
	pixels [2][8 + len(kernel.Span{})]uint16 // by screen
	fine   int                               // pixels of the first column that are off the screen
	split  bool                              // the subscreen's pixels are its own
	empty  bool                              // every pixel is transparent, whatever pixels holds

	strip      stripKey
	slivers    [2 * columns]kernel.Sliver
	attributes [2 * columns]uint8 // the top six bits of their entries, for direct colour
}

// Strips. The eight lines that cross a row of tiles need the same slivers but
// for the row within each, so the tilemap is read once for them all. A stripKey
// holds every register that went into the slivers, and any write to VRAM drops
// them. No decoded tile is kept, so a rollback has no cache to spoil.
type stripKey uint64

const noStrip = ^stripKey(0)

func (s *State) stripKey(bg, y int) stripKey {
	return stripKey(s.bgmode) | stripKey(s.bgsc[bg&3])<<8 | stripKey(s.bgnba[bg>>1&1])<<16 |
		stripKey(s.hofs[bg&3]>>3)<<24 | stripKey(y>>3)<<40
}

// fetchLine fetches a whole line during which no register changed. It can skip
// the backgrounds that are not shown, because it is too late to turn them on.
func (r *renderer) fetchLine() {
	s, needed := r.s, r.needed
	for bg := range r.backgrounds {
		b := &r.backgrounds[bg]
		planes := int(backgroundFormats[s.mode()][bg].planes)
		b.empty = planes == 0 || needed>>bg&1 == 0
		if b.empty {
			continue
		}
		row := 0
		if s.offsetPerTile() {
			b.strip = noStrip
			b.readTilemap(s, bg, 0, columns, 0)
		} else {
			y := s.backgroundLine(bg) + int(s.vofs[bg])
			row = y & 7
			if key := s.stripKey(bg, y); key != b.strip {
				b.strip = key
				b.readTilemap(s, bg, 0, columns, row)
			}
		}
		b.split = s.wideTiles()
		b.empty = !r.decode(b, planes, row, 0, (width+b.fine+7)/8)
	}
}

// fetchColumns fetches part of a line, for both screens and whether or not the
// background is shown, since it may yet be turned on.
func (r *renderer) fetchColumns(bg, from, to int) {
	s, b := r.s, &r.backgrounds[bg]
	b.empty = b.empty || from == 0
	main, sub := b.pixels[mainScreen][8*from:8*to], b.pixels[subScreen][8*from:8*to]
	planes := int(backgroundFormats[s.mode()][bg].planes)
	if planes == 0 {
		clear(main)
		clear(sub)
		return
	}
	b.strip, b.split, b.empty = noStrip, true, false
	b.readTilemap(s, bg, from, to, 0)
	r.decode(b, planes, 0, from, to)
	if !s.wideTiles() {
		copy(sub, main)
	}
}

// readTilemap makes the slivers of some columns, as they are so many rows above.
func (b *background) readTilemap(s *State, bg, from, to, rowsAbove int) {
	var t tilemap
	t.load(s, bg)
	if s.offsetPerTile() {
		for column := from; column < to; column++ {
			x, y := t.columnOrigin(s, column)
			for i := range 1 << t.wide {
				at, mapX := column<<t.wide+i, x<<t.wide+8*i
				entry := t.entry(s, mapX, y)
				b.slivers[at], b.attributes[at] = t.sliver(entry, mapX, y), uint8(entry>>entryPaletteShift)
			}
		}
		return
	}
	x, y := t.columnOrigin(s, from)
	from, to = from<<t.wide, to<<t.wide
	t.readRow(s, b.slivers[from:to], b.attributes[from:to], x<<t.wide, y-rowsAbove)
}

// decode turns slivers into pixels, and reports whether any is opaque.
func (r *renderer) decode(b *background, planes, row, from, to int) bool {
	main := b.pixels[mainScreen][8*from:]
	if !r.s.wideTiles() {
		return r.kernels.Decode(main, &r.s.vram, b.slivers[from:to], planes, row)
	}
	opaque := r.kernels.Decode(r.widePixels[:], &r.s.vram, b.slivers[2*from:2*to], planes, row)
	r.kernels.Unzip(b.pixels[subScreen][8*from:], main, r.widePixels[:16*(to-from)])
	return opaque
}

// span is the background as a screen sees it, scrolled.
func (b *background) span(screen int) *kernel.Span {
	if !b.split {
		screen = mainScreen
	}
	return (*kernel.Span)(b.pixels[screen&1][b.fine&7:])
}

// applyMosaic repeats the first pixel of each block, from x0 to x1.
func applyMosaic(dst, src *kernel.Span, size, x0, x1 int) {
	for x := x0 - x0%size; x < x1; x += size {
		block, pixel := dst[x:x+size], src[x]
		for i := range block {
			block[i] = pixel
		}
	}
}

package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// The two screens. In modes 5 and 6 each shows its own half of a background's pixels.
const (
	mainScreen = iota
	subScreen
)

// heldColumns is room for a screen of columns at any scroll.
const heldColumns = scrollMask/8 + columns

// background is one background's pixels on the current line, by column.
type background struct {
	pixels [2][8 + len(kernel.Span{})]uint16 // by screen
	fine   int                               // pixels of the first column that are off the screen
	split  bool                              // the subscreen's pixels are its own
	empty  bool                              // every pixel is transparent, whatever pixels holds

	// The tiles that the pixels come from. A column has two in modes 5 and 6.
	slivers    [2 * heldColumns]kernel.Sliver
	attributes [2 * heldColumns]uint8 // the top six bits of their entries, for direct colour
	origin     int                    // the column at the screen's left edge
	tileCache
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
	b.split, b.empty = true, false
	b.readColumns(s, bg, from, to)
	r.decode(b, planes, 0, from, to)
	if !s.wideTiles() {
		copy(sub, main)
	}
}

// readColumns reads the tilemap for some columns of the screen.
func (b *background) readColumns(s *State, bg, from, to int) {
	b.forgetTiles()
	b.origin = 0
	var t tilemap
	t.load(s, bg)
	for column := from; column < to; column++ {
		x, y := t.columnOrigin(s, column)
		b.readColumn(s, &t, column, x, y)
	}
}

func (b *background) readColumn(s *State, t *tilemap, column, x, y int) {
	for at := column << t.wide; at < (column+1)<<t.wide; at, x = at+1, x+8 {
		entry := t.entry(s, x, y)
		b.slivers[at], b.attributes[at] = t.sliver(entry, x, y), uint8(entry>>entryPaletteShift)
	}
}

// decode turns slivers into pixels, and reports whether any is opaque.
func (r *renderer) decode(b *background, planes, row, from, to int) bool {
	main := b.pixels[mainScreen][8*from:]
	if !r.s.wideTiles() {
		return r.kernels.Decode(main, &r.s.vram, b.slivers[b.origin:][from:to], planes, row)
	}
	opaque := r.kernels.Decode(r.widePixels[:], &r.s.vram, b.slivers[2*b.origin:][2*from:2*to], planes, row)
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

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
	strip
}

// fetchLine fetches a whole line during which no register changed. It can skip
// the backgrounds that are not shown, because it is too late to turn them on.
func (r *renderer) fetchLine() {
	s := r.s
	formats, wide, perTile := &backgroundFormats[s.mode()], s.wideTiles(), s.offsetPerTile()
	for bg := range r.backgrounds {
		b := &r.backgrounds[bg]
		if formats[bg].planes == 0 || r.needed>>bg&1 == 0 {
			b.empty = true
			continue
		}
		row := 0
		if perTile {
			b.reusePerTile(s, bg)
		} else {
			row = b.reuse(s, bg)
		}
		b.split = wide
		b.empty = !r.decode(b, int(formats[bg].planes), row, 0, (width+b.fine+7)/8)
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
	b.split, b.empty = true, false
	b.readColumns(s, bg, from, to)
	r.decode(b, planes, 0, from, to)
	if !s.wideTiles() {
		copy(sub, main)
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

package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// plane is 256 pixels a row, tightly packed, with room for a kernel to spill
// past the last row.
type plane [tallHeight*width + 1 + len(kernel.Span{}) - width]uint16

// fieldPicture is what one pass of the beam drew. An ordinary picture is handed
// out straight from main, with no copy.
type fieldPicture struct {
	main  plane
	sub   *plane // the left half of each pixel, on hi-res rows; allocated apart to keep main compact
	hires [tallHeight]bool
	rows  int
}

// screen holds the last picture: one field, or two when interlaced.
type screen struct {
	fields     [2]fieldPicture
	current    int
	interlaced bool
	woven      bool // the other field is the one drawn just before this
	height     int
	joined     []uint16 // where a hi-res or interlaced picture is put together
}

func (sc *screen) init() {
	sc.fields[0].sub, sc.fields[1].sub = new(plane), new(plane)
	sc.joined = make([]uint16, 2*width*2*tallHeight)
	sc.height = shortHeight
}

func (sc *screen) start(interlaced, odd bool) {
	next := int(bitIf(interlaced && odd, 1))
	if sc.fields[sc.current].rows > 0 {
		sc.woven = interlaced && sc.interlaced && next != sc.current
	}
	sc.current, sc.interlaced = next, interlaced
	sc.fields[next].rows = 0
	sc.fields[next].hires = [tallHeight]bool{}
}

// row is where to draw a row from pixel x on. sub is nil until some part of the
// row is in hi-res.
func (sc *screen) row(row, x int, hires bool) (main *kernel.Span, sub []uint16) {
	f := &sc.fields[sc.current&1]
	f.rows = row + 1
	main = (*kernel.Span)(f.main[row*width:])
	if !hires && !f.hires[row] {
		return main, nil
	}
	sub = f.sub[row*width:]
	if !f.hires[row] {
		f.hires[row] = true
		copy(sub, main[:x])
	}
	return main, sub
}

// finish ends a field after so many visible lines. Rows that the beam did not reach are black.
func (sc *screen) finish(lines int) {
	sc.height = shortHeight
	if lines > shortHeight {
		sc.height = tallHeight
	}
	f := &sc.fields[sc.current&1]
	f.rows = min(f.rows, max(lines, 0))
	clear(f.main[f.rows*width:])
	clear(f.hires[f.rows:])
}

func (sc *screen) picture() (pixels []uint16, w, h int) {
	current := &sc.fields[sc.current&1]
	fields := []*fieldPicture{current, current} // a field without a partner is doubled
	if sc.woven {
		fields[0], fields[1] = &sc.fields[0], &sc.fields[1]
	}
	w = width
	if fields[0].hires != [tallHeight]bool{} || fields[1].hires != [tallHeight]bool{} {
		w = 2 * width
	}
	if !sc.interlaced {
		if w == width {
			return current.main[:width*sc.height], width, sc.height
		}
		fields = fields[:1]
	}
	h = sc.height * len(fields)
	for y := range h {
		fields[y%len(fields)].copyRow(sc.joined[y*w:][:w], y/len(fields))
	}
	return sc.joined[:w*h], w, h
}

func (f *fieldPicture) copyRow(dst []uint16, row int) {
	main := f.main[row*width:][:width]
	if len(dst) == width {
		copy(dst, main)
		return
	}
	sub := main
	if f.hires[row] {
		sub = f.sub[row*width:][:width]
	}
	wide := (*[2 * width]uint16)(dst)
	for x := range width {
		wide[2*x], wide[2*x+1] = sub[x], main[x]
	}
}

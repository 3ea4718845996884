package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// renderer draws the picture, and never writes to State. It follows the
// hardware's three activities along a line: fetching backgrounds, composing
// pixels, and fetching the next line's sprites. It can advance by any number of
// clocks at once.
type renderer struct {
	s       *State
	sprites *spriteUnit
	kernels kernel.Set

	// How far the line has got.
	clock   int
	columns [4]int // by background
	x       int
	sliver  int
	slivers []kernel.PlacedSliver // to be fetched for the next line
	obsel   uint8                 // under which their addresses were worked out

	tilesValid  bool // VRAM is as it was when the backgrounds' tiles were cached
	palette     kernel.Palette
	windows     windowTable
	backgrounds [4]background
	mode7       [2]kernel.Span
	mosaic      [4]kernel.Span
	spriteRoom  sliverList
	spriteLines [2]spriteLine // by the parity of the line that shows them
	compositor
	screen screen
}

// spriteLine is the sprites of one line, already resolved among themselves.
type spriteLine struct {
	pixels kernel.SpriteLine
	used   bool
}

func (l *spriteLine) clear() {
	if l.used {
		*l = spriteLine{}
	}
}

func (r *renderer) startPicture() {
	s := r.s
	r.vramChanged()
	for i := range len(s.cgram) / 2 {
		r.palette.Set(uint8(i), s.colour(uint8(i)))
	}
	r.screen.start(s.setini&setiniInterlace != 0, s.field)
	r.startLine()
}

func (r *renderer) startLine() {
	r.clock, r.columns, r.x, r.sliver, r.slivers = 0, [4]int{}, 0, 0, nil
	r.afterHires = false
	r.spriteLines[(r.s.line+1)&1].clear()
}

// advance does everything that happens before clock h.
func (r *renderer) advance(h int) {
	if h <= r.clock {
		return
	}
	r.drawPixels(h)
	if h > spriteFetch {
		r.fetchSprites(h)
	}
	r.clock = h
}

// drawPixels is advance without the sprites of the next line.
func (r *renderer) drawPixels(h int) {
	if r.x < width {
		r.advancePixels(h)
	}
}

func (r *renderer) advancePixels(h int) {
	if line := r.s.line; line < 1 || line > tallHeight || h <= 0 {
		return
	}
	x := eventsBefore(h, firstPixel, dotClocks, width)
	r.needed = r.s.neededLayers()
	if r.x == 0 { // the first pixel fixes the fine scroll for the line
		for bg := range r.backgrounds {
			r.backgrounds[bg].fine = r.s.fineScroll(bg)
		}
	}
	r.dropStaleTiles()
	switch {
	case !r.s.rendering(): // VRAM is the program's; the columns are made up when the blank ends
	case r.columns == [4]int{} && x == width:
		r.fetchLine() // the same as below, faster
	default:
		for bg, from := range r.columns {
			if to := eventsBefore(h, int(mapFetchClock[r.s.mode()][bg]), columnClocks, columns); to > from {
				r.fetchColumns(bg, from, to)
				r.columns[bg] = to
			}
		}
	}
	if x > r.x {
		r.compose(r.x, x)
		r.x = x
	}
}

// fetchSprites draws the next line's slivers in their slots. HDMA can move the
// name tables meanwhile. Forced blank loses the slots that it covers, or all of
// them if it covers the first (HblankEmuTest).
func (r *renderer) fetchSprites(h int) {
	s := r.s
	if r.clock <= spriteFetch && s.rendering() {
		r.slivers = r.sprites.fetchOrder(s, int(s.line), s.liveSlots(), &r.spriteRoom)
	} else if r.obsel != s.obsel {
		moveNameTables(r.slivers[r.sliver:], r.obsel, s.obsel)
	}
	r.obsel = s.obsel
	end := eventsBefore(h, spriteFetch, slotClocks, len(r.slivers))
	if end > r.sliver && s.rendering() {
		next := &r.spriteLines[(s.line+1)&1]
		r.kernels.Overlay(&next.pixels, &s.vram, r.slivers[r.sliver:end])
		next.used = true
	}
	r.sliver = end
}

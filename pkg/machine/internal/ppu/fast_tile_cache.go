package ppu

import (
	"bytes"

	"github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"
)

// The tile cache. The eight lines that cross a row of tiles need the same slivers
// but for the row within each, so the tilemap is read once for them all, and only
// added to when a line scrolls sideways. This is exact because the key holds every
// other register that went into the slivers, and any write to VRAM drops them. No
// decoded tile is kept, so a rollback has no cache to spoil.

// tileCache says which row of tiles a background's slivers hold.
type tileCache struct {
	key      tileKey
	from, to int  // the columns that are held
	blank    bool // none of them has an opaque pixel
	recipes  entryRecipes

	// For offset-per-tile: the line that the slivers show, and each column's scroll.
	line    int
	offsets [columns]columnOffset
}

func (c *tileCache) forgetTiles() { c.key = noTiles }

// vramChanged must follow every write to VRAM.
func (r *renderer) vramChanged() { r.tilesValid = false }

func (r *renderer) dropStaleTiles() {
	if !r.tilesValid {
		for bg := range r.backgrounds {
			r.backgrounds[bg].forgetTiles()
		}
		r.tilesValid = true
	}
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
		} else if row = b.reuse(s, bg); b.blank {
			b.empty = true
			continue
		}
		b.split = wide
		b.empty = !r.decode(b, int(formats[bg].planes), row, 0, (width+b.fine+7)/8)
	}
}

type columnOffset struct{ x, y int16 }

type tileKey uint64

const noTiles = ^tileKey(0)

// layoutKey is the low 24 bits of a key.
func layoutKey(s *State, bg int) tileKey {
	return tileKey(s.bgmode) | tileKey(s.bgsc[bg&3])<<8 | tileKey(s.bgnba[bg>>1&1])<<16
}

// reuse makes the slivers hold a whole line, and returns the row to take from its tiles.
func (b *background) reuse(s *State, bg int) (row int) {
	y := s.backgroundLine(bg) + int(s.vofs[bg&3]&scrollMask)
	key := layoutKey(s, bg) | tileKey(y>>3)<<32
	left := int(s.hofs[bg&3] & scrollMask / 8)
	right := left + columns
	switch {
	case key != b.key || right < b.from || left > b.to:
		b.key, b.from, b.to, b.blank = key, left, right, true
		b.cacheColumns(s, bg, left, right, y&^7)
	case left < b.from:
		b.cacheColumns(s, bg, left, b.from, y&^7)
		b.from = left
	case right > b.to:
		b.cacheColumns(s, bg, b.to, right, y&^7)
		b.to = right
	}
	b.origin = left
	return y & 7
}

func (b *background) cacheColumns(s *State, bg, from, to, y int) {
	t := b.recipes.tilemap(s, bg)
	from, to = from<<t.wide, to<<t.wide
	b.recipes.readRow(s, b.slivers[from:to], b.attributes[from:to], 8*from, y)
	b.blank = b.blank && s.areBlank(b.slivers[from:to], t.planes)
}

// areBlank reports whether some slivers are all of empty tiles, as most of a status layer's are.
func (s *State) areBlank(slivers []kernel.Sliver, planes int) bool {
	var emptyTile [8 * 8]byte
	size, known := 8*planes, -1
	for _, sliver := range slivers {
		if tile := int(sliver.Address) &^ (size - 1); tile != known {
			if known = tile; !bytes.Equal(s.vram[tile:][:size], emptyTile[:size]) {
				return false
			}
		}
	}
	return true
}

// cachePerTile reads a whole line, and notes where each column came from.
func (b *background) cachePerTile(s *State, bg int) {
	b.origin = 0
	var t tilemap
	t.load(s, bg)
	b.line = t.line
	for column := range columns {
		x, y := t.columnOrigin(s, column)
		b.offsets[column] = columnOffset{int16(x), int16(y - t.line)}
		b.readColumn(s, &t, column, x, y)
	}
}

// reusePerTile is reuse for offset-per-tile, where each column crosses into a new
// row of tiles on a line of its own. Until then only its row within the tile moves.
func (b *background) reusePerTile(s *State, bg int) {
	key := layoutKey(s, bg) | tileKey(s.bgsc[bg3])<<24 | tileKey(s.hofs[bg&3]/4)<<32 |
		tileKey(s.vofs[bg&3])<<40 | tileKey(s.hofs[bg3]/8)<<50 | tileKey(s.vofs[bg3]/8)<<57
	if key != b.key {
		b.cachePerTile(s, bg)
		b.key = key
		return
	}
	var t tilemap
	t.load(s, bg)
	for column, offset := range &b.offsets {
		y := int(offset.y) + t.line
		switch moved := uint16(y ^ (int(offset.y) + b.line)); {
		case moved >= 8:
			b.readColumn(s, &t, column, int(offset.x), y)
		case t.wide == 0:
			b.slivers[column].Address ^= 2 * moved
		default:
			b.slivers[2*column].Address ^= 2 * moved
			b.slivers[2*column+1].Address ^= 2 * moved
		}
	}
	b.line = t.line
}

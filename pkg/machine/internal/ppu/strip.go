package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// Strips. The eight lines that cross a row of tiles need the same slivers but for
// the row within each, so the tilemap is read once for them all, and only added
// to when a line scrolls sideways. The key holds every other register that went
// into the slivers, and any write to VRAM drops them. No decoded tile is kept,
// so a rollback has no cache to spoil.
type strip struct {
	key        stripKey
	from, to   int // the columns that are held
	origin     int // the column at the screen's left edge
	slivers    [2 * stripColumns]kernel.Sliver
	attributes [2 * stripColumns]uint8 // the top six bits of their entries, for direct colour

	// For offset-per-tile: the line that the slivers show, and each column's scroll.
	line    int
	offsets [columns]columnOffset
}

type columnOffset struct{ x, y int16 }

const stripColumns = scrollMask/8 + columns

type stripKey uint64

const noStrip = ^stripKey(0)

// layoutKey is the low 24 bits of a key.
func layoutKey(s *State, bg int) stripKey {
	return stripKey(s.bgmode) | stripKey(s.bgsc[bg&3])<<8 | stripKey(s.bgnba[bg>>1&1])<<16
}

// reuse makes the strip hold a whole line, and returns the row to take from its tiles.
func (st *strip) reuse(s *State, bg int) (row int) {
	y := s.backgroundLine(bg) + int(s.vofs[bg&3]&scrollMask)
	key := layoutKey(s, bg) | stripKey(y>>3)<<32
	left := int(s.hofs[bg&3] & scrollMask / 8)
	right := left + columns
	switch {
	case key != st.key || right < st.from || left > st.to:
		st.key, st.from, st.to = key, left, right
		st.read(s, bg, left, right, y&^7)
	case left < st.from:
		st.read(s, bg, left, st.from, y&^7)
		st.from = left
	case right > st.to:
		st.read(s, bg, st.to, right, y&^7)
		st.to = right
	}
	st.origin = left
	return y & 7
}

func (st *strip) read(s *State, bg, from, to, y int) {
	var t tilemap
	t.load(s, bg)
	from, to = from<<t.wide, to<<t.wide
	t.readRow(s, st.slivers[from:to], st.attributes[from:to], 8*from, y)
}

// readColumns makes the slivers of some columns of the screen, for this line alone.
func (st *strip) readColumns(s *State, bg, from, to int) {
	st.key, st.origin = noStrip, 0
	var t tilemap
	t.load(s, bg)
	st.line = t.line
	for column := from; column < to; column++ {
		x, y := t.columnOrigin(s, column)
		st.offsets[column] = columnOffset{int16(x), int16(y - t.line)}
		st.readColumn(s, &t, column, x, y)
	}
}

func (st *strip) readColumn(s *State, t *tilemap, column, x, y int) {
	for at := column << t.wide; at < (column+1)<<t.wide; at, x = at+1, x+8 {
		entry := t.entry(s, x, y)
		st.slivers[at], st.attributes[at] = t.sliver(entry, x, y), uint8(entry>>entryPaletteShift)
	}
}

// reusePerTile is reuse for offset-per-tile, where each column crosses into a new
// row of tiles on a line of its own. Until then only its row within the tile moves.
func (st *strip) reusePerTile(s *State, bg int) {
	key := layoutKey(s, bg) | stripKey(s.bgsc[bg3])<<24 | stripKey(s.hofs[bg&3]/4)<<32 |
		stripKey(s.vofs[bg&3])<<40 | stripKey(s.hofs[bg3]/8)<<50 | stripKey(s.vofs[bg3]/8)<<57
	if key != st.key {
		st.readColumns(s, bg, 0, columns)
		st.key = key
		return
	}
	var t tilemap
	t.load(s, bg)
	for column, offset := range &st.offsets {
		y := int(offset.y) + t.line
		switch moved := uint16(y ^ (int(offset.y) + st.line)); {
		case moved >= 8:
			st.readColumn(s, &t, column, int(offset.x), y)
		case t.wide == 0:
			st.slivers[column].Address ^= 2 * moved
		default:
			st.slivers[2*column].Address ^= 2 * moved
			st.slivers[2*column+1].Address ^= 2 * moved
		}
	}
	st.line = t.line
}

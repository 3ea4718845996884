package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// The fields of a tilemap entry, and of an entry of offset-per-tile.
const (
	entryTile          = 0x03FF
	entryPaletteShift  = 10
	entryPriorityShift = 13
	entryFlipX         = 0x4000
	entryFlipY         = 0x8000

	offsetForBG1   = 0x2000
	offsetVertical = 0x8000 // mode 4 only
)

// A tilemap is made of one, two or four square screens.
const (
	screenTiles = 32
	screenWords = screenTiles * screenTiles
)

// mapShape locates the entries of a background's tilemap.
type mapShape struct {
	base           uint16 // word address
	right, below   uint16 // how far away the second 32x32 screen is, each way
	xShift, yShift uint8  // log2 of the size of a tile
}

func (s *State) mapShape(bg int) mapShape {
	sc := s.bgsc[bg&3]
	m := mapShape{base: uint16(sc&^(bgscWide|bgscTall)) << 8, xShift: 3, yShift: 3}
	if sc&bgscWide != 0 {
		m.right = screenWords
	}
	if sc&bgscTall != 0 {
		m.below = screenWords + m.right
	}
	if s.bgmode&(bgmodeLargeBG1<<bg) != 0 {
		m.xShift, m.yShift = 4, 4
	}
	if s.wideTiles() {
		m.xShift = 4
	}
	return m
}

// entry is the tilemap entry that covers a pixel of the background.
func (m *mapShape) entry(s *State, x, y int) uint16 {
	column, row := uint16(x>>(m.xShift&7)), uint16(y>>(m.yShift&7))
	return s.word(m.base + row%screenTiles*screenTiles + row/screenTiles&1*m.below + column%screenTiles + column/screenTiles&1*m.right)
}

const (
	bgnbaUnitBytes = 0x2000
	mode0Colours   = 32 // eight palettes of four
)

// tilemap is the registers of one background in modes 0-6, decoded for a line.
type tilemap struct {
	mapShape
	bg          int
	planes      int
	characters  uint16    // byte address
	tags        [2]uint16 // by priority
	paletteStep uint16
	line        int      // before scrolling
	wide        uint8    // 1 if a column of the screen is 16 of its pixels
	offsets     mapShape // BG3, in the offset-per-tile modes
}

// load reports false if the mode has no such background.
func (t *tilemap) load(s *State, bg int) bool {
	format := backgroundFormats[s.mode()][bg&3]
	if format.planes == 0 {
		return false
	}
	if s.mode() == 1 && bg == bg3 && s.bgmode&bgmodeBG3OnTop != 0 {
		format.depths[1] = bg3OnTopDepth
	}
	t.mapShape, t.bg, t.planes, t.line = s.mapShape(bg), bg, int(format.planes), s.backgroundLine(bg)
	t.characters = uint16(s.bgnba[bg>>1&1]>>(bg&1*4)) * bgnbaUnitBytes
	t.wide = bitIf(s.wideTiles(), 1)
	if s.offsetPerTile() {
		t.offsets = s.mapShape(bg3)
	}
	t.paletteStep = 1 << format.planes & 0xFF
	for priority, depth := range format.depths {
		t.tags[priority] = pixelTag(depth, uint16(sourceBG1+bg))
		if s.mode() == 0 {
			t.tags[priority] |= uint16(mode0Colours * bg) // each background has its own palettes
		}
	}
	return true
}

// backgroundLine is the line that a background shows, after mosaic and interlace.
func (s *State) backgroundLine(bg int) int {
	line, odd := int(s.line), s.field
	if s.mosaicOn(bg) {
		line, odd = line-(s.mosaicSize()-int(s.mosaicLeft)), false
	}
	if s.setini&setiniInterlace != 0 && s.wideTiles() {
		return 2*line + int(bitIf(odd, 1))
	}
	return line
}

func (s *State) offsetPerTile() bool { return s.mode() != 0 && s.mode()&1 == 0 }

// fineScroll is how many pixels of a background's first column are off the screen:
// the three bits of scroll that offset-per-tile keeps, which in mode 6 are half-pixels.
func (s *State) fineScroll(bg int) int {
	if s.mode() == 6 {
		return int(s.hofs[bg&3] & 3)
	}
	return int(s.hofs[bg&3] & 7)
}

// columnOrigin is the pixel of the background at which a column of the screen starts.
func (t *tilemap) columnOrigin(s *State, column int) (x, y int) {
	hofs, vofs := (s.hofs[t.bg&3]-uint16(s.fineScroll(t.bg)))<<t.wide, s.vofs[t.bg&3]
	if column > 0 && s.offsetPerTile() {
		horizontal, vertical := t.columnOffsets(s, column)
		if horizontal&(offsetForBG1<<t.bg) != 0 {
			hofs = horizontal & scrollMask &^ 7 // in mode 6, in half-pixels
		}
		if vertical&(offsetForBG1<<t.bg) != 0 {
			vofs = vertical
		}
	}
	return int(hofs) + 8*column<<t.wide, int(vofs&scrollMask) + t.line
}

// columnOffsets reads from BG3's tilemap the scroll values for a column after the first.
func (t *tilemap) columnOffsets(s *State, column int) (horizontal, vertical uint16) {
	m := &t.offsets
	x, y := (int(s.hofs[bg3]&^7)+8*(column-1))<<t.wide, int(s.vofs[bg3])
	first := m.entry(s, x, y)
	switch {
	case s.mode() != 4:
		return first, m.entry(s, x, y+8)
	case first&offsetVertical != 0:
		return 0, first
	}
	return first, 0
}

// sliver is the 8 pixels of the background at (x, y), which entry covers.
func (t *tilemap) sliver(entry uint16, x, y int) kernel.Sliver {
	tag := t.tags[entry>>entryPriorityShift&1] + entry>>entryPaletteShift&7*t.paletteStep
	tag |= entry / entryFlipX & 1 * kernel.Mirrored
	// Flipping a coordinate within a tile is inverting its bits.
	tileX := uint16(x) ^ -(entry / entryFlipX & 1)
	tileY := uint16(y) ^ -(entry / entryFlipY)
	tile := entry + tileX>>3&uint16(t.xShift-3) + tileY>>3&uint16(t.yShift-3)<<4
	return kernel.Sliver{Address: t.characters + tile&entryTile*uint16(8*t.planes) + tileY&7*2, Tag: tag}
}

package ppu

import "encoding/binary"

// State is everything in the two PPU chips that can affect the future.
// Registers keep the names and the bit layouts of the hardware references.
type State struct {
	vram  [0x10000]byte `state:"vram"`
	oam   [oamSize]byte `state:"oam"`
	cgram [512]byte     `state:"cgram"`

	line       uint16 `state:"line,max=312"`
	lineClocks uint16 `state:"line_clocks,max=1368"`
	field      bool   `state:"field"`

	inidisp uint8 `state:"inidisp"`
	obsel   uint8 `state:"obsel"`
	bgmode  uint8 `state:"bgmode"`
	setini  uint8 `state:"setini"`

	mosaic     uint8 `state:"mosaic"`
	mosaicLeft uint8 `state:"mosaic_left,max=17"` // lines left in this row of blocks, this one included

	bgsc        [4]uint8  `state:"bgsc"`
	bgnba       [2]uint8  `state:"bgnba"`
	hofs        [4]uint16 `state:"bghofs,max=1023"`
	vofs        [4]uint16 `state:"bgvofs,max=1023"`
	scrollLatch uint8     `state:"bgofs_latch"`
	hofsLatch   uint8     `state:"bghofs_latch"`

	m7sel   uint8    `state:"m7sel"`
	matrix  [4]int16 `state:"m7_matrix"` // A, B, C, D
	centre  [2]int16 `state:"m7_centre"` // X, Y: 13 bits, sign-extended
	m7ofs   [2]int16 `state:"m7_scroll"` // likewise
	m7Latch uint8    `state:"m7_latch"`

	wsel    [3]uint8 `state:"wsel"` // W12SEL, W34SEL, WOBJSEL
	wh      [4]uint8 `state:"wh"`
	wlog    [2]uint8 `state:"wlog"` // WBGLOG, WOBJLOG
	tm      uint8    `state:"tm"`
	ts      uint8    `state:"ts"`
	tmw     uint8    `state:"tmw"`
	tsw     uint8    `state:"tsw"`
	cgwsel  uint8    `state:"cgwsel"`
	cgadsub uint8    `state:"cgadsub"`
	coldata uint16   `state:"coldata,max=32767"`

	vmain     uint8  `state:"vmain"`
	vmadd     uint16 `state:"vmadd"`
	vramLatch uint16 `state:"vram_latch"`

	oamadd      uint16 `state:"oamadd,max=511"`       // the word address as written
	oamAddress  uint16 `state:"oam_address,max=1023"` // the byte address in use
	oamPriority bool   `state:"oam_priority"`
	oamLatch    uint8  `state:"oam_latch"`

	cgadd      uint8 `state:"cgadd"`
	cgramHigh  bool  `state:"cgram_high"`
	cgramLatch uint8 `state:"cgram_latch"`

	rangeOver bool `state:"range_over"`
	timeOver  bool `state:"time_over"`
	// settledLines is the first line whose sprites the two flags do not yet count.
	settledLines uint16 `state:"settled_lines,max=313"`
	// scanFlipped marks the slots of this line's sprite scan that passed while
	// forced blank was the opposite of what it is now.
	scanFlipped [2]uint64 `state:"scan_flipped"`

	ophct       uint16 `state:"ophct,max=511"`
	opvct       uint16 `state:"opvct,max=511"`
	ophctHigh   bool   `state:"ophct_high"`
	opvctHigh   bool   `state:"opvct_high"`
	latched     bool   `state:"latched"`
	latchPinLow bool   `state:"latch_pin_low"`

	ppu1Bus uint8 `state:"ppu1_bus"`
	ppu2Bus uint8 `state:"ppu2_bus"`
}

const (
	oamHighTable    = 512
	oamSize         = oamHighTable + 32
	vramAddressMask = 0x7FFF // of a word
	colourMask      = 0x7FFF
)

// Layers, numbered as the bits of TM, TS and CGADSUB and the nibbles of the
// window registers are.
const (
	bg1 = iota
	bg2
	bg3
	bg4
	obj
	colourWindow

	layerBits = 1<<colourWindow - 1
)

func (s *State) forcedBlank() bool { return s.inidisp&inidispBlank != 0 }
func (s *State) mode() uint8       { return s.bgmode & bgmodeMode }
func (s *State) mosaicSize() int   { return int(s.mosaic>>mosaicSizeShift) + 1 }

func (s *State) mosaicOn(bg int) bool { return s.mosaic>>bg&1 != 0 }

// wideTiles reports modes 5 and 6, whose backgrounds have 512 pixels a line.
func (s *State) wideTiles() bool { return s.mode() == 5 || s.mode() == 6 }

// hires reports whether the subscreen is shown between the main screen's pixels.
func (s *State) hires() bool { return s.wideTiles() || s.setini&setiniPseudoHires != 0 }

func (s *State) vblankLine() int {
	if s.setini&setiniOverscan != 0 {
		return tallHeight + 1
	}
	return shortHeight + 1
}

// rendering reports whether the PPU is using its memories itself.
func (s *State) rendering() bool { return !s.forcedBlank() && int(s.line) < s.vblankLine() }

// word reads VRAM at a word address.
func (s *State) word(address uint16) uint16 {
	at := 2 * int(address&vramAddressMask)
	return binary.LittleEndian.Uint16(s.vram[at : at+2])
}

func (s *State) colour(index uint8) uint16 {
	at := 2 * int(index)
	return (uint16(s.cgram[at]) | uint16(s.cgram[at+1])<<8) & colourMask
}

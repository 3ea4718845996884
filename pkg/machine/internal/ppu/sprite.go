package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

const (
	spriteCount    = 128
	maxLineSprites = 32
	maxLineSlivers = 34

	// The bytes of an entry in OAM's low table.
	oamX, oamY, oamTile, oamAttributes, oamEntrySize = 0, 1, 2, 3, 4
	// A byte of the high table has two bits for each of four sprites.
	spritesPerHighByte       = 4
	highNegativeX, highLarge = 0x01, 0x02

	attrNameTable     = 0x01
	attrPaletteShift  = 1
	attrPriorityShift = 4
	attrFlipX         = 0x40
	attrFlipY         = 0x80

	// A name table is 16 rows of 16 tiles, and a large sprite wraps round within it.
	tileRowBits, tileColumnBits = 0xF0, 0x0F
	spriteTileBytes             = 8 * kernel.SpritePlanes
	nameTableBytes              = 256 * spriteTileBytes

	firstSpriteColour = 128
	spritePaletteSize = 1 << kernel.SpritePlanes
	firstMathPalette  = 4
)

type spriteSize struct{ width, height uint8 }

// spriteSizes is the small and the large width and height for each choice in OBSEL.
var spriteSizes = [8][2]spriteSize{
	{{8, 8}, {16, 16}}, {{8, 8}, {32, 32}}, {{8, 8}, {64, 64}}, {{16, 16}, {32, 32}},
	{{16, 16}, {64, 64}}, {{32, 32}, {64, 64}}, {{16, 32}, {32, 64}}, {{16, 32}, {32, 32}},
}

// sprite is the place of an OAM entry on the screen.
type sprite struct {
	x     int16
	y     uint8
	width uint8
	// The columns of 8 pixels from firstSliver up to endSliver are fetched.
	firstSliver, endSliver uint8
	look                   spriteLook // worked out when the sprite is first drawn from this place
}

// spriteLook is what all the lines of a sprite have in common. A tag is never zero.
type spriteLook struct {
	tag, table       uint16
	left, stride     uint16 // of its slivers in a SpriteLine
	tile, rowFlip    uint8
	column, nextTile uint8 // of the first sliver in the name table, and the step to the next
}

// spriteSizes is the small and the large size now in force.
func (s *State) spriteSizes() [2]spriteSize {
	sizes := spriteSizes[s.obsel>>obselSizeShift]
	if s.setini&setiniObjInterlace != 0 && sizes[0].width == 16 {
		sizes[0].height = 16 // interlace makes the 16x32 sprites square
	}
	return sizes
}

func (s *State) spriteHighBits(n uint) uint8 {
	return s.oam[oamHighTable+n/spritesPerHighByte] >> (n % spritesPerHighByte * 2)
}

func (s *State) spriteX(n uint) int {
	return int(s.oam[oamEntrySize*n+oamX]) - int(s.spriteHighBits(n)&highNegativeX)*width
}

func (s *State) spriteY(n uint) uint8 { return s.oam[oamEntrySize*n+oamY] }

// spriteIsLarge is 1 for a large sprite and 0 for a small one.
func (s *State) spriteIsLarge(n uint) uint8 { return s.spriteHighBits(n) / highLarge & 1 }

// spriteSquash is 1 when interlace halves the lines that a sprite covers.
func (s *State) spriteSquash() uint8 { return s.setini / setiniObjInterlace & 1 }

// place sets a sprite's position, and returns how many slivers it has on a line.
func (sp *sprite) place(x int, y, spriteWidth uint8) int16 {
	first, end := 0, int(spriteWidth/8)
	if x != -width { // there, a sprite counts in full although none of it shows
		first, end = min(max(-x, 0)>>3, end), min((width-x+7)>>3, end)
	}
	sp.x, sp.y, sp.width, sp.firstSliver, sp.endSliver = int16(x), y, spriteWidth, uint8(first), uint8(end)
	sp.look.tag = 0
	return int16(end - first)
}

// firstSprite is where the scan of a line starts: the sprite that is on top.
func (s *State) firstSprite(line int) int {
	if !s.oamPriority {
		return 0
	}
	first := int(s.oamAddress / oamEntrySize)
	if s.oamAddress%oamEntrySize == oamAttributes { // anomie: at a record's last byte, the line is added
		first += line
	}
	return first % spriteCount
}

// spriteRow is the row of a sprite's picture that a line's scan selects.
func (s *State) spriteRow(sp *sprite, line int) uint8 {
	row := uint8(line) - sp.y
	if s.setini&setiniObjInterlace != 0 {
		row = row<<1 | bitIf(s.field, 1)
	}
	return row ^ sp.look.rowFlip
}

// nameTable is the byte address of the first or the second table of sprite tiles.
func nameTable(obsel uint8, second bool) uint16 {
	address := uint16(obsel&obselNameBase) * 2 * nameTableBytes
	if second {
		address += uint16(obsel&obselNameSelect>>obselNameSelectShift+1) * nameTableBytes
	}
	return address
}

// moveNameTables points slivers that were listed under one OBSEL at another's tiles.
func moveNameTables(slivers []kernel.PlacedSliver, from, to uint8) {
	for i := range slivers {
		address := &slivers[i].Address
		second := *address-nameTable(from, false) >= nameTableBytes
		*address = nameTable(to, second) + *address%nameTableBytes
	}
}

func (s *State) spriteLook(n uint8, sp *sprite) spriteLook {
	at := oamEntrySize * int(n%spriteCount)
	tile, attr := s.oam[at+oamTile], s.oam[at+oamAttributes]
	palette, source := attr>>attrPaletteShift&7, uint16(sourceOBJ)
	if palette >= firstMathPalette {
		source = sourceMathOBJ
	}
	look := spriteLook{
		tag:   pixelTag(spriteDepths[attr>>attrPriorityShift&3], source) | uint16(firstSpriteColour+palette*spritePaletteSize),
		table: nameTable(s.obsel, attr&attrNameTable != 0),
		left:  uint16(int(sp.x) + 8*int(sp.firstSliver) + kernel.SpriteMargin), stride: 8,
		tile: tile, column: tile + sp.firstSliver, nextTile: 1,
	}
	if sp.x == -width {
		look.left, look.stride = 0, 0 // fetched, but off the screen
	}
	if attr&attrFlipX != 0 {
		look.tag |= kernel.Mirrored
		look.column, look.nextTile = tile+sp.width/8-1-sp.firstSliver, tileColumnBits
	}
	if attr&attrFlipY != 0 {
		look.rowFlip = sp.width - 1 // a tall sprite flips as two squares
	}
	return look
}

// listSlivers fills list with a line of a sprite's visible columns, from left to right.
func (s *State) listSlivers(list []kernel.PlacedSliver, sp *sprite, line int) {
	look, row := &sp.look, s.spriteRow(sp, line)
	rowAddress := look.table + uint16((look.tile+row>>3<<4)&tileRowBits)*spriteTileBytes + uint16(row&7)*2
	column, x := look.column, look.left
	for i := range list {
		address := rowAddress + uint16(column&tileColumnBits)*spriteTileBytes
		list[i] = kernel.PlacedSliver{Sliver: kernel.Sliver{Address: address, Tag: look.tag}, X: uint32(x)}
		column, x = column+look.nextTile, x+look.stride
	}
}

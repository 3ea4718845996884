package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

const attributeCount = 1 << (16 - entryPaletteShift)

// entryRecipes turns tilemap entries into slivers by a table. That is exact because the table
// is tilemap.sliver of tile 0 for each attribute, and is made again when a register that goes into it differs.
type entryRecipes struct {
	layout  tileKey
	made    bool
	decoded tilemap
	// ofTile0 is by the half of a large tile, down and then across. Its addresses start from the first character.
	ofTile0 [2][2][attributeCount]kernel.Sliver
}

func (e *entryRecipes) tilemap(s *State, bg int) *tilemap {
	t, layout := &e.decoded, layoutKey(s, bg)
	if e.made && layout == e.layout {
		return t
	}
	t.load(s, bg)
	if !e.made || uint8(layout) != uint8(e.layout) { // only BGMODE goes into the table
		for down := range int(t.yShift - 2) {
			for across := range int(t.xShift - 2) {
				for attribute := range uint16(attributeCount) {
					sliver := t.sliver(attribute<<entryPaletteShift, 8*across, 8*down)
					e.ofTile0[down][across][attribute] = kernel.Sliver{Address: sliver.Address - t.characters, Tag: sliver.Tag}
				}
			}
		}
	}
	e.layout, e.made = layout, true
	return t
}

// readRow is entry and sliver for a run of columns from (x, y), at the top of a row of tiles.
func (e *entryRecipes) readRow(s *State, slivers []kernel.Sliver, attributes []uint8, x, y int) {
	t := &e.decoded
	halves := &e.ofTile0[y>>3&int(t.yShift-3)&1]
	row, wide := uint16(y>>(t.yShift&7)), uint(t.xShift-3)&1
	rowAddress := t.base + row%screenTiles*screenTiles + row/screenTiles&1*t.below
	for eighth := uint(x >> 3); len(slivers) > 0; {
		column := eighth >> wide
		entries := (*[2 * screenTiles]byte)(s.vram[2*((rowAddress+uint16(column/screenTiles&1)*t.right)&vramAddressMask&^(screenTiles-1)):])
		count := min(len(slivers), int(screenTiles<<wide-eighth%(screenTiles<<wide)))
		if wide == 0 {
			t.readEntries(slivers[:count], attributes, entries[2*(column%screenTiles):], &halves[0])
		} else {
			t.readWideEntries(slivers[:count], attributes, entries, eighth, halves)
		}
		slivers, attributes, eighth = slivers[count:], attributes[count:], eighth+uint(count)
	}
}

func (t *tilemap) readEntries(slivers []kernel.Sliver, attributes, entries []uint8, ofTile0 *[attributeCount]kernel.Sliver) {
	tileBytes, characters := uint16(8*t.planes), t.characters
	wrap := (entryTile+1)*tileBytes - 1
	attributes, entries = attributes[:len(slivers)], entries[:2*len(slivers)]
	for i := range slivers {
		entry := uint16(entries[2*i]) | uint16(entries[2*i+1])<<8
		attribute := entry >> entryPaletteShift
		sliver := ofTile0[attribute]
		sliver.Address = characters + (entry*tileBytes+sliver.Address)&wrap
		slivers[i], attributes[i] = sliver, uint8(attribute)
	}
}

func (t *tilemap) readWideEntries(slivers []kernel.Sliver, attributes []uint8, entries *[2 * screenTiles]byte, eighth uint, halves *[2][attributeCount]kernel.Sliver) {
	tileBytes, characters := uint16(8*t.planes), t.characters
	wrap := (entryTile+1)*tileBytes - 1
	attributes = attributes[:len(slivers)]
	for i := range slivers {
		at := eighth & (2*screenTiles - 2)
		entry := uint16(entries[at]) | uint16(entries[at+1])<<8
		attribute := entry >> entryPaletteShift
		sliver := halves[eighth&1][attribute]
		sliver.Address = characters + (entry*tileBytes+sliver.Address)&wrap
		slivers[i], attributes[i] = sliver, uint8(attribute)
		eighth++
	}
}

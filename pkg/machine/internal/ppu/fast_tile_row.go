package ppu

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"
)

const (
	attributeCount = 1 << (16 - entryPaletteShift)
	// directColourPlanes is the depth of the only tiles whose attributes are needed.
	directColourPlanes = 8
)

// entryRecipes turns tilemap entries into slivers by a table. That is exact because the table
// is tilemap.sliver of tile 0 for each attribute, and is made again when a register that goes into it differs.
type entryRecipes struct {
	layout          tileKey
	made            bool
	decoded         tilemap
	tileBytes, wrap uint16
	// ofTile0 is by the half of a large tile, down and then across. Its addresses start from the first character.
	ofTile0 [2][2][attributeCount]kernel.Sliver
}

func (e *entryRecipes) tilemap(s *State, bg int) *tilemap {
	t, layout := &e.decoded, layoutKey(s, bg)
	if e.made && layout == e.layout {
		return t
	}
	t.load(s, bg)
	e.tileBytes, e.wrap = uint16(8*t.planes), uint16((entryTile+1)*8*t.planes-1)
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
		second := uint16(eighth >> wide / screenTiles & 1)
		entries := (*screenRow)(s.vram[2*((rowAddress+second*t.right)&vramAddressMask&^(screenTiles-1)):])
		count := min(len(slivers), int(screenTiles<<wide-eighth%(screenTiles<<wide)))
		if wide == 0 {
			e.readEntries(slivers[:count], entries, 2*eighth, &halves[0])
		} else {
			e.readWideEntries(slivers[:count], entries, eighth, halves)
		}
		if t.planes == directColourPlanes {
			for i := range uint(count) {
				attributes[i] = uint8(entries.at(2*((eighth+i)>>wide)) >> entryPaletteShift)
			}
		}
		slivers, attributes, eighth = slivers[count:], attributes[count:], eighth+uint(count)
	}
}

// screenRow is a row of one screen of a tilemap.
type screenRow [2 * screenTiles]byte

func (r *screenRow) at(offset uint) uint16 {
	return binary.LittleEndian.Uint16(r[offset&(2*screenTiles-2):])
}

// These stay out of line, where their few variables fit in registers.

//go:noinline
func (e *entryRecipes) readEntries(slivers []kernel.Sliver, entries *screenRow, offset uint, ofTile0 *[attributeCount]kernel.Sliver) {
	for i := range slivers {
		slivers[i] = e.sliver(entries.at(offset+2*uint(i)), ofTile0)
	}
}

//go:noinline
func (e *entryRecipes) readWideEntries(slivers []kernel.Sliver, entries *screenRow, eighth uint, halves *[2][attributeCount]kernel.Sliver) {
	for i := range slivers {
		at := eighth + uint(i)
		slivers[i] = e.sliver(entries.at(at), &halves[at&1])
	}
}

func (e *entryRecipes) sliver(entry uint16, ofTile0 *[attributeCount]kernel.Sliver) kernel.Sliver {
	sliver := ofTile0[entry>>entryPaletteShift]
	sliver.Address = e.decoded.characters + (entry*e.tileBytes+sliver.Address)&e.wrap
	return sliver
}

package gsu

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// The bits of POR, which CMODE sets.
const (
	porOpaque     = 0x01
	porDither     = 0x02
	porHighNibble = 0x04
	porFreezeHigh = 0x08
	porOBJ        = 0x10
	porBits       = 0x1F
)

const (
	rowPixels = 8
	wholeRow  = 0xFF
)

// pixelRow is one of the two pixel caches: a row of a tile on its way to RAM.
type pixelRow struct {
	colors  [rowPixels]byte `state:"colors"`
	x       uint8           `state:"x"`
	y       uint8           `state:"y"`
	plotted uint8           `state:"plotted"` // the leftmost pixel is bit 7, as in a bit plane
}

// planes is the number of bits a pixel.
func (g *GSU) planes() int { return int("\x02\x04\x04\x08"[g.scmr&scmrDepth]) }

func (g *GSU) setColor(color uint8) {
	if g.por&porHighNibble != 0 {
		color = color&0xF0 | color>>4
	}
	if g.por&porFreezeHigh != 0 {
		color = g.colr&0xF0 | color&0x0F
	}
	g.colr = color
}

// inkRule is the bits that keep a colour from being transparent, and whether every other pixel takes the high nibble.
func (g *GSU) inkRule() (tested uint8, dithers bool) {
	tested = "\x03\x0f\x0f\xff"[g.scmr&scmrDepth]
	dithers = g.por&porDither != 0 && tested != 0xFF
	if g.por&porFreezeHigh != 0 {
		tested &= 0x0F
	}
	return tested, dithers
}

// ink is the colour that PLOT would draw at x, y, and whether it draws it.
func (g *GSU) ink(x, y uint8) (color uint8, drawn bool) {
	color = g.colr
	tested, dithers := g.inkRule()
	if dithers {
		color >>= (x ^ y) & 1 * 4
	}
	return color, color&tested|g.por&porOpaque != 0
}

func (g *GSU) plot() {
	x, y := uint8(g.r[regPlotX]), uint8(g.r[regPlotY])
	g.r[regPlotX]++
	color, drawn := g.ink(x, y)
	if !drawn {
		return
	}
	row := &g.primary
	if left := x &^ (rowPixels - 1); row.x != left || row.y != y {
		g.forwardRow()
		row.x, row.y = left, y
	}
	row.colors[x%rowPixels] = color
	if row.plotted |= 0x80 >> (x % rowPixels); row.plotted == wholeRow {
		g.forwardRow()
	}
}

// plotWritesRAM reports whether a PLOT now would push pixels out of the caches.
func (g *GSU) plotWritesRAM() bool {
	x, y := uint8(g.r[regPlotX]), uint8(g.r[regPlotY])
	_, drawn := g.ink(x, y)
	row := &g.primary
	forwards := row.x != x&^(rowPixels-1) || row.y != y || row.plotted|0x80>>(x%rowPixels) == wholeRow
	return drawn && forwards && g.secondary.plotted != 0
}

// forwardRow moves the primary cache to the secondary, and that to RAM.
func (g *GSU) forwardRow() {
	if g.secondary.plotted != 0 {
		g.writeRow(&g.secondary)
	}
	g.secondary = g.primary
	g.primary.plotted = 0
}

// writeRow takes twice as long for a partial row, which has to be merged with the old one.
func (g *GSU) writeRow(row *pixelRow) {
	colors := binary.LittleEndian.Uint64(row.colors[:])
	address, planes := g.rowAddress(row.x, row.y), g.planes()
	for plane := range planes {
		cell := g.ramCell(address + cart.PlaneOffset(plane))
		*cell ^= (*cell ^ cart.Plane(colors, plane)) & row.plotted
	}
	accesses := int32(planes)
	if row.plotted != wholeRow {
		accesses *= 2
	}
	g.now = max(g.now, g.ramReady) + accesses*g.access
	row.plotted = 0
}

// readPixel is RPIX. It reads RAM, so it empties both caches first.
func (g *GSU) readPixel() (color uint16) {
	for _, row := range [...]*pixelRow{&g.secondary, &g.primary} {
		if row.plotted != 0 {
			g.writeRow(row)
		}
	}
	x, y := uint8(g.r[regPlotX]), uint8(g.r[regPlotY])
	address, planes := g.rowAddress(x, y), g.planes()
	for plane := range planes {
		color |= uint16(*g.ramCell(address + cart.PlaneOffset(plane))>>(^x%rowPixels)&1) << plane
	}
	g.now = max(g.now, g.ramReady) + int32(planes)*g.access
	return color
}

// rowAddress is the offset in RAM of plane 0 of the pixel at x, y.
func (g *GSU) rowAddress(x, y uint8) int {
	const screenBaseUnit = 1 << 10
	column, row := int(x>>3), int(y>>3)
	var tile int
	switch height := g.scmr & (scmrHeight0 | scmrHeight1); {
	case g.por&porOBJ != 0 || height == scmrHeight0|scmrHeight1: // four squares of 16 by 16 tiles
		tile = row>>4<<9 | column>>4<<8 | row&15<<4 | column&15
	case height == scmrHeight1:
		tile = column*(192/8) + row
	case height == scmrHeight0:
		tile = column*(160/8) + row
	default:
		tile = column*(128/8) + row
	}
	return int(g.scbr)*screenBaseUnit + tile*g.planes()*8 + int(y&7)*2
}

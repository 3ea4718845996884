package assets

import (
	"maps"
	"slices"
	"strings"
)

// The third layer holds the status panel in front and the sun behind.
const (
	panelDepth = 2
	sunPalette = 7
)

// Colours of a panel palette.
const (
	inkEdge  = 1
	inkDark  = 2
	inkLight = 3
)

const (
	glyphSide  = 6
	glyphPitch = 7
	asciiCount = 128
)

// banners are the messages shown between rounds, all of one length.
var banners = []string{" FIGHT! ", "1P WINS!", "2P WINS!", "  DRAW  "}

func addPanel(files Files, art pictures) {
	glyphs := map[rune]*canvas{' ': newCanvas(glyphSide, glyphSide)}
	for _, letters := range slices.Sorted(maps.Keys(art)) {
		for i, letter := range letters {
			glyphs[letter] = art[letters].crop(i*glyphPitch, 0, glyphSide, glyphSide)
		}
	}

	// A small glyph's tile number is its ASCII code; bars use control codes.
	fixed := newCanvas(tileSize, asciiCount*tileSize)
	for letter := range rune(asciiCount) {
		if glyph, ok := glyphs[letter]; ok {
			fixed.draw(0, int(letter)*tileSize, inked(glyph, tileSize))
		}
	}
	const healthTile, energyTile = 1, 2 + tileSize
	for filled := range tileSize + 1 {
		fixed.draw(0, (healthTile+filled)*tileSize, bar(filled, 8))
		fixed.draw(0, (energyTile+filled)*tileSize, bar(filled, 5))
	}
	files.define("TILE_HEALTH", healthTile)
	files.define("TILE_ENERGY", energyTile)

	set := newTileset(panelDepth, fixed.tiles(panelDepth))
	headline := func(text string) []byte {
		c := newCanvas(len(text)*cell, cell)
		for i, letter := range text {
			c.draw(i*cell, 0, inked(doubled(glyphs[letter]), cell))
		}
		return set.tilemap(c, func(int) int { return highPriority })
	}
	files["digits.map"] = headline("0123456789")
	for _, text := range append([]string{strings.Repeat(" ", len(banners[0]))}, banners...) {
		files["banners.map"] = append(files["banners.map"], headline(text)...)
	}
	files["sun.map"] = set.tilemap(sun(), func(int) int { return sunPalette << paletteShift })
	files["panel.chr"] = set.data
}

// inked centres a glyph in a square, two-toned and edged.
func inked(glyph *canvas, side int) *canvas {
	margin := (side - glyph.width) / 2
	return painted(side, side, func(x, y int) byte {
		if y > side/2 {
			return glyph.at(x-margin, y-margin) * inkDark
		}
		return glyph.at(x-margin, y-margin) * inkLight
	}).outlined(inkEdge)
}

// doubled enlarges a glyph and fills in the steps of its diagonals.
func doubled(glyph *canvas) *canvas {
	return painted(2*glyph.width, 2*glyph.height, func(x, y int) byte {
		gx, gy, dx, dy := x/2, y/2, x%2*2-1, y%2*2-1
		return glyph.at(gx, gy) | glyph.at(gx+dx, gy)&glyph.at(gx, gy+dy)&^glyph.at(gx+dx, gy+dy)
	})
}

func bar(filled, height int) *canvas {
	return painted(tileSize, height, func(x, y int) byte {
		switch {
		case y == 0 || y == height-1 || x >= filled:
			return inkEdge
		case y < (height+1)/3:
			return inkLight
		}
		return inkDark
	})
}

// sun is a disc in a halo, and its path on the sea. HDMA shades both colours.
func sun() *canvas {
	const (
		middle, size = 122, 36
		disc, halo   = 1, 2
	)
	return painted(screenWidth, screenHeight, func(x, y int) byte {
		dx := 2*x - screenWidth + 1
		beyond := length(dx, 2*(y-middle)+1)/2 - size
		if y >= horizon {
			beyond = abs(dx)/2 - 16 - (y-horizon)/4 - scatter(y%tileSize, 0)/32
		}
		switch {
		case beyond < 0:
			return disc
		case beyond < 3, beyond < 7 && (x+y)&1 == 0, beyond < 11 && (x|y)&1 == 0:
			return halo
		}
		return 0
	})
}

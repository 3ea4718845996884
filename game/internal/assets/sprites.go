package assets

import "strings"

// Colours of a dragon's palette, as in the key of sprites.txt.
const (
	outline    = 1
	scaleMid   = 4
	scaleLight = 5
	maneDark   = 8
	maneMid    = 9
	maneLight  = 10
	white      = 11
	flameDark  = 12
	flameMid   = 13
	flameLight = 14
	tongue     = 15
)

const (
	spriteDepth = 4
	cell        = 16 // the side of a large sprite
	big         = 32 // the side of a figure made of four
	sheetSide   = 128
)

var (
	flameRamp = []byte{0, flameDark, flameMid, flameLight, white}
	glowRamp  = []byte{0, 1, 2, 3, 4, 5, 6, 7}
)

// sheet lays sprites side by side in rows one cell high.
type sheet struct {
	*canvas
	files Files
	next  point
}

// add places the frames of an animation and defines the first one's number.
func (s *sheet) add(name string, frames ...*canvas) {
	s.files.define("TILE_"+strings.ToUpper(name), s.next.y/tileSize*(sheetSide/tileSize)+s.next.x/tileSize)
	for _, frame := range frames {
		s.draw(s.next.x, s.next.y, frame)
		if s.next.x += frame.width; s.next.x == sheetSide {
			s.next = point{0, s.next.y + cell}
		}
	}
}

// quartered puts the four cells of a big figure in one row.
func quartered(c *canvas) *canvas {
	return newCanvas(2*big, cell).draw(0, 0, c).draw(big, -cell, c)
}

func addSprites(files Files, art pictures) {
	s := sheet{canvas: newCanvas(sheetSide, sheetSide), files: files}
	s.add("wing", newCanvas(2*big, cell), newCanvas(2*big, cell)) // filled during play
	s.add("head", head(art, 0), head(art, 8))
	s.add("blast", blast(0), blast(1), blast(2), blast(3))
	s.add("shield", shield(0), shield(1))
	for _, name := range []string{"body", "claw", "waist", "rump", "tail", "lantern"} {
		s.add(name, newCanvas(cell, cell).draw(0, 0, art[name]).outlined(outline))
	}
	s.add("fireball", fireball(0), fireball(1))
	s.add("wisp", star(cell, 7, flameRamp), star(cell, 9, flameRamp))
	s.add("roar", crescent(0), crescent(1))
	s.add("pellet", pellet(0), pellet(1))
	s.add("spark", star(tileSize, 2, glowRamp), star(tileSize, 3, glowRamp), star(tileSize, 4, glowRamp), star(tileSize, 5, glowRamp))
	s.next = point{0, s.next.y + cell}
	s.add("petal", art["petals"])
	files["sprites.chr"] = s.tiles(spriteDepth)

	for _, reach := range []int{28, 26, 19, 9, -13, -22, -12, 16} {
		files["wings.chr"] = append(files["wings.chr"], wing(reach).tiles(spriteDepth)...)
	}
}

// head shears the jaw so that its tip drops by gape pixels.
func head(art pictures, gape int) *canvas {
	const hinge, jawTop = 12, 18
	c := newCanvas(big, big)
	for x := hinge; x < hinge+gape; x++ {
		c.line(point{x, jawTop}, point{x, jawTop + 1 + gape/2}, tongue)
	}
	c.paint(0, jawTop, big, big-jawTop, func(x, y int) byte {
		return art["jaw"].at(x, y-max(x-hinge, 0)*gape/cell)
	})
	return quartered(c.draw(0, 0, art["head"]).outlined(outline))
}

// wing has its shoulder at the bottom when reach is upward, else at the top.
func wing(reach int) *canvas {
	base := big - 2
	if reach < 0 {
		base = 1
	}
	at := func(x, percent int) point { return point{x, base - reach*percent/100} }
	c, shoulder, wrist := newCanvas(big, big), at(25, 0), at(27, 72)
	tips := []point{at(6, 100), at(1, 58), at(5, 20), at(17, 0)}
	c.triangle(wrist, tips[3], shoulder, maneDark)
	for i, tip := range tips[:3] {
		next := tips[i+1]
		notch := point{(2*tip.x + 2*next.x + wrist.x) / 5, (2*tip.y + 2*next.y + wrist.y) / 5}
		c.triangle(wrist, tip, notch, []byte{maneMid, maneMid, maneDark}[i])
		c.triangle(wrist, notch, next, []byte{maneLight, maneLight, maneMid}[i])
	}
	for _, tip := range tips[:3] {
		c.line(wrist, tip, scaleMid)
	}
	c.line(shoulder, wrist, scaleMid)
	c.line(at(26, 0), at(28, 72), scaleLight)
	c.line(at(28, 76), at(7, 103), scaleLight)
	c.line(at(28, 76), at(30, 82), white)
	return quartered(c.outlined(outline))
}

// radius is a pixel's distance from the middle of a square, in 16ths of a pixel.
func radius(side, x, y int) int { return length(16*x-8*side+8, 16*y-8*side+8) }

// blast is a ball of fire that grows, hollows out and fades.
func blast(age int) *canvas {
	ring := []int{0, 80, 150, 200}[age]
	width := []int{170, 140, 90, 50}[age]
	peak := []int{170, 140, 110, 70}[age]
	return quartered(painted(big, big, func(x, y int) byte {
		ragged := radius(big, x, y) + scatter(x/2+age*big, y/2)/8 - 12
		return shade(glowRamp, peak-abs(ragged-ring)*peak/width, x, y)
	}))
}

func shield(phase int) *canvas {
	return quartered(painted(big, big, func(x, y int) byte {
		return shade(glowRamp, 110+sine((x+y)*12+phase*turn/2)/40-abs(radius(big, x, y)-236)*4, x, y)
	}))
}

func fireball(phase int) *canvas {
	const core = 11
	return painted(cell, cell, func(x, y int) byte {
		dx, dy := 16*(x-core), 16*y-8*cell+8
		if dx < 0 {
			dx = dx * (80 + scatter(phase, y)/3) / 256
		}
		return shade(flameRamp, 96-length(dx, dy), x, y)
	})
}

func pellet(phase int) *canvas {
	return painted(tileSize, tileSize, func(x, y int) byte {
		return shade(flameRamp, 100+8*phase-radius(tileSize, x, y)*3/2, 0, 0)
	})
}

func crescent(phase int) *canvas {
	return painted(cell, cell, func(x, y int) byte {
		r := length(16*(x+1), 20*y-10*cell+10)
		return shade(flameRamp, x*4+28-abs((r+phase*24)%80-56)*3, 0, 0)
	})
}

// star has four points, each reach pixels long.
func star(side, reach int, ramp []byte) *canvas {
	return painted(side, side, func(x, y int) byte {
		dx, dy := abs(x-side/2), abs(y-side/2)
		return shade(ramp, (reach+1-dx-dy-min(dx, dy)/2)*shadeStep*len(ramp)/(reach+1), 0, 0)
	})
}

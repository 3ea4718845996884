package assets

// canvas is a picture of palette indexes, where 0 is transparent.
type canvas struct {
	width, height int
	pixels        []byte
	wraps         bool // the left edge joins the right, as a scrolling layer's does
}

type point struct{ x, y int }

func newCanvas(width, height int) *canvas {
	return &canvas{width: width, height: height, pixels: make([]byte, width*height)}
}

func (c *canvas) index(x, y int) (int, bool) {
	if c.wraps {
		x = (x + c.width) % c.width
	}
	return y*c.width + x, x >= 0 && x < c.width && y >= 0 && y < c.height
}

func (c *canvas) at(x, y int) byte {
	if i, inside := c.index(x, y); inside {
		return c.pixels[i]
	}
	return 0
}

// set paints one pixel. Colour 0 leaves it as it is.
func (c *canvas) set(x, y int, colour byte) {
	if i, inside := c.index(x, y); inside && colour != 0 {
		c.pixels[i] = colour
	}
}

// paint fills a rectangle from a function of the position inside it.
func (c *canvas) paint(left, top, width, height int, colour func(x, y int) byte) *canvas {
	for y := range height {
		for x := range width {
			c.set(left+x, top+y, colour(x, y))
		}
	}
	return c
}

func painted(width, height int, colour func(x, y int) byte) *canvas {
	return newCanvas(width, height).paint(0, 0, width, height, colour)
}

func (c *canvas) draw(left, top int, picture *canvas) *canvas {
	return c.paint(left, top, picture.width, picture.height, picture.at)
}

func (c *canvas) crop(left, top, width, height int) *canvas {
	return painted(width, height, func(x, y int) byte { return c.at(left+x, top+y) })
}

func (c *canvas) outlined(colour byte) *canvas {
	return painted(c.width, c.height, func(x, y int) byte {
		if c.at(x, y) == 0 && c.at(x-1, y)|c.at(x+1, y)|c.at(x, y-1)|c.at(x, y+1) != 0 {
			return colour
		}
		return c.at(x, y)
	})
}

func (c *canvas) line(from, to point, colour byte) {
	steps := max(abs(to.x-from.x), abs(to.y-from.y), 1)
	for i := range steps + 1 {
		c.set((from.x*(steps-i)+to.x*i+steps/2)/steps, (from.y*(steps-i)+to.y*i+steps/2)/steps, colour)
	}
}

func (c *canvas) triangle(p, q, r point, colour byte) {
	c.paint(0, 0, c.width, c.height, func(x, y int) byte {
		side := func(a, b point) int { return (b.x-a.x)*(y-a.y) - (b.y-a.y)*(x-a.x) }
		if a, b, d := side(p, q), side(q, r), side(r, p); min(a, b, d) >= 0 || max(a, b, d) <= 0 {
			return colour
		}
		return 0
	})
}

// shadeStep is the distance between two colours of a ramp, in shade's levels.
const shadeStep = 16

// shade picks a colour of a ramp, with a checkered seam between neighbours.
func shade(ramp []byte, level, x, y int) byte {
	const seam = 4
	return ramp[min(max((level+(x+y)&1*seam)/shadeStep, 0), len(ramp)-1)]
}

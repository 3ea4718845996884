package assets

// The picture's size, and the lines at which the layers' bands meet.
const (
	screenWidth  = 256
	screenHeight = 224
	highClouds   = 32
	lowClouds    = 70
	mountainTop  = 104
	horizon      = 160
	shore        = 178
	blossomTop   = 192
)

const (
	sceneryDepth = 4
	nearPalette  = 2
	farPalette   = 3
)

// Colours of the far layer.
const starlight = 1

var (
	cloudRamp = []byte{2, 3, 4, 5}
	ridgeRamp = []byte{6, 7, 8, 9, 10}
	waterRamp = []byte{11, 12, 13, 14, 15}
)

// Colours of the near layer; the first ten are in the key of scenery.txt.
const (
	mossDark  = 5
	mossLight = 6
)

var (
	rockRamp    = []byte{1, 2, 3, 4}
	blossomRamp = []byte{11, 12, 13, 14, 15}
)

func addScenery(files Files, art pictures) {
	far, near := newLayer(), newLayer()
	paintSky(far)
	paintMountains(far)
	paintSea(far)
	paintIslands(near, art)
	paintBlossom(near)

	set := newTileset(sceneryDepth, nil)
	files["far.map"] = set.tilemap(far, func(int) int { return farPalette << paletteShift })
	files["near.map"] = set.tilemap(near, func(top int) int {
		if top >= blossomTop {
			return nearPalette<<paletteShift | highPriority
		}
		return nearPalette << paletteShift
	})
	files["scenery.chr"] = set.data

	files.define("LINE_HIGH_CLOUDS", highClouds)
	files.define("LINE_LOW_CLOUDS", lowClouds)
	files.define("LINE_MOUNTAINS", mountainTop)
	files.define("LINE_HORIZON", horizon)
	files.define("LINE_SHORE", shore)
	files.define("LINE_BLOSSOM", blossomTop)
}

func newLayer() *canvas {
	layer := newCanvas(screenWidth, screenHeight)
	layer.wraps = true
	return layer
}

func paintSky(c *canvas) {
	for i := range 44 {
		c.set(scatter(i, 1), scatter(i, 2)*56/256, []byte{starlight, cloudRamp[1], cloudRamp[1]}[i%3])
	}
	cloud(c, 10, lowClouds-6, 104, 20)
	cloud(c, 150, lowClouds-14, 70, 13)
	cloud(c, 70, mountainTop-5, 90, 11)
	cloud(c, 176, mountainTop-14, 100, 15)
}

// cloud is a row of puffs on a flat base, lit from below by the setting sun.
func cloud(c *canvas, left, base, width, height int) {
	for layer := range 3 {
		for x := 6 + layer*3; x < width-6; x += 9 {
			bulge := sine(x*turn/2/width) * height / unit
			size := 2 + bulge*(140+scatter(left+layer, x)/2)/256*(4-layer)/7
			middle := base - bulge*(2-layer)/4
			c.paint(left+x-2*size, middle-size, 4*size, min(2*size, base-middle+size), func(px, py int) byte {
				if length(10*(px-2*size), 16*(py-size)) >= 16*size-4 {
					return 0
				}
				return shade(cloudRamp, layer*11+py*22/size-4, left+x+px, middle-size+py)
			})
		}
	}
	c.line(point{left, base - 1}, point{left + width, base - 1}, cloudRamp[2])
	c.line(point{left + 8, base}, point{left + width - 14, base}, cloudRamp[3])
	c.line(point{left + width/2, base + 2}, point{left + width + 6, base + 2}, cloudRamp[2])
}

type peak struct{ x, halfWidth, height int }

// paintMountains draws a pale ridge, then a darker one; both fade into mist.
func paintMountains(c *canvas) {
	for ridge, peaks := range [][]peak{
		{{20, 50, 40}, {70, 44, 54}, {112, 36, 26}, {170, 46, 22}, {222, 40, 36}},
		{{0, 40, 22}, {44, 30, 30}, {96, 44, 20}, {150, 30, 10}, {200, 34, 24}},
	} {
		for _, p := range peaks {
			for dx := -p.halfWidth; dx <= p.halfWidth; dx++ {
				x, rest := p.x+dx, p.halfWidth-abs(dx)
				height := min(p.height*rest*(rest+2*p.halfWidth)/(3*p.halfWidth*p.halfWidth)+noise(ridge, x, 4, screenWidth)/64, p.height-2)
				for up := range height {
					y := horizon - 1 - up
					level := 40 - ridge*22 + max(22-up, 0)*3/2 - up/4
					if dx+noise(p.x, y, 4, screenWidth)/28-4 > (p.height-up)/5 {
						level += shadeStep
					}
					c.set(x, y, shade(ridgeRamp, level-8, x, y))
				}
			}
		}
	}
}

// paintSea leaves gaps between its ripples for the sky and the sun to glint in.
func paintSea(c *canvas) {
	const period = 128
	c.paint(0, horizon, screenWidth, screenHeight-horizon, func(x, depth int) byte {
		swell := (noise(depth, x, 8, period) + 2*noise(depth/2+100, x, 16, period)) / 3
		if swell > 150+depth/2+depth&1*24 {
			return 0
		}
		return shade(waterRamp, 46-depth*5/4+swell/6, 0, 0)
	})
}

func paintIslands(c *canvas, art pictures) {
	stand := func(name string, x, lift int) {
		c.draw(x-art[name].width/2, shore-lift-art[name].height, art[name])
	}
	stand("pine", 22, 15)
	stand("pine", 76, 10)
	stand("pine", 192, 36)
	island(c, peak{48, 42, 24})
	island(c, peak{82, 18, 9})
	island(c, peak{194, 14, 39})
	island(c, peak{212, 16, 16})
	island(c, peak{178, 12, 8})
	stand("pagoda", 48, 22)
	stand("gate", 132, 0)

	c.paint(0, shore, screenWidth, blossomTop-shore, func(x, depth int) byte {
		mirrored := c.at(x, shore-1-depth*2)
		if mirrored == 0 || noise(depth, x, 8, screenWidth) < depth*14 {
			return 0
		}
		return rockRamp[depth&1]
	})
}

// island is a rounded crag with moss on top.
func island(c *canvas, p peak) {
	for dx := -p.halfWidth; dx <= p.halfWidth; dx++ {
		x, edge := p.x+dx, abs(dx)*64/p.halfWidth
		height := p.height - p.height*edge*edge*edge/(64*64*64) + noise(p.x, x, 4, screenWidth)/80 - 1
		moss := 2 + noise(p.height, x, 2, screenWidth)/64
		for up := range height {
			y := shore - 1 - up
			facet := scatter((x+up/3)/4, (y+scatter(x/4, 0))/7) / 12
			colour := shade(rockRamp, 6+facet+min(up, 12)-dx*20/p.halfWidth, x, y)
			if up > 5 && height-up == 1 {
				colour = mossLight
			} else if up > 5 && height-up <= moss {
				colour = mossDark
			}
			c.set(x, y, colour)
		}
	}
}

// paintBlossom fills the foreground with treetops, darker toward the bottom.
func paintBlossom(c *canvas) {
	const period = 128
	for row := range 4 {
		for left := 0; left < screenWidth; left += tileSize {
			seed := left % period
			size := 5 + scatter(seed, row)%4
			top := blossomTop + row*6 + noise(7, left, 32, period)/22 + scatter(row, seed)%4
			c.paint(left+row*3-size, top, 2*size+1, screenHeight-top, func(x, y int) byte {
				speckle := scatter(seed+x/2, y/2+row*big)
				if length(16*(x-size), 16*min(y-size, 0))+speckle/12 > 16*size+8 {
					return 0
				}
				return shade(blossomRamp, 68-row*17-y*4-x+speckle/12, x, y)
			})
		}
	}
}

package arena

import (
	"sync"

	"github.com/snesbench/snesbench/internal/pad"
)

const (
	screenWidth  = 256
	screenHeight = 224
	floorLine    = 188
)

func rgb(r, g, b int) uint16 { return uint16(r | g<<5 | b<<10) }

var (
	ink     = rgb(2, 1, 5)
	white   = rgb(31, 31, 31)
	skin    = rgb(30, 22, 16)
	gold    = rgb(31, 26, 5)
	crimson = rgb(14, 2, 5)
	ice     = rgb(16, 29, 31)
	outfits = [pad.MaxPlayers]uint16{
		rgb(5, 16, 31), rgb(31, 7, 7), rgb(5, 27, 7), rgb(31, 30, 3),
		rgb(29, 9, 30), rgb(5, 30, 29), rgb(31, 17, 1), rgb(20, 20, 22),
	}
)

// canvas is a whole screen. Drawing clips, so any state can be drawn.
type canvas []uint16

func (c canvas) box(x, y, width, height int, colour uint16) {
	left, right := max(x, 0), min(x+width, screenWidth)
	for row := max(y, 0); row < min(y+height, screenHeight); row++ {
		for column := left; column < right; column++ {
			c[row*screenWidth+column] = colour
		}
	}
}

func (c canvas) disc(x, y, radius int, colour uint16) {
	for dy := -radius; dy <= radius; dy++ {
		dx := radius
		for dx*dx+dy*dy > radius*radius+radius {
			dx--
		}
		c.box(x-dx, y+dy, 2*dx+1, 1, colour)
	}
}

// backdrop is a sunset over a skyline and a boarded floor.
var backdrop = sync.OnceValue(func() canvas {
	c := make(canvas, screenWidth*screenHeight)
	for y := range floorLine {
		c.box(0, y, screenWidth, 1, rgb(4+y*25/floorLine, 3+y*y*14/(floorLine*floorLine), 12-y*3/floorLine))
	}
	c.disc(screenWidth/2, 128, 34, rgb(31, 25, 12))
	for i, height := range []int{58, 36, 74, 46, 62, 30, 40, 22, 28, 44, 34, 68, 50, 80, 38, 56} {
		c.box(i*16, floorLine-height, 16, height, rgb(7+i%2, 5, 11+i%2))
		for y := floorLine - height + 5; y < floorLine-48; y += 8 {
			c.box(i*16+3+y%3*4, y, 2, 3, rgb(24, 18, 10))
		}
	}
	c.box(0, floorLine, screenWidth, screenHeight, rgb(13, 9, 7))
	for y, gap := floorLine, 3; y < screenHeight; y, gap = y+gap, gap+2 {
		c.box(0, y, screenWidth, 1, rgb(19, 14, 9))
	}
	return c
})

func (c canvas) draw(s *state) {
	copy(c, backdrop())
	clockLine := 9
	if s.players == pad.MinPlayers {
		for i := range s.playing() {
			c.fighter(&s.fighters[i], outfits[i])
			c.gauges(&s.fighters[i], i)
		}
	} else {
		c.crowd(s)
		clockLine = screenHeight - 20
	}
	for i, shot := range s.flying() {
		if shot.life > 0 {
			x, y := shot.x.pixels(), floorLine-shot.y.pixels()
			c.disc(x, y, 5, outfits[i/shotsEach])
			c.disc(x, y, 2+int(shot.life>>2&1), white)
		}
	}
	seconds := int(max(s.match.clock, 0)) / 60
	c.digit(screenWidth/2-10, clockLine, seconds/10%10, largeDots, white)
	c.digit(screenWidth/2+1, clockLine, seconds%10, largeDots, white)
}

// crowd draws more than two fighters, each with its number over its head and a panel along the top.
func (c canvas) crowd(s *state) {
	const tagWidth, tagHeight, mostPips = 10, 14, 7
	tag := func(x, y, player int) {
		c.box(x, y, tagWidth, tagHeight, outfits[player])
		c.digit(x+2, y+2, player+1, smallDots, ink)
	}
	for i := range s.playing() {
		c.fighter(&s.fighters[i], outfits[i])
	}
	pitch := screenWidth / s.players
	for i := range s.playing() {
		f := &s.fighters[i]
		if !s.gone(f) {
			tag(f.x.pixels()-tagWidth/2, floorLine-f.y.pixels()-f.height().pixels()-tagHeight-3, i)
		}
		x, width := i*pitch+1+tagWidth, pitch-tagWidth-4
		tag(x-tagWidth, 6, i)
		c.box(x, 6, width+2, tagHeight, ink)
		c.box(x+1, 7, width, 8, crimson)
		c.box(x+1, 7, share(f.health, fullHealth, width), 8, gold)
		c.box(x+1, 16, share(f.meter, fullMeter, width), 3, ice)
		for win := range int(min(f.wins, mostPips)) {
			c.box(x-tagWidth+win*4, 22, 3, 3, outfits[i])
		}
	}
}

func share(value, full int32, width int) int {
	return int(min(max(value, 0), full)) * width / int(full)
}

func (c canvas) fighter(f *fighter, outfit uint16) {
	x, feet, height := f.x.pixels(), floorLine-f.y.pixels(), f.height().pixels()
	// part draws a box placed from the feet, mirrored when facing left.
	part := func(ahead, up, width, tall int, colour uint16) {
		if f.heading != 0 {
			ahead = -ahead - width
		}
		c.box(x+ahead, feet-up-tall, width, tall, colour)
	}
	c.box(x-9, floorLine+1, 18, 2, ink)
	if f.health <= 0 {
		part(-20, 0, 32, 9, outfit)
		part(-30, 0, 10, 10, skin)
		return
	}
	if f.stun > 0 && f.stun&2 != 0 {
		outfit = white
	}
	legs, neck, stride := height*3/8, height-11, x>>2&1*2
	part(-7+stride, 0, 5, legs, outfit)
	part(2-stride, 0, 5, legs, outfit)
	part(-7, legs, 14, neck-legs, outfit)
	part(-7, legs, 14, 2, ink)
	part(-5, neck, 11, 11, skin)
	part(-7, neck+7, 13, 2, outfit)
	part(2, neck+4, 2, 2, ink)
	switch m := f.move(); {
	case f.action == guard:
		part(10, 4, 3, height-4, ice)
	case f.action == taunt:
		part(7, neck-2, 4, 16+int(f.timer&4), skin)
	case f.action == super && f.striking():
		part(0, m.level.pixels()-6, m.reach.pixels(), 12, gold)
	case f.striking() || f.action == fireball:
		part(0, m.level.pixels()-3, m.reach.pixels(), 5, skin)
	case m.reach != 0:
		part(-11, m.level.pixels()-3, 6, 5, skin)
	default:
		part(5, neck-8, 6, 5, skin)
	}
}

// gauges draws a player's health, meter and wins, mirrored for player 2.
func (c canvas) gauges(f *fighter, player int) {
	const margin, healthWidth, meterWidth, mostPips = 8, 104, 64, 12
	bar := func(from, y, width, height int, colour uint16) {
		x := margin + from
		if player == 1 {
			x = screenWidth - x - width
		}
		c.box(x, y, width, height, colour)
	}
	bar(-1, 11, healthWidth+2, 10, ink)
	bar(0, 12, healthWidth, 8, crimson)
	bar(0, 12, share(f.health, fullHealth, healthWidth), 8, gold)
	bar(-1, 209, meterWidth+2, 7, ink)
	bar(0, 210, share(f.meter, fullMeter, meterWidth), 5, ice)
	for i := range int(min(f.wins, mostPips)) {
		bar(i*7, 24, 5, 5, outfits[player])
	}
}

// digits are 3 by 5 dots, an octal digit a row.
var digits = [10]int{0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717}

// The sizes of a digit's dots.
const smallDots, largeDots = 2, 3

func (c canvas) digit(x, y, value, scale int, colour uint16) {
	const columns, dots = 3, 15
	for dot := range dots {
		if digits[value]>>(dots-1-dot)&1 != 0 {
			c.box(x+dot%columns*scale, y+dot/columns*scale, scale, scale, colour)
		}
	}
}

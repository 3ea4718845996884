package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

const fullBrightness = 15

// compositor is the renderer's working space for a line's pixels.
type compositor struct {
	widePixels [2 * 8 * columns]uint16
	layers     [2][obj + 1]*kernel.Span // by screen
	needed     uint8                    // the layers that can reach the picture
	math       kernel.Math
	present    uint8          // those of them that may have an opaque pixel
	front      [2]kernel.Span // the frontmost pixel of each screen
	mainColour kernel.Span
	subColour  [1 + len(kernel.Span{})]uint16
	// The pixel before this one was in hi-res, with this colour math.
	afterHires bool
	lastMath   kernel.Math
}

var transparent kernel.Span

// compose draws pixels x0 to x1 of the line, in runs that share a zone of the
// windows. Runs go from left to right, so a kernel may spill past the end of one.
func (r *renderer) compose(x0, x1 int) {
	s := r.s
	row, hires := int(s.line)-1, s.hires()
	main, sub := r.screen.row(row, x0, hires && s.rendering())
	level := int(s.inidisp & inidispBrightness)
	if !s.rendering() || level == 0 {
		clear(main[x0:x1])
		if sub != nil {
			clear(sub[x0:x1])
		}
		r.afterHires = false
		return
	}
	r.gatherLayers(x0, x1)
	r.windows.refresh(s)
	for x := x0; x < x1; {
		z, end := r.windows.run(s, x, x1)
		if hires {
			r.composeHires(main, sub, z, x, end)
		} else {
			r.composeRun(main, z, x, end)
		}
		r.afterHires, x = hires, end
	}
	if level < fullBrightness {
		r.kernels.Dim(main, level, x0, x1)
		if hires {
			r.kernels.Dim((*kernel.Span)(sub), level, x0, x1)
		}
	}
	if sub != nil && !hires {
		copy(sub[x0:x1], main[x0:x1])
	}
}

// gatherLayers points r.layers at each layer's pixels, after mosaic.
func (r *renderer) gatherLayers(x0, x1 int) {
	s := r.s
	needed, mode7 := r.needed, s.mode() == 7
	if mode7 {
		needed &= 1<<bg1 | bitIf(s.inMode7(bg2), 1<<bg2) | 1<<obj
		if needed&^(1<<obj) != 0 {
			r.drawMode7(x0, x1, needed)
		}
	}
	for bg := range r.backgrounds {
		b := &r.backgrounds[bg]
		if needed>>bg&1 == 0 || b.empty && !mode7 {
			needed &^= 1 << bg
			continue
		}
		main, sub := b.span(mainScreen), b.span(subScreen)
		if mode7 {
			main, sub = &r.mode7[bg&1], &r.mode7[bg&1]
		}
		if s.mosaicOn(bg) && (s.mosaicSize() > 1 || s.wideTiles()) {
			applyMosaic(&r.mosaic[bg], sub, s.mosaicSize(), x0, x1)
			main, sub = &r.mosaic[bg], &r.mosaic[bg]
		} else if !s.wideTiles() {
			main = sub
		}
		r.layers[mainScreen][bg], r.layers[subScreen][bg] = main, sub
	}
	sprites := &r.spriteLines[s.line&1]
	if !sprites.used {
		needed &^= 1 << obj
	}
	r.layers[mainScreen][obj], r.layers[subScreen][obj] = sprites.pixels.Span(), sprites.pixels.Span()
	r.present = needed
}

// resolve finds a screen's frontmost pixels among the shown layers, and their colours.
func (r *renderer) resolve(colours *kernel.Span, screen int, shown uint8, x0, x1 int) {
	shown &= r.present
	var layers kernel.Layers
	for i, layer := range &r.layers[screen&1] {
		if shown>>i&1 == 0 {
			layer = &transparent
		}
		layers[i] = layer
	}
	front := &r.front[screen&1]
	r.kernels.Resolve(colours, front, &layers, &r.palette, x0, x1)
	if s := r.s; s.cgwsel&cgwselDirect != 0 && shown>>bg1&1 != 0 && (s.mode() == 3 || s.mode() == 4 || s.mode() == 7) {
		r.applyDirectColour(colours, front, x0, x1)
	}
}

func (r *renderer) composeRun(out *kernel.Span, z zone, x0, x1 int) {
	math := &r.math
	r.s.colourMath(math, z, r.present)
	if math.Sources == 0 {
		if z.black() {
			clear(out[x0:x1])
		} else {
			r.resolve(out, mainScreen, z.main(), x0, x1)
		}
		return
	}
	subColour, subFront := (*kernel.Span)(r.subColour[:]), &transparent
	r.resolve(&r.mainColour, mainScreen, z.main(), x0, x1)
	if math.UseOther && z.sub()&r.present != 0 {
		r.resolve(subColour, subScreen, z.sub(), x0, x1)
		subFront = &r.front[subScreen]
	}
	r.kernels.Blend(out, &kernel.Operands{
		Colour: &r.mainColour, Front: &r.front[mainScreen], Other: subColour, OtherFront: subFront,
	}, math, x0, x1)
}

// composeHires also draws the subscreen, whose pixel x shows to the left of the
// main screen's. It gets the colour math that was chosen for the main screen's
// pixel x-1, with that pixel as the other operand.
func (r *renderer) composeHires(main *kernel.Span, sub []uint16, z zone, x0, x1 int) {
	math := &r.math
	r.s.colourMath(math, z, layerBits)
	subColour := (*kernel.Span)(r.subColour[:])
	r.resolve(&r.mainColour, mainScreen, z.main(), x0, x1)
	r.resolve(subColour, subScreen, z.sub(), x0, x1)
	in := kernel.Operands{
		Colour: &r.mainColour, Front: &r.front[mainScreen], Other: subColour, OtherFront: &r.front[subScreen],
	}
	r.blend(main, &in, math, x0, x1)

	in.Colour, in.Other = (*kernel.Span)(r.subColour[1:]), &r.mainColour
	shifted := (*kernel.Span)(sub[1:])
	switch {
	case r.afterHires:
		r.blend(shifted, &in, &r.lastMath, x0-1, x0)
	case x0 == 0:
		sub[0] = 0 // no pixel came before: the references leave it open, and bsnes shows black
	default:
		sub[x0] = subColour[x0]
	}
	r.blend(shifted, &in, math, x0, x1-1)
	r.lastMath = *math
}

// colourMath decodes CGWSEL and CGADSUB for a zone in which only some layers are present.
func (s *State) colourMath(math *kernel.Math, z zone, present uint8) {
	half, useOther := s.cgadsub&cgadsubHalf != 0 && !z.black(), s.cgwsel&cgwselSubscreen != 0
	math.Fixed, math.Black, math.Half, math.UseOther = s.coldata, z.black(), half, useOther
	math.Subtract, math.Sources = s.cgadsub&cgadsubSubtract != 0, 0
	if z&zoneNoMath == 0 && !s.addsNothing(useOther, half, z.sub()&present) {
		layers := s.cgadsub & z.main() & present
		math.Sources = layers&^(1<<obj)<<sourceBG1 | layers>>obj<<sourceMathOBJ |
			bitIf(s.cgadsub&cgadsubBackdrop != 0, 1<<sourceBackdrop)
	}
}

// The channels of a colour index under direct colour. Each becomes the top of its five bits.
const directRed, directGreen, directBlue = 0x07, 0x38, 0xC0

// applyDirectColour recolours BG1's pixels: the index is BBGGGRRR, and the
// tile's palette number adds one lower bit to each channel.
func (r *renderer) applyDirectColour(colours, front *kernel.Span, x0, x1 int) {
	s, b := r.s, &r.backgrounds[bg1]
	for x := x0; x < x1; x++ {
		pixel := front[x]
		if kernel.Source(pixel) != sourceBG1 {
			continue
		}
		colours[x] = pixel&directRed<<2 | pixel&directGreen<<4 | pixel&directBlue<<7
		if s.mode() != 7 {
			from := x
			if s.mosaicOn(bg1) {
				from -= x % s.mosaicSize()
			}
			palette := uint16(b.attributes[b.origin+(from+b.fine)/8])
			colours[x] |= palette&1<<1 | palette&2<<5 | palette&4<<10
		}
	}
}

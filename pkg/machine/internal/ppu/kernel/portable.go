package kernel

// planePairBytes is the distance between a tile's pairs of bitplanes.
const planePairBytes = 16

// spread turns a bitplane's byte into eight bytes of 0 or 1, the leftmost pixel
// lowest; spread[1] is mirrored.
var spread = func() (table [2][256]uint64) {
	for plane := range 256 {
		for x := range 8 {
			table[0][plane] |= uint64(plane>>(7-x)&1) << (8 * x)
			table[1][plane] |= uint64(plane>>x&1) << (8 * x)
		}
	}
	return table
}()

// indexes decodes all eight pixels at once, a byte each.
func (s Sliver) indexes(vram *VRAM, planes int) (row uint64) {
	table, at := &spread[s.Tag/Mirrored&1], s.Address
	for plane := 0; plane < planes; plane, at = plane+2, at+planePairBytes {
		row |= (table[vram[at]] | table[vram[at+1]]<<1) << (plane & 7)
	}
	return row
}

// tagged is the pixel for a colour index, without a branch.
func tagged(index uint8, tag uint16) uint16 {
	return uint16(index) | tag&uint16(-int32(index)>>16)
}

// Pixel is the sliver's pixel x, counted from the left.
func (s Sliver) Pixel(vram *VRAM, planes, x int) uint16 {
	return tagged(uint8(s.indexes(vram, planes)>>(8*x)), s.Tag)
}

func decodeGo(dst []uint16, vram *VRAM, slivers []Sliver, planes, row int) bool {
	var opaque uint64
	for i, s := range slivers {
		s.Address ^= uint16(2 * row)
		indexes, out := s.indexes(vram, planes), (*[8]uint16)(dst[8*i:])
		if indexes == 0 {
			*out = [8]uint16{}
			continue
		}
		opaque |= indexes
		out[0], out[1] = tagged(uint8(indexes), s.Tag), tagged(uint8(indexes>>8), s.Tag)
		out[2], out[3] = tagged(uint8(indexes>>16), s.Tag), tagged(uint8(indexes>>24), s.Tag)
		out[4], out[5] = tagged(uint8(indexes>>32), s.Tag), tagged(uint8(indexes>>40), s.Tag)
		out[6], out[7] = tagged(uint8(indexes>>48), s.Tag), tagged(uint8(indexes>>56), s.Tag)
	}
	return opaque != 0
}

func unzipGo(even, odd, src []uint16) {
	for i := range len(src) / 2 {
		even[i], odd[i] = src[2*i], src[2*i+1]
	}
}

func overlayGo(dst *SpriteLine, vram *VRAM, slivers []PlacedSliver) {
	for _, s := range slivers {
		x := s.X
		for indexes := s.indexes(vram, SpritePlanes); indexes != 0; indexes, x = indexes>>8, x+1 {
			if index := uint8(indexes); index != 0 {
				dst[x] = uint16(index) | s.Tag
			}
		}
	}
}

// At is the byte of the field under the line's pixel x. The low bytes of VRAM's
// words are a map of 128x128 tiles, and the high bytes are the tiles' pixels.
func (r *Ray) At(vram *VRAM, x int) uint8 {
	return fieldByte(vram, (r.X+r.StepX*int32(x))>>8, (r.Y+r.StepY*int32(x))>>8, r.Outside)
}

func fieldByte(vram *VRAM, x, y int32, outside Outside) uint8 {
	tile := int32(vram[y&0x3F8<<5|x&0x3F8>>2])
	if outside != Wrap && (x|y)>>10 != 0 {
		if outside == Transparent {
			return 0
		}
		tile = 0
	}
	return vram[uint16(tile<<7|y&7<<4|x&7<<1|1)]
}

func traceGo(dst *Span, vram *VRAM, ray *Ray, tag uint16, x0, x1 int) {
	r := *ray
	x, y := r.X+r.StepX*int32(x0), r.Y+r.StepY*int32(x0)
	out := dst[x0:x1]
	for i := range out {
		out[i] = tagged(fieldByte(vram, x>>8, y>>8, r.Outside), tag)
		x, y = x+r.StepX, y+r.StepY
	}
}

func resolveGo(colours, front *Span, layers *Layers, palette *Palette, x0, x1 int) {
	a, b, c, d, e := layers[0], layers[1], layers[2], layers[3], layers[4]
	for x := max(x0, 0); x < min(x1, lineWidth); x++ {
		pixel := max(a[x], b[x], c[x], d[x], e[x])
		front[x], colours[x] = pixel, palette.colours[uint8(pixel)]
	}
}

// A colour is widened to put spare bits above each channel (red at bit 0, blue at
// 10, green at 21), so that one addition or subtraction does all three.
const (
	wideChannels = 0x03E07C1F
	wideCarries  = 0x04008020
)

func widen(colour uint16) uint32 { return (uint32(colour) | uint32(colour)<<16) & wideChannels }

func mix(first, second uint16, subtract, half bool) uint16 {
	var result uint32
	if subtract {
		result = (widen(first) | wideCarries) - widen(second)
		kept := result & wideCarries
		result &= kept - kept>>5
	} else {
		result = widen(first) + widen(second)
	}
	if half {
		result >>= 1
	} else {
		over := result & wideCarries
		result |= over - over>>5
	}
	result &= wideChannels
	return uint16(result | result>>16)
}

func blendGo(dst *Span, in *Operands, math *Math, x0, x1 int) {
	m := *math
	for x := max(x0, 0); x < min(x1, lineWidth); x++ {
		colour := in.Colour[x]
		if m.Black {
			colour = 0
		}
		switch {
		case m.Sources>>Source(in.Front[x])&1 == 0:
		case m.UseOther && in.OtherFront[x] != 0:
			colour = mix(colour, in.Other[x], m.Subtract, m.Half)
		default:
			colour = mix(colour, m.Fixed, m.Subtract, m.Half && !m.UseOther)
		}
		dst[x] = colour
	}
}

const maxLevel = 15

// dimmed is channel × level / 15, rounded to nearest.
var dimmed = func() (table [maxLevel + 1][32]uint16) {
	for level := range table {
		for channel := range table[level] {
			table[level][channel] = uint16((channel*level + maxLevel/2) / maxLevel)
		}
	}
	return table
}()

func dimGo(colours *Span, level, x0, x1 int) {
	table, out := &dimmed[level], colours[x0:x1]
	for i, colour := range out {
		out[i] = table[colour&31] | table[colour>>5&31]<<5 | table[colour>>10&31]<<10
	}
}

package kernel

// A colour is three channels of five bits: red lowest, then green, then blue.
const (
	ChannelMask = 0x1F
	GreenShift  = 5
	BlueShift   = 10
)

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
var dimmed = func() (table [maxLevel + 1][ChannelMask + 1]uint16) {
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
		out[i] = table[colour&ChannelMask] | table[colour>>GreenShift&ChannelMask]<<GreenShift | table[colour>>BlueShift&ChannelMask]<<BlueShift
	}
}

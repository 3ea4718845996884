package kernel

// Palette is CGRAM, arranged for lookup by shuffles. The zero Palette is all black.
//
// AVX2's shuffle looks up 32 indexes at once, but only in a table of 16. So each
// half of the palette is kept as 8 rows of 16 in which every row holds its XOR
// with the row before: a colour is the XOR of its column down to its own row,
// exactly, since every row before it cancels. NEON's tables are longer, so there
// the steps are the colours' own bytes. The Go kernel reads colours directly.
type Palette struct {
	colours [256]uint16
	steps   [2][256]byte // the low bytes, then the high
}

// Set changes one colour.
func (p *Palette) Set(index uint8, colour uint16) {
	const rowLength, halfLength = 16, 128
	change := p.colours[index] ^ colour
	if change == 0 {
		return
	}
	p.colours[index] = colour
	p.flip(index, change)
	if paletteInRows && index%halfLength < halfLength-rowLength {
		p.flip(index+rowLength, change)
	}
}

func (p *Palette) flip(index uint8, change uint16) {
	p.steps[0][index] ^= uint8(change)
	p.steps[1][index] ^= uint8(change >> 8)
}

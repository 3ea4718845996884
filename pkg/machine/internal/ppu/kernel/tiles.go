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

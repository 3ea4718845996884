package cart

// Plane is one bit plane of a row of a tile, from eight pixels in the bytes of
// pixels, leftmost lowest. Both coprocessors write tiles for the PPU.
func Plane(pixels uint64, plane int) uint8 {
	// gather moves the low bit of each byte into the top byte, the first to bit 7.
	const lowBits, gather = 0x0101010101010101, 0x8040201008040201
	return uint8((pixels >> (plane & 7) & lowBits) * gather >> 56)
}

// PlaneOffset is the distance from a row's plane 0 to another: tiles interleave planes in pairs.
func PlaneOffset(plane int) int { return plane>>1<<4 | plane&1 }

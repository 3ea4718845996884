package kernel

// The mode 7 field is 1024 pixels each way, in tiles of 8.
const (
	fieldBits = 10
	// fieldTile is the bits of a coordinate that choose a tile.
	fieldTile = (1<<fieldBits - 1) &^ 7
	// RayFractionBits is the fraction of a Ray's coordinates and steps.
	RayFractionBits = 8
)

// At is the byte of the field under the line's pixel x. The low bytes of VRAM's
// words are a map of 128x128 tiles, and the high bytes are the tiles' pixels.
func (r *Ray) At(vram *VRAM, x int) uint8 {
	return fieldByte(vram, (r.X+r.StepX*int32(x))>>RayFractionBits, (r.Y+r.StepY*int32(x))>>RayFractionBits, r.Outside)
}

func fieldByte(vram *VRAM, x, y int32, outside Outside) uint8 {
	tile := int32(vram[y&fieldTile<<5|x&fieldTile>>2])
	if outside != Wrap && (x|y)>>fieldBits != 0 {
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
		out[i] = tagged(fieldByte(vram, x>>RayFractionBits, y>>RayFractionBits, r.Outside), tag)
		x, y = x+r.StepX, y+r.StepY
	}
}

package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

const (
	extBGPriority = 0x80
	// mode7Dropped is the bits of a product that the hardware drops.
	mode7Dropped = 0x3F
	// mode7Sign is the sign of the difference between a scroll and the centre.
	mode7Sign = 0x2000
	// mode7Last is the last pixel and the last line, from which the flips count back.
	mode7Last = 255
)

// inMode7 reports whether a background exists in mode 7.
func (s *State) inMode7(bg int) bool { return bg == bg1 || bg == bg2 && s.setini&setiniExtBG != 0 }

// mode7Ray is the path of this line across the playing field. The hardware drops
// the low six bits of each product but the one that steps along the line.
func (s *State) mode7Ray() kernel.Ray {
	a, b, c, d := int32(s.matrix[0]), int32(s.matrix[1]), int32(s.matrix[2]), int32(s.matrix[3])
	centreX, centreY := int32(s.centre[0]), int32(s.centre[1])
	dx, dy := clipMode7(int32(s.m7ofs[0])-centreX), clipMode7(int32(s.m7ofs[1])-centreY)
	y := int32(s.backgroundLine(bg1)) // BG1's mosaic bit rules both backgrounds vertically
	if s.m7sel&m7selFlipY != 0 {
		y = mode7Last - y
	}
	ray := kernel.Ray{
		X:     a*dx&^mode7Dropped + b*dy&^mode7Dropped + b*y&^mode7Dropped + centreX<<kernel.RayFractionBits,
		Y:     c*dx&^mode7Dropped + d*dy&^mode7Dropped + d*y&^mode7Dropped + centreY<<kernel.RayFractionBits,
		StepX: a,
		StepY: c,
	}
	if s.m7sel&m7selFlipX != 0 {
		ray.X, ray.Y, ray.StepX, ray.StepY = ray.X+mode7Last*a, ray.Y+mode7Last*c, -a, -c
	}
	switch s.m7sel & (m7selBounded | m7selTile0) {
	case m7selBounded:
		ray.Outside = kernel.Transparent
	case m7selBounded | m7selTile0:
		ray.Outside = kernel.TileZero
	}
	return ray
}

// clipMode7 keeps ten bits and the sign of a 14-bit difference.
func clipMode7(v int32) int32 {
	if v&mode7Sign != 0 {
		return v | ^scrollMask
	}
	return v & scrollMask
}

// mode7Pixel makes a pixel of BG1, or of EXTBG's BG2, from a byte of the field.
func mode7Pixel(bg int, colour uint8) uint16 {
	depth := uint8(mode7Depth)
	if bg == bg2 {
		depth = extBGBackDepth
		if colour&extBGPriority != 0 {
			depth = extBGFrontDepth
		}
		colour &^= extBGPriority
	}
	if colour == 0 {
		return 0
	}
	return pixelTag(depth, uint16(sourceBG1+bg)) | uint16(colour)
}

// drawMode7 fills both backgrounds from x0 to x1. Mode 7 has no fetch stage: each
// pixel uses the registers of its own moment.
func (r *renderer) drawMode7(x0, x1 int, needed uint8) {
	s := r.s
	if s.mosaic&(1<<bg1|1<<bg2) != 0 {
		x0 -= x0 % s.mosaicSize()
	}
	ray := s.mode7Ray()
	r.kernels.Trace(&r.mode7[bg1], &s.vram, &ray, pixelTag(mode7Depth, sourceBG1), x0, x1)
	if needed>>bg2&1 != 0 {
		for x := x0; x < x1; x++ {
			r.mode7[bg2][x] = extBGPixels[uint8(r.mode7[bg1][x])]
		}
	}
}

var extBGPixels = func() (table [256]uint16) {
	for colour := range table {
		table[colour] = mode7Pixel(bg2, uint8(colour))
	}
	return table
}()

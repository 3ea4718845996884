package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// Leaving out what cannot be seen. A layer that reaches neither screen is not
// drawn, and colour math that adds nothing is not done. This is exact because the
// renderer makes only pixels, and neither would change one.

// neededLayers is the layers that can reach the picture.
func (s *State) neededLayers() uint8 {
	switch {
	case !s.rendering() || s.inidisp&inidispBrightness == 0:
		return 0
	case s.hires() || s.cgwsel&cgwselSubscreen != 0 && s.cgadsub&(cgadsubBackdrop|layerBits) != 0:
		return (s.tm | s.ts) & layerBits
	}
	return s.tm & layerBits
}

// addsNothing reports whether colour math would add or subtract black, without
// halving. Games often leave that on.
func (s *State) addsNothing(useOther, half bool, subscreenLayers uint8) bool {
	return s.coldata == 0 && (useOther && subscreenLayers == 0 || !useOther && !half)
}

// blend is a copy where no source takes part.
func (r *renderer) blend(dst *kernel.Span, in *kernel.Operands, math *kernel.Math, x0, x1 int) {
	if math.Sources == 0 && !math.Black {
		copy(dst[x0:x1], in.Colour[x0:x1])
	} else {
		r.kernels.Blend(dst, in, math, x0, x1)
	}
}

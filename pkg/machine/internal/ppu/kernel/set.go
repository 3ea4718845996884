package kernel

// Decode writes 8 pixels for each sliver, taken so many rows further into its
// tile (the row is XORed in, which suits flipped tiles too). It reports false
// only if all of them are transparent. dst needs room for one sliver more.
func (k Set) Decode(dst []uint16, vram *VRAM, slivers []Sliver, planes, row int) bool {
	if assembly && k.vectors {
		return decodeFast(dst, vram, slivers, planes, row)
	}
	return decodeGo(dst, vram, slivers, planes, row)
}

// Unzip deals the pixels of src, a multiple of 16, to even and odd in turn.
func (k Set) Unzip(even, odd, src []uint16) {
	if assembly && k.vectors {
		unzipFast(even, odd, src)
	} else {
		unzipGo(even, odd, src)
	}
}

// Overlay draws the opaque pixels of each sliver over what is there.
func (k Set) Overlay(dst *SpriteLine, vram *VRAM, slivers []PlacedSliver) {
	if assembly && k.vectors {
		overlayFast(dst, vram, slivers)
	} else {
		overlayGo(dst, vram, slivers)
	}
}

// Trace draws mode 7 pixels along a ray, with tag ORed into the opaque ones.
func (k Set) Trace(dst *Span, vram *VRAM, ray *Ray, tag uint16, x0, x1 int) {
	if assembly && k.vectors {
		traceFast(dst, vram, ray, tag, x0, x1)
	} else {
		traceGo(dst, vram, ray, tag, x0, x1)
	}
}

// Resolve writes the frontmost of the layers' pixels to front, and their colours.
func (k Set) Resolve(colours, front *Span, layers *Layers, palette *Palette, x0, x1 int) {
	if assembly && k.vectors {
		resolveFast(colours, front, layers, palette, x0, x1)
	} else {
		resolveGo(colours, front, layers, palette, x0, x1)
	}
}

// Blend does colour math.
func (k Set) Blend(dst *Span, in *Operands, math *Math, x0, x1 int) {
	if assembly && k.vectors {
		blendFast(dst, in, math, x0, x1)
	} else {
		blendGo(dst, in, math, x0, x1)
	}
}

// Dim scales colours by level / 15, for a level below 15.
func (k Set) Dim(colours *Span, level, x0, x1 int) {
	if assembly && k.vectors {
		dimFast(colours, level, x0, x1)
	} else {
		dimGo(colours, level, x0, x1)
	}
}

//go:build !purego

package kernel

//go:noescape
func decode2AVX2(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func decode4AVX2(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func decode8AVX2(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func overlayAVX2(dst *SpriteLine, vram *VRAM, slivers *PlacedSliver, count int)

//go:noescape
func unzipAVX2(even, odd, src *uint16, vectors int)

//go:noescape
func traceAVX2(dst *Span, vram *VRAM, x, y, stepX, stepY, noTile, noPixel int32, tag uint16, x0, x1 int)

//go:noescape
func resolveAVX2(colours, front *Span, layers *Layers, steps *[2][256]byte, x0, x1 int)

//go:noescape
func addAVX2(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)

//go:noescape
func subtractAVX2(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)

//go:noescape
func dimAVX2(colours *Span, fraction uint16, x0, x1 int)

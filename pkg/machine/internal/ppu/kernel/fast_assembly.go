//go:build (amd64 || arm64) && !purego

package kernel

const assembly = true

// The kernels in assembly: AVX2 on amd64, and NEON on arm64. They are exact because
// they do the same integer arithmetic as their Go twins, which TestAssemblyEqualsGo checks.
//
// The assembly checks no bounds, so these wrappers do. Each architecture defines
// every function named *Asm: in assembly, or in its Go file if the two need
// different arguments.

// inLine reports whether there are any pixels from x0 to x1, which must be on the line.
func inLine(x0, x1 int) bool {
	if x0 < 0 || x1 > lineWidth {
		panic("kernel: pixels outside the line")
	}
	return x0 < x1
}

func decodeFast(dst []uint16, vram *VRAM, slivers []Sliver, planes, row int) bool {
	pairs := (len(slivers) + 1) / 2
	if pairs == 0 {
		return false
	}
	_ = dst[pairs*lanes-1]
	first, last, rowBytes := &slivers[0], &slivers[len(slivers)-1], uint64(row&7*2)
	switch planes {
	case 2:
		return decode2Asm(&dst[0], vram, first, last, rowBytes)
	case 4:
		return decode4Asm(&dst[0], vram, first, last, rowBytes)
	}
	return decode8Asm(&dst[0], vram, first, last, rowBytes)
}

func unzipFast(even, odd, src []uint16) {
	if vectors := len(src) / lanes; vectors > 0 {
		_, _ = even[vectors*lanes/2-1], odd[vectors*lanes/2-1]
		unzipAsm(&even[0], &odd[0], &src[0], vectors)
	}
}

func overlayFast(dst *SpriteLine, vram *VRAM, slivers []PlacedSliver) {
	if len(slivers) > 0 {
		overlayAsm(dst, vram, &slivers[0], len(slivers))
	}
}

func traceFast(dst *Span, vram *VRAM, ray *Ray, tag uint16, x0, x1 int) {
	if !inLine(x0, x1) {
		return
	}
	const beyondField = ^(1<<(fieldBits+RayFractionBits) - 1)
	var noTile, noPixel int32
	if ray.Outside != Wrap {
		noTile = beyondField
	}
	if ray.Outside == Transparent {
		noPixel = beyondField
	}
	x, y := ray.X+ray.StepX*int32(x0), ray.Y+ray.StepY*int32(x0)
	traceAsm(dst, vram, x, y, ray.StepX, ray.StepY, noTile, noPixel, tag, x0, x1)
}

func resolveFast(colours, front *Span, layers *Layers, palette *Palette, x0, x1 int) {
	if inLine(x0, x1) {
		resolveAsm(colours, front, layers, &palette.steps, x0, x1)
	}
}

func maskIf(condition bool) uint16 {
	if condition {
		return 0xFFFF
	}
	return 0
}

func blendFast(dst *Span, in *Operands, math *Math, x0, x1 int) {
	if !inLine(x0, x1) {
		return
	}
	sources := spread[1][math.Sources] * 0xFF // a byte of ones for each
	keep, half, useOther := maskIf(!math.Black), maskIf(math.Half), maskIf(math.UseOther)
	if math.Subtract {
		subtractAsm(dst, in, sources, math.Fixed, keep, half, useOther, x0, x1)
	} else {
		addAsm(dst, in, sources, math.Fixed, keep, half, useOther, x0, x1)
	}
}

func dimFast(colours *Span, level, x0, x1 int) {
	if inLine(x0, x1) {
		dimAsm(colours, level, x0, x1)
	}
}

//go:noescape
func decode2Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func decode4Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func decode8Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)

//go:noescape
func overlayAsm(dst *SpriteLine, vram *VRAM, slivers *PlacedSliver, count int)

//go:noescape
func unzipAsm(even, odd, src *uint16, vectors int)

//go:noescape
func traceAsm(dst *Span, vram *VRAM, x, y, stepX, stepY, noTile, noPixel int32, tag uint16, x0, x1 int)

//go:noescape
func resolveAsm(colours, front *Span, layers *Layers, steps *[2][256]byte, x0, x1 int)

//go:noescape
func addAsm(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)

//go:noescape
func subtractAsm(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)

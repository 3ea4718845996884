//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../fast_avx2_amd64.s

const assembly = true

var haveAVX2 = cpu.X86.HasAVX2

// The kernels in AVX2. They are exact because they do the same integer arithmetic
// as their Go twins, which TestAssemblyEqualsGo checks.
//
// The assembly checks no bounds, so these wrappers do.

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
		return decode2AVX2(&dst[0], vram, first, last, rowBytes)
	case 4:
		return decode4AVX2(&dst[0], vram, first, last, rowBytes)
	}
	return decode8AVX2(&dst[0], vram, first, last, rowBytes)
}

func unzipFast(even, odd, src []uint16) {
	if vectors := len(src) / lanes; vectors > 0 {
		_, _ = even[vectors*lanes/2-1], odd[vectors*lanes/2-1]
		unzipAVX2(&even[0], &odd[0], &src[0], vectors)
	}
}

func overlayFast(dst *SpriteLine, vram *VRAM, slivers []PlacedSliver) {
	if len(slivers) > 0 {
		overlayAVX2(dst, vram, &slivers[0], len(slivers))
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
	traceAVX2(dst, vram, x, y, ray.StepX, ray.StepY, noTile, noPixel, tag, x0, x1)
}

func resolveFast(colours, front *Span, layers *Layers, palette *Palette, x0, x1 int) {
	if inLine(x0, x1) {
		resolveAVX2(colours, front, layers, &palette.steps, x0, x1)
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
		subtractAVX2(dst, in, sources, math.Fixed, keep, half, useOther, x0, x1)
	} else {
		addAVX2(dst, in, sources, math.Fixed, keep, half, useOther, x0, x1)
	}
}

// dimFast multiplies by level / 15 as a rounded 15-bit fraction, which is close
// enough to give the exact result for every channel.
func dimFast(colours *Span, level, x0, x1 int) {
	if inLine(x0, x1) {
		dimAVX2(colours, uint16(level<<15/maxLevel), x0, x1)
	}
}

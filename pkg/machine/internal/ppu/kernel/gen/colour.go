package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// pointers loads the elements of a parameter that points to count pointers.
func pointers(name string, count int) (list []Register) {
	table := load(name)
	for i := range count {
		pointer := GP64()
		MOVQ(Mem{Base: table, Disp: 8 * i}, pointer)
		list = append(list, pointer)
	}
	return list
}

// resolve looks up 32 colours at once, by shuffles: see Palette in the kernel package.
func resolve() {
	const rowsInHalf = 8
	lowBytes, sixteen, topBits := constant("lowBytes", 0x00FF), constant("sixteen", 0x1010), constant("topBits", 0x8080)
	function("resolveAsm", "func(colours, front *uint16, layers *[5]*uint16, steps *[2][256]byte, x0, x1 int)")
	layers := pointers("layers", 5)
	colours, front, steps := load("colours"), load("front"), load("steps")
	rowLength := inRegister(sixteen)
	overSpan(2*lanes, func(at func(Register) Mem) {
		var pixels [2]VecVirtual
		for i := range pixels {
			pixels[i] = inRegister(at(layers[0]).Offset(2 * lanes * i))
			for _, layer := range layers[1:] {
				VPMAXUW(at(layer).Offset(2*lanes*i), pixels[i], pixels[i])
			}
			VMOVDQU(pixels[i], at(front).Offset(2*lanes*i))
			VPAND(lowBytes, pixels[i], pixels[i])
		}
		indexes, upper := YMM(), YMM()
		VPACKUSWB(pixels[1], pixels[0], indexes)
		VPXOR(topBits, indexes, upper)
		anyUpper, low, high := GP32(), zero(), zero()
		VPMOVMSKB(indexes, anyUpper)

		// A shuffle gives zero for a negative index, so each pixel stops collecting
		// steps once the rows have passed its own.
		lookUp := func(indexes VecVirtual, firstRow int) {
			for row := firstRow; row < firstRow+rowsInHalf; row++ {
				for plane, sum := range []VecVirtual{low, high} {
					step := YMM()
					VBROADCASTI128(Mem{Base: steps, Disp: 256*plane + 16*row}, step)
					VPSHUFB(indexes, step, step)
					VPXOR(step, sum, sum)
				}
				if row+1 < firstRow+rowsInHalf {
					VPSUBSB(rowLength, indexes, indexes)
				}
			}
		}
		lookUp(indexes, 0)
		TESTL(anyUpper, anyUpper)
		JZ(LabelRef("store"))
		lookUp(upper, rowsInHalf)

		Label("store")
		VPUNPCKLBW(high, low, pixels[0])
		VPUNPCKHBW(high, low, pixels[1])
		VMOVDQU(pixels[0], at(colours))
		VMOVDQU(pixels[1], at(colours).Offset(2*lanes))
	})
}

var (
	sourceBits, lowBits, carryBits, colourBits, halfBits Mem
)

func declareColourConstants() {
	sourceBits = constant("sourceBits", 0x0700)
	lowBits, carryBits = constant("lowBits", 0x0421), constant("carryBits", 0x8420)
	colourBits, halfBits = constant("colourBits", 0x7FFF), constant("halfBits", 0x3DEF)
}

// blend adds all three channels at once. A pixel without math gets a second operand of
// black and no halving, which leaves it as it is. To subtract, it adds to the complement.
func blend(name string, subtract bool) {
	function(name, "func(dst *uint16, in *[4]*uint16, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)")
	in := pointers("in", 4)
	colour, front, other, otherFront := in[0], in[1], in[2], in[3]
	dst, sources := load("dst"), YMM()
	VMOVQ(load("sources"), sources.AsX())
	VPBROADCASTQ(sources.AsX(), sources)
	fixed, keep, half, useOther := wordParam("fixed"), wordParam("keep"), wordParam("half"), wordParam("useOther")
	none := zero()
	overSpan(lanes, func(at func(Register) Mem) {
		math, first, second, backdrop, halve := YMM(), YMM(), YMM(), YMM(), YMM()
		VMOVDQU(at(front), math)
		VPAND(sourceBits, math, math)
		VPSHUFB(math, sources, math)
		VPSRAW(U8(15), math, math)
		VPAND(at(colour), keep, first)

		VPCMPEQW(at(otherFront), none, backdrop)
		VPANDN(useOther, backdrop, halve)
		VPBLENDVB(halve, at(other), fixed, second)
		VPAND(math, second, second)
		VPAND(useOther, backdrop, backdrop)
		VPANDN(half, backdrop, halve)
		VPAND(math, halve, halve)

		if subtract {
			VPXOR(colourBits, first, first)
		}
		// Without the low bits that differ each channel's sum is even, which keeps its carry apart from the next channel.
		whole, halved, carries, full := YMM(), YMM(), YMM(), YMM()
		VPADDW(first, second, whole)
		VPXOR(first, second, halved)
		VPAND(lowBits, halved, halved)
		VPSUBW(halved, whole, halved)
		VPAND(carryBits, halved, carries)
		VPSUBW(carries, whole, whole)
		VPSRLW(U8(5), carries, full)
		VPSUBW(full, carries, full)
		VPOR(full, whole, whole)
		if subtract {
			VPXOR(colourBits, whole, whole)
			VPSRLW(U8(1), whole, halved)
			VPAND(halfBits, halved, halved)
		} else {
			VPSRLW(U8(1), halved, halved)
		}
		VPBLENDVB(halve, halved, whole, whole)
		VMOVDQU(whole, at(dst))
	})
}

func dim() {
	function("dimAVX2", "func(colours *uint16, fraction uint16, x0, x1 int)")
	colours, fraction, low := load("colours"), wordParam("fraction"), inRegister(constant("red", 0x001F))
	overSpan(lanes, func(at func(Register) Mem) {
		in, out := inRegister(at(colours)), zero()
		for _, shift := range []U8{0, 5, 10} {
			channel := YMM()
			VPSRLW(shift, in, channel)
			VPAND(low, channel, channel)
			VPMULHRSW(fraction, channel, channel)
			VPSLLW(shift, channel, channel)
			VPOR(channel, out, out)
		}
		VMOVDQU(out, at(colours))
	})
}

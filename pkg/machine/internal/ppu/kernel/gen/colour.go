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

// resolve looks colours up one by one, which beats a gather on most processors,
// unless all 16 pixels are the same.
func resolve() {
	function("resolveAVX2", "func(colours, front *uint16, layers *[5]*uint16, palette *[256]uint16, x0, x1 int)")
	layers := pointers("layers", 5)
	colours, front, palette := load("colours"), load("front"), load("palette")
	overSpan(func(at func(Register) Mem) {
		pixels := inRegister(at(layers[0]))
		for _, layer := range layers[1:] {
			VPMAXUW(at(layer), pixels, pixels)
		}
		VMOVDQU(pixels, at(front))

		first, index := YMM(), GP64()
		VPBROADCASTW(pixels.AsX(), first)
		VPXOR(pixels, first, first)
		VPTEST(first, first)
		JNZ(LabelRef("varied"))
		MOVBQZX(at(front), index)
		VMOVDQU(broadcast(Mem{Base: palette, Index: index, Scale: 2}), at(colours))
		JMP(LabelRef("next"))

		Label("varied")
		for i := range lanes {
			MOVBQZX(at(front).Offset(2*i), index)
			MOVWLZX(Mem{Base: palette, Index: index, Scale: 2}, index.As32())
			MOVW(index.As16(), at(colours).Offset(2*i))
		}
		Label("next")
	})
}

var (
	channelMasks []Mem
	sourceBits   Mem
)

func declareColourConstants() {
	sourceBits = constant("sourceBits", 0x0700)
	channelMasks = []Mem{constant("red", 0x001F), constant("green", 0x03E0), constant("blue", 0x7C00)}
}

// blend works on each channel where it lies in the word: the sum of two fits, and
// the channel's mask is also its limit. A pixel without math gets a second
// operand of black and no halving, which leaves it as it is.
func blend(name string, operate func(...Op)) {
	function(name, "func(dst *uint16, in *[4]*uint16, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)")
	in := pointers("in", 4)
	colour, front, other, otherFront := in[0], in[1], in[2], in[3]
	dst, sources := load("dst"), YMM()
	VMOVQ(load("sources"), sources.AsX())
	VPBROADCASTQ(sources.AsX(), sources)
	fixed, keep, half, useOther := wordParam("fixed"), wordParam("keep"), wordParam("half"), wordParam("useOther")
	none := zero()
	overSpan(func(at func(Register) Mem) {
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

		whole, halved := zero(), zero()
		for _, mask := range channelMasks {
			a, b := YMM(), YMM()
			VPAND(mask, first, a)
			VPAND(mask, second, b)
			operate(b, a, a)
			VPMINUW(mask, a, b)
			VPOR(b, whole, whole)
			VPSRLW(U8(1), a, a)
			VPAND(mask, a, a)
			VPOR(a, halved, halved)
		}
		VPBLENDVB(halve, halved, whole, whole)
		VMOVDQU(whole, at(dst))
	})
}

func dim() {
	function("dimAVX2", "func(colours *uint16, fraction uint16, x0, x1 int)")
	colours, fraction, low := load("colours"), wordParam("fraction"), inRegister(channelMasks[0])
	overSpan(func(at func(Register) Mem) {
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

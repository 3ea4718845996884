package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// trace does 8 pixels a step, in two passes so that no gather waits for another:
// the first reads tile numbers and notes each pixel's address, the second reads
// the pixels. Every address is below 32 KiB, so the 4-byte reads stay in VRAM.
func trace() {
	const step = 8
	var (
		ramp      = constant("ramp", 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0)
		mapRow    = constant("mapRow", 0x7F00, 0)
		mapColumn = constant("mapColumn", 0x00FE, 0)
		tileRow   = constant("tileRow", 0x0070, 0)
		tileCol   = constant("tileColumn", 0x000E, 0)
		lowByte   = constant("lowByte", 0x00FF, 0)
	)
	function("traceAsm", "func(dst *uint16, vram *[65536]byte, x, y, stepX, stepY, noTile, noPixel int32, tag uint16, x0, x1 int)")
	addresses := AllocLocal(4 * (256 + step))
	vram, at, end := load("vram"), load("x0"), load("x1")
	start := func(origin, stride string) (position, advance VecVirtual) {
		position, advance = dwordParam(origin), dwordParam(stride)
		offsets := YMM()
		VPMULLD(ramp, advance, offsets)
		VPADDD(offsets, position, position)
		VPSLLD(U8(3), advance, advance)
		return position, advance
	}
	x, stepX := start("x", "stepX")
	y, stepY := start("y", "stepY")
	noTile, noPixel, none := dwordParam("noTile"), dwordParam("noPixel"), zero()

	field := func(v VecVirtual, shift uint8, mask Mem) VecVirtual {
		out := YMM()
		VPSRLD(U8(shift), v, out)
		VPAND(mask, out, out)
		return out
	}
	inside := func(beyond VecVirtual) VecVirtual {
		out := YMM()
		VPOR(x, y, out)
		VPAND(beyond, out, out)
		VPCMPEQD(none, out, out)
		return out
	}
	// gather reads a byte for each lane whose mask has its top bit set, and 0 for the rest.
	gather := func(address, mask VecVirtual, offset int) VecVirtual {
		out := zero()
		VPGATHERDD(mask, Mem{Base: vram, Index: address, Scale: 1, Disp: offset}, out)
		VPAND(lowByte, out, out)
		VPOR(address, address, address) // keeps avo from giving out the same register: a gather forbids it
		return out
	}

	Label("tiles")
	address := field(y, 3, mapRow)
	VPOR(field(x, 10, mapColumn), address, address)
	pixel := gather(address, inside(noTile), 0)
	VPSLLD(U8(7), pixel, pixel)
	VPOR(field(y, 4, tileRow), pixel, pixel)
	VPOR(field(x, 7, tileCol), pixel, pixel)
	wanted := inside(noPixel)
	VPSLLD(U8(31), wanted, wanted)
	VPOR(wanted, pixel, pixel)
	VMOVDQU(pixel, addresses.Idx(at, 4))
	VPADDD(stepX, x, x)
	VPADDD(stepY, y, y)
	ADDQ(U8(step), at)
	CMPQ(at, end)
	JLT(LabelRef("tiles"))

	dst, tag := load("dst"), wordParam("tag")
	Load(Param("x0"), at)
	Label("pixels")
	mask, address := inRegister(addresses.Idx(at, 4)), YMM()
	VPBLENDW(U8(0xAA), none, mask, address)
	colours, high, tags := gather(address, mask, 1), XMM(), XMM()
	VEXTRACTI128(U8(1), colours, high)
	VPACKUSDW(high, colours.AsX(), high)
	VPSIGNW(high, tag.AsX(), tags)
	VPOR(tags, high, high)
	VMOVDQU(high, Mem{Base: dst, Index: at, Scale: 2})
	ADDQ(U8(step), at)
	CMPQ(at, end)
	JLT(LabelRef("pixels"))
	leave()
}

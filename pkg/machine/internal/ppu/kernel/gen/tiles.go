package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	planePairBytes = 16
	sliverBytes    = 4
	mirroredBit    = 11
)

var (
	pixelBits    Mem // each pixel's bit, in both bytes of a pair of planes
	mirrorBits   Mem // what mirroring changes in that
	byteOnes     Mem
	planeWeights [4]Mem
)

func declareTileConstants() {
	var normal, change []uint16
	for x := range 8 {
		normal = append(normal, 0x8080>>x)
		change = append(change, 0x8080>>x^0x0101<<x)
	}
	pixelBits, mirrorBits = constant("pixelBits", normal...), constant("mirrorBits", change...)
	byteOnes = constant("byteOnes", 0x0101)
	for pair := range planeWeights {
		planeWeights[pair] = constant(fmt.Sprint("planeWeights", pair), 0x0201<<(2*pair))
	}
}

// decoder holds the constants that turn bitplanes into colour indexes.
type decoder struct {
	bits, mirror, ones, zero VecVirtual
	weights                  []VecVirtual
}

func newDecoder(planes int) decoder {
	d := decoder{inRegister(pixelBits), inRegister(mirrorBits), inRegister(byteOnes), zero(), nil}
	for _, weights := range planeWeights[:planes/2] {
		d.weights = append(d.weights, inRegister(weights))
	}
	return d
}

// indexes decodes a sliver in each half of a vector. fetch gives a pair of planes
// in every word; each word keeps its own pixel's bits and adds up their weights.
func (d decoder) indexes(tags VecVirtual, fetch func(offset int) VecVirtual) (sum VecVirtual) {
	bits := YMM()
	VPSLLW(U8(15-mirroredBit), tags, bits)
	VPSRAW(U8(15), bits, bits)
	VPAND(d.mirror, bits, bits)
	VPXOR(d.bits, bits, bits)
	for pair, weights := range d.weights {
		v := fetch(pair * planePairBytes)
		VPAND(bits, v, v)
		VPMINUB(d.ones, v, v)
		VPMADDUBSW(v, weights, v)
		if pair == 0 {
			sum = v
		} else {
			VPOR(v, sum, sum)
		}
	}
	return sum
}

func broadcast(word Mem) VecVirtual {
	v := YMM()
	VPBROADCASTW(word, v)
	return v
}

// halves fills the low half of a vector with one word and the high half with another.
func halves(low, high Mem) VecVirtual {
	v := broadcast(low)
	VPBLENDD(U8(0xF0), broadcast(high), v, v)
	return v
}

// decode does two slivers a step. An odd one at the end is done twice.
func decode(planes int) {
	function(fmt.Sprintf("decode%dAsm", planes), "func(dst *uint16, vram *[65536]byte, first, last *uint16, rowBytes uint64) (opaque bool)")
	dst, vram, left, last, row := load("dst"), load("vram"), load("first"), load("last"), load("rowBytes")
	d, seen := newDecoder(planes), zero()

	Label("loop")
	right := GP64()
	LEAQ(Mem{Base: left, Disp: sliverBytes}, right)
	CMPQ(right, last)
	CMOVQHI(last, right)
	var rows [2]Mem
	for i, sliver := range []Register{left, right} {
		address := GP64()
		MOVWQZX(Mem{Base: sliver}, address)
		XORQ(row, address)
		rows[i] = Mem{Base: vram, Index: address, Scale: 1}
	}
	tags := halves(Mem{Base: left, Disp: 2}, Mem{Base: right, Disp: 2})
	pixels := d.indexes(tags, func(offset int) VecVirtual { return halves(rows[0].Offset(offset), rows[1].Offset(offset)) })
	VPOR(pixels, seen, seen)
	VPSIGNW(pixels, tags, tags) // clears the tags of transparent pixels
	VPOR(tags, pixels, pixels)
	VMOVDQU(pixels, Mem{Base: dst})
	ADDQ(U8(2*lanes), dst)
	ADDQ(U8(2*sliverBytes), left)
	CMPQ(left, last)
	JLS(LabelRef("loop"))

	opaque := GP8()
	VPTEST(seen, seen)
	SETNE(opaque)
	Store(opaque, Return("opaque"))
	leave()
}

func overlay() {
	const lastX = 256 + 8
	function("overlayAsm", "func(dst *uint16, vram *[65536]byte, slivers *uint16, count int)")
	dst, vram, sliver, count := load("dst"), load("vram"), load("slivers"), load("count")
	d, limit := newDecoder(4), GP64()
	MOVQ(U32(lastX), limit)

	Label("loop")
	address, x := GP64(), GP64()
	MOVWQZX(Mem{Base: sliver}, address)
	MOVL(Mem{Base: sliver, Disp: sliverBytes}, x.As32())
	CMPQ(x, limit) // never write outside the line
	CMOVQHI(limit, x)
	tags := broadcast(Mem{Base: sliver, Disp: 2})
	pixels := d.indexes(tags, func(offset int) VecVirtual {
		return broadcast(Mem{Base: vram, Index: address, Scale: 1, Disp: offset})
	}).AsX()
	transparent, line := XMM(), Mem{Base: dst, Index: x, Scale: 2}
	VPCMPEQW(d.zero.AsX(), pixels, transparent)
	VPOR(tags.AsX(), pixels, pixels)
	VPBLENDVB(transparent, line, pixels, pixels)
	VMOVDQU(pixels, line)
	ADDQ(U8(sliverBytes+4), sliver)
	DECQ(count)
	JNZ(LabelRef("loop"))
	leave()
}

func unzip() {
	order := constant("evenThenOdd", 0x0100, 0x0504, 0x0908, 0x0D0C, 0x0302, 0x0706, 0x0B0A, 0x0F0E)
	function("unzipAsm", "func(even, odd, src *uint16, vectors int)")
	even, odd, src, count := load("even"), load("odd"), load("src"), load("vectors")
	Label("loop")
	v := inRegister(Mem{Base: src})
	VPSHUFB(order, v, v)
	VPERMQ(U8(0b11_01_10_00), v, v)
	VMOVDQU(v.AsX(), Mem{Base: even})
	VEXTRACTI128(U8(1), v, Mem{Base: odd})
	ADDQ(U8(2*lanes), src)
	ADDQ(U8(lanes), even)
	ADDQ(U8(lanes), odd)
	DECQ(count)
	JNZ(LabelRef("loop"))
	leave()
}

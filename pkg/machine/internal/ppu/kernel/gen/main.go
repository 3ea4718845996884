// Command gen writes the kernel package's AVX2 assembly. It is a module of its
// own so that avo is no dependency of snesbench. Run it with `go generate`.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lanes = 16 // pixels in a vector

func main() {
	ConstraintExpr("!purego")
	declareTileConstants()
	declareColourConstants()
	decode(2)
	decode(4)
	decode(8)
	overlay()
	unzip()
	trace()
	resolve()
	blend("addAsm", false)
	blend("subtractAsm", true)
	dim()
	Generate()
}

// function starts a function. Its Go declaration, with precise pointer types, is
// in the kernel package, and go vet checks that the two agree.
func function(name, signature string) { TEXT(name, 0, signature) }

func load(name string) Register { return Load(Param(name), GP64()) }

// wordParam and dwordParam fill a vector with a parameter.
func wordParam(name string) VecVirtual  { return broadcastParam(name, VPBROADCASTW) }
func dwordParam(name string) VecVirtual { return broadcastParam(name, VPBROADCASTD) }

func broadcastParam(name string, broadcast func(...Op)) VecVirtual {
	v := YMM()
	VMOVD(Load(Param(name), GP32()), v.AsX())
	broadcast(v.AsX(), v)
	return v
}

// constant declares a vector of 16 words, repeating the pattern given.
func constant(name string, pattern ...uint16) Mem {
	mem := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < lanes; i += 4 {
		var quad uint64
		for j := range 4 {
			quad |= uint64(pattern[(i+j)%len(pattern)]) << (16 * j)
		}
		DATA(2*i, U64(quad))
	}
	return mem
}

func inRegister(mem Mem) VecVirtual {
	v := YMM()
	VMOVDQU(mem, v)
	return v
}

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// overSpan runs body for each step of pixels from parameter x0 to x1, and returns from
// the function. at addresses the current vector of a span.
func overSpan(step U8, body func(at func(span Register) Mem)) {
	x, end := load("x0"), load("x1")
	Label("loop")
	body(func(span Register) Mem { return Mem{Base: span, Index: x, Scale: 2} })
	ADDQ(step, x)
	CMPQ(x, end)
	JLT(LabelRef("loop"))
	leave()
}

func leave() {
	VZEROUPPER()
	RET()
}

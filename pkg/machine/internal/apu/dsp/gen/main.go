// Command gen writes the AVX2 twins of the DSP's kernels. Each takes pointers and
// a count above zero that is a whole number of vectors. fast_kernels.go says what
// they do.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	stereoBytes = 4
	firTaps     = 8
	voices      = 8
	voiceBytes  = 1024 * stereoBytes // one voice's row of panned
)

func main() {
	ConstraintExpr("!purego")
	resample()
	pan()
	mixVoices()
	readRing()
	filter()
	feedBack()
	mixOutput()
	Generate()
}

func param(name string) Register { return Load(Param(name), GP64()) }

// pairs repeats a 32-bit parameter, a left and a right word, across a vector.
func pairs(name string) VecVirtual {
	v := YMM()
	VMOVD(Load(Param(name), GP32()), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// evenMask clears bit 0 of each word.
func evenMask() VecVirtual {
	v := YMM()
	VPCMPEQW(v, v, v)
	VPADDW(v, v, v)
	return v
}

// product is the low word of a*b>>shift in each word.
func product(a Op, b VecVirtual, shift uint8) VecVirtual {
	high, low := YMM(), YMM()
	VPMULHW(a, b, high)
	VPMULLW(a, b, low)
	VPSLLW(U8(16-shift), high, high)
	VPSRLW(U8(shift), low, low)
	VPOR(low, high, high)
	return high
}

// loop ends a function with body, run for sample i = 0, step, ... below count.
func loop(step uint8, body func(i Register)) {
	count, i := param("count"), GP64()
	XORQ(i, i)
	Label("next")
	body(i)
	ADDQ(U8(step), i)
	CMPQ(i, count)
	JLT(LabelRef("next"))
	VZEROUPPER()
	RET()
}

func words(base, i Register) Mem   { return Mem{Base: base, Index: i, Scale: 2} }
func stereos(base, i Register) Mem { return Mem{Base: base, Index: i, Scale: stereoBytes} }

func resample() {
	TEXT("resampleAsm", NOSPLIT, "func(outputs *int16, levels *uint16, decoded *int16, weights *[256][4]int16, position, pitch uint32, count int)")
	outputs, levels, decoded, weights := param("outputs"), param("levels"), param("decoded"), param("weights")
	position, pitch, even := Load(Param("position"), GP32()), Load(Param("pitch"), GP32()), evenMask()
	loop(16, func(i Register) {
		// A sample's four inputs and four weights take a quarter of a vector each.
		// Samples 0-7 go to the low halves, so the transposition stays within halves.
		var inputs, factors, terms [4]VecVirtual
		for sample := range 16 {
			whole, fraction := GP64(), GP64()
			MOVL(position, whole.As32())
			SHRL(U8(4), whole.As32())
			MOVBLZX(whole.As8(), fraction.As32())
			SHRL(U8(8), whole.As32())
			ADDL(pitch, position)
			vector, quarter := sample%8/2, sample/8*2+sample%2
			insert(&inputs[vector], quarter, words(decoded, whole))
			insert(&factors[vector], quarter, Mem{Base: weights, Index: fraction, Scale: 8})
			if quarter == 3 {
				terms[vector] = product(inputs[vector], factors[vector], 11)
			}
		}
		taps := transpose(terms)
		VPADDW(taps[1], taps[0], taps[0])
		VPADDW(taps[2], taps[0], taps[0])
		VPADDSW(taps[3], taps[0], taps[0])
		VPAND(even, taps[0], taps[0])
		out := product(words(levels, i), taps[0], 11)
		VPAND(even, out, out)
		VMOVDQU(out, words(outputs, i))
	})
}

func insert(into *VecVirtual, quarter int, from Mem) {
	v := YMM()
	VPBROADCASTQ(from, v)
	if quarter == 0 {
		*into = v
		return
	}
	VPBLENDD(U8(3<<(2*quarter)), v, *into, *into)
}

// transpose turns four vectors of samples into four vectors of taps.
func transpose(v [4]VecVirtual) [4]VecVirtual {
	weave := func(a, b VecVirtual) (low, high VecVirtual) {
		low, high = YMM(), YMM()
		VPUNPCKLWD(b, a, low)
		VPUNPCKHWD(b, a, high)
		return low, high
	}
	early01, early23 := weave(weave(v[0], v[1]))
	late01, late23 := weave(weave(v[2], v[3]))
	taps := [4]VecVirtual{YMM(), YMM(), YMM(), YMM()}
	VPUNPCKLQDQ(late01, early01, taps[0])
	VPUNPCKHQDQ(late01, early01, taps[1])
	VPUNPCKLQDQ(late23, early23, taps[2])
	VPUNPCKHQDQ(late23, early23, taps[3])
	return taps
}

func pan() {
	TEXT("panAsm", NOSPLIT, "func(panned *[2]int16, outputs *int16, volumes uint32, count int)")
	panned, outputs, volumes := param("panned"), param("outputs"), pairs("volumes")
	loop(8, func(i Register) {
		low, both := YMM(), YMM()
		VPMOVZXWD(words(outputs, i), low)
		VPSLLD(U8(16), low, both)
		VPOR(low, both, both)
		VMOVDQU(product(volumes, both, 7), stereos(panned, i))
	})
}

func mixVoices() {
	TEXT("mixVoicesAsm", NOSPLIT, "func(mixed, panned *[2]int16, set uint32, count int)")
	mixed, panned, set := param("mixed"), param("panned"), Load(Param("set"), GP32())
	loop(8, func(i Register) {
		sum := YMM()
		VPXOR(sum, sum, sum)
		for n := range voices {
			skip := "skip" + string(rune('0'+n))
			TESTL(U32(1<<n), set)
			JZ(LabelRef(skip))
			VPADDSW(stereos(panned, i).Offset(n*voiceBytes), sum, sum)
			Label(skip)
		}
		VMOVDQU(sum, stereos(mixed, i))
	})
}

func readRing() {
	TEXT("readRingAsm", NOSPLIT, "func(input *[2]int16, ring *uint8, count int)")
	input, ring := param("input"), param("ring")
	loop(8, func(i Register) {
		v := YMM()
		VMOVDQU(stereos(ring, i), v)
		VPSRAW(U8(1), v, v)
		VMOVDQU(v, stereos(input, i))
	})
}

func filter() {
	TEXT("filterAsm", NOSPLIT, "func(filtered, input *[2]int16, taps *[8]int16, count int)")
	filtered, input, table, even := param("filtered"), param("input"), param("taps"), evenMask()
	var taps [firTaps]VecVirtual
	for tap := range taps {
		taps[tap] = YMM()
		VPBROADCASTW(Mem{Base: table, Disp: 2 * tap}, taps[tap])
	}
	loop(8, func(i Register) {
		term := func(tap int) VecVirtual { return product(stereos(input, i).Offset(tap*stereoBytes), taps[tap], 6) }
		sum := term(0)
		for tap := 1; tap < firTaps-1; tap++ {
			VPADDW(term(tap), sum, sum)
		}
		VPADDSW(term(firTaps-1), sum, sum)
		VPAND(even, sum, sum)
		VMOVDQU(sum, stereos(filtered, i))
	})
}

func feedBack() {
	TEXT("feedBackAsm", NOSPLIT, "func(ring *uint8, mixed, filtered *[2]int16, volumes uint32, count int)")
	ring, mixed, filtered, volumes, even := param("ring"), param("mixed"), param("filtered"), pairs("volumes"), evenMask()
	loop(8, func(i Register) {
		sum := product(stereos(filtered, i), volumes, 7)
		VPADDSW(stereos(mixed, i), sum, sum)
		VPAND(even, sum, sum)
		VMOVDQU(sum, stereos(ring, i))
	})
}

func mixOutput() {
	TEXT("mixOutputAsm", NOSPLIT, "func(out *int16, mixed, filtered *[2]int16, mainVolumes, echoVolumes uint32, count int)")
	out, mixed, filtered, mainVolumes, echoVolumes := param("out"), param("mixed"), param("filtered"), pairs("mainVolumes"), pairs("echoVolumes")
	loop(8, func(i Register) {
		sum := product(stereos(mixed, i), mainVolumes, 7)
		VPADDSW(product(stereos(filtered, i), echoVolumes, 7), sum, sum)
		VMOVDQU(sum, stereos(out, i))
	})
}

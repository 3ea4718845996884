//go:build !purego

// The kernels in the NEON of ARMv8.0. fast_kernels.go says what they do, and
// fast_kernels_assembly.go why they are exact. Each takes a count above zero, and does
// 8 samples a step. They leave alone R18, R27 and R28, which the platform and Go reserve.

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these four. They work on 8 signed words, and take the numbers
// of vector registers, with the result last. The fields are those of Arm's encoding
// classes "Advanced SIMD three same" and "Advanced SIMD shift by immediate".
#define FULL_WIDTH (1<<30)
#define THREE_SAME(opcode, m, n, d) WORD $(FULL_WIDTH | 0b01110<<24 | 0b01<<22 | 1<<21 | (m)<<16 | (opcode)<<11 | 1<<10 | (n)<<5 | (d))
#define SHIFT_RIGHT(opcode, by, n, d) WORD $(FULL_WIDTH | 0b011110<<23 | (32-(by))<<16 | (opcode)<<11 | 1<<10 | (n)<<5 | (d))

#define SQADD(m, n, d) THREE_SAME(0b00001, m, n, d) // d = n + m, saturated
#define MLA(m, n, d) THREE_SAME(0b10010, m, n, d) // d += n * m
#define SQDMULH(m, n, d) THREE_SAME(0b10110, m, n, d) // d = n * m >> FRACTION_BITS, saturated
#define SSHR(by, n, d) SHIFT_RIGHT(0b00000, by, n, d) // d = n >> by

#define FRACTION_BITS 15

// PRODUCT is the low word of sample * factor >> bits, for a factor that SPLIT has
// made a whole part and a fraction. That is exact because only the fraction's product
// has bits to drop, and it cannot saturate because the fraction is not negative.
#define PRODUCT(sample, whole, fraction, d) \
	SQDMULH(fraction, sample, d); \
	MLA(whole, sample, d)

// SPLIT leaves the whole part in place of the factor, which it needs by name and by number.
#define SPLIT(bits, factor, number, fraction) \
	VSHL  $(16-bits), factor.H8, fraction.H8; \
	VUSHR $1, fraction.H8, fraction.H8; \
	SSHR(bits, number, number)

// EVEN clears bit 0 of each word.
#define EVEN V31
#define LOAD_EVEN \
	MOVD $~1, R15; \
	VDUP R15, EVEN.H8

#define REPEAT(label, count) \
	SUBS $8, count; \
	BGT  label

#define STEREO_BYTES 4

#define DECODED R2
#define WEIGHTS R3
#define POSITION R4
#define PITCH R5
#define WHOLE_WORDS R7

// TAKE_SAMPLE loads a sample's four inputs and four weights.
#define TAKE_SAMPLE(inputs, weights) \
	AND   POSITION>>(const_positionBits-1), WHOLE_WORDS, R8; \
	UBFX  $const_weightShift, POSITION, $8, R9; \
	FMOVD (DECODED)(R8), inputs; \
	FMOVD (WEIGHTS)(R9<<3), weights; \
	ADDW  PITCH, POSITION

// WEIGH_PAIR leaves the terms of two samples, side by side for each tap. A weight is
// a fraction below 1, as is a level.
#define WEIGH_PAIR(terms) \
	TAKE_SAMPLE(F4, F5); \
	TAKE_SAMPLE(F6, F7); \
	VZIP1 V6.H8, V4.H8, V4.H8; \
	VZIP1 V7.H8, V5.H8, V5.H8; \
	VSHL  $(FRACTION_BITS-const_weightBits), V5.H8, V5.H8; \
	SQDMULH(5, 4, terms)

// func resampleAsm(outputs *int16, levels *uint16, decoded *int16, weights *[256][4]int16, position, pitch uint32, count int)
TEXT ·resampleAsm(SB), NOSPLIT, $0-48
	MOVD  outputs+0(FP), R0
	MOVD  levels+8(FP), R1
	MOVD  decoded+16(FP), DECODED
	MOVD  weights+24(FP), WEIGHTS
	MOVWU position+32(FP), POSITION
	MOVWU pitch+36(FP), PITCH
	MOVD  count+40(FP), R6
	MOVD  $~1, WHOLE_WORDS
	LOAD_EVEN

next:
	WEIGH_PAIR(0)
	WEIGH_PAIR(1)
	WEIGH_PAIR(2)
	WEIGH_PAIR(3)

	// Four vectors of samples become four vectors of taps.
	VZIP1 V1.S4, V0.S4, V4.S4
	VZIP2 V1.S4, V0.S4, V5.S4
	VZIP1 V3.S4, V2.S4, V6.S4
	VZIP2 V3.S4, V2.S4, V7.S4
	VZIP1 V6.D2, V4.D2, V0.D2
	VZIP2 V6.D2, V4.D2, V1.D2
	VZIP1 V7.D2, V5.D2, V2.D2
	VZIP2 V7.D2, V5.D2, V3.D2

	VADD V1.H8, V0.H8, V0.H8
	VADD V2.H8, V0.H8, V0.H8
	SQADD(3, 0, 0)
	VAND EVEN.B16, V0.B16, V0.B16

	VLD1.P 16(R1), [V1.H8]
	VSHL   $(FRACTION_BITS-const_levelBits), V1.H8, V1.H8
	SQDMULH(1, 0, 0)
	VAND   EVEN.B16, V0.B16, V0.B16
	VST1.P [V0.H8], 16(R0)
	REPEAT(next, R6)
	RET

// SPLIT_VOLUMES repeats R15, a left and a right word, and splits it.
#define SPLIT_VOLUMES(whole, number, fraction) \
	VDUP R15, whole.S4; \
	SPLIT(const_volumeBits, whole, number, fraction)

// SCALE multiplies V0 and V1 by split volumes.
#define SCALE(whole, fraction, early, late) \
	PRODUCT(0, whole, fraction, early); \
	PRODUCT(1, whole, fraction, late)

// func panAsm(panned *stereo, outputs *int16, volumes uint32, count int)
TEXT ·panAsm(SB), NOSPLIT, $0-32
	MOVD  panned+0(FP), R0
	MOVD  outputs+8(FP), R1
	MOVD  count+24(FP), R2
	MOVWU volumes+16(FP), R15
	SPLIT_VOLUMES(V16, 16, V17)

next:
	VLD1.P 16(R1), [V2.H8]
	VZIP1  V2.H8, V2.H8, V0.H8
	VZIP2  V2.H8, V2.H8, V1.H8
	SCALE(16, 17, 2, 3)
	VST1.P [V2.H8, V3.H8], 32(R0)
	REPEAT(next, R2)
	RET

// ADD_VOICE adds voice n to V0 and V1, if it is in the set.
#define ADD_VOICE(n, skip) \
	TBZ  $n, R2, skip; \
	ADD  $(n*const_slots*STEREO_BYTES), R1, R4; \
	VLD1 (R4), [V2.H8, V3.H8]; \
	SQADD(2, 0, 0); \
	SQADD(3, 1, 1); \
skip:

// func mixVoicesAsm(mixed, panned *stereo, set uint32, count int)
TEXT ·mixVoicesAsm(SB), NOSPLIT, $0-32
	MOVD  mixed+0(FP), R0
	MOVD  panned+8(FP), R1
	MOVWU set+16(FP), R2
	MOVD  count+24(FP), R3

next:
	VMOVI  $0, V0.B16
	VMOVI  $0, V1.B16
	ADD_VOICE(0, after0)
	ADD_VOICE(1, after1)
	ADD_VOICE(2, after2)
	ADD_VOICE(3, after3)
	ADD_VOICE(4, after4)
	ADD_VOICE(5, after5)
	ADD_VOICE(6, after6)
	ADD_VOICE(7, after7)
	VST1.P [V0.H8, V1.H8], 32(R0)
	ADD    $32, R1
	REPEAT(next, R3)
	RET

// func readRingAsm(input *stereo, ring *uint8, count int)
TEXT ·readRingAsm(SB), NOSPLIT, $0-24
	MOVD input+0(FP), R0
	MOVD ring+8(FP), R1
	MOVD count+16(FP), R2

next:
	VLD1.P 32(R1), [V0.H8, V1.H8]
	SSHR(1, 0, 0)
	SSHR(1, 1, 1)
	VST1.P [V0.H8, V1.H8], 32(R0)
	REPEAT(next, R2)
	RET

// TAP leaves a tap's terms in two vectors, and moves R1 on by a sample.
#define TAP(n, early, late) \
	VLD1.P (R1)(R4), [V0.H8, V1.H8]; \
	SCALE(8+n, 16+n, early, late)

#define ADD_TAP(n) \
	TAP(n, 2, 3); \
	VADD V2.H8, V4.H8, V4.H8; \
	VADD V3.H8, V5.H8, V5.H8

// Eight taps move R1 on by just the 8 samples of a step.
//
// func filterAsm(filtered, input *stereo, taps *[firTaps]int16, count int)
TEXT ·filterAsm(SB), NOSPLIT, $0-32
	MOVD    filtered+0(FP), R0
	MOVD    input+8(FP), R1
	MOVD    taps+16(FP), R2
	MOVD    count+24(FP), R3
	MOVD    $STEREO_BYTES, R4
	LOAD_EVEN
	VLD4R.P 8(R2), [V8.H8, V9.H8, V10.H8, V11.H8]
	VLD4R   (R2), [V12.H8, V13.H8, V14.H8, V15.H8]
	SPLIT(const_tapBits, V8, 8, V16)
	SPLIT(const_tapBits, V9, 9, V17)
	SPLIT(const_tapBits, V10, 10, V18)
	SPLIT(const_tapBits, V11, 11, V19)
	SPLIT(const_tapBits, V12, 12, V20)
	SPLIT(const_tapBits, V13, 13, V21)
	SPLIT(const_tapBits, V14, 14, V22)
	SPLIT(const_tapBits, V15, 15, V23)

next:
	TAP(0, 4, 5)
	ADD_TAP(1)
	ADD_TAP(2)
	ADD_TAP(3)
	ADD_TAP(4)
	ADD_TAP(5)
	ADD_TAP(6)
	TAP(7, 2, 3)
	SQADD(2, 4, 4)
	SQADD(3, 5, 5)
	VAND   EVEN.B16, V4.B16, V4.B16
	VAND   EVEN.B16, V5.B16, V5.B16
	VST1.P [V4.H8, V5.H8], 32(R0)
	REPEAT(next, R3)
	RET

// func feedBackAsm(ring *uint8, mixed, filtered *stereo, volumes uint32, count int)
TEXT ·feedBackAsm(SB), NOSPLIT, $0-40
	MOVD  ring+0(FP), R0
	MOVD  mixed+8(FP), R1
	MOVD  filtered+16(FP), R2
	MOVD  count+32(FP), R3
	MOVWU volumes+24(FP), R15
	SPLIT_VOLUMES(V16, 16, V17)
	LOAD_EVEN

next:
	VLD1.P 32(R2), [V0.H8, V1.H8]
	SCALE(16, 17, 2, 3)
	VLD1.P 32(R1), [V4.H8, V5.H8]
	SQADD(2, 4, 4)
	SQADD(3, 5, 5)
	VAND   EVEN.B16, V4.B16, V4.B16
	VAND   EVEN.B16, V5.B16, V5.B16
	VST1.P [V4.H8, V5.H8], 32(R0)
	REPEAT(next, R3)
	RET

// func mixOutputAsm(out *int16, mixed, filtered *stereo, mainVolumes, echoVolumes uint32, count int)
TEXT ·mixOutputAsm(SB), NOSPLIT, $0-40
	MOVD  out+0(FP), R0
	MOVD  mixed+8(FP), R1
	MOVD  filtered+16(FP), R2
	MOVD  count+32(FP), R3
	MOVWU mainVolumes+24(FP), R15
	SPLIT_VOLUMES(V16, 16, V17)
	MOVWU echoVolumes+28(FP), R15
	SPLIT_VOLUMES(V18, 18, V19)

next:
	VLD1.P 32(R1), [V0.H8, V1.H8]
	SCALE(16, 17, 4, 5)
	VLD1.P 32(R2), [V0.H8, V1.H8]
	SCALE(18, 19, 2, 3)
	SQADD(2, 4, 4)
	SQADD(3, 5, 5)
	VST1.P [V4.H8, V5.H8], 32(R0)
	REPEAT(next, R3)
	RET

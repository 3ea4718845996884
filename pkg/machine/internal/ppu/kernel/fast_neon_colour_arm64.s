//go:build !purego

// The kernels of colour.go in NEON. fast_assembly.go says why they are exact.

#include "go_asm.h"
#include "textflag.h"
#include "fast_neon_arm64.h"

#define FIRST V0
#define SECOND V1
#define HALVE V2
#define MATH V3
#define SOURCES V16
#define SOURCE_BITS V17
#define FIXED V18
#define KEEP V19
#define HALF V20
#define USE_OTHER V21
#define HALF_OF_FIXED V22
#define RED_BLUE V23
#define GREEN V24
#define WHITE V25
#define EVEN V26

#define LOW_BITS (1|1<<const_GreenShift|1<<const_BlueShift)

// LOAD_BLEND takes fixed, keep, half and useOther with one load, as they are neighbours.
#define LOAD_BLEND \
	MOVD  dst+0(FP), R0; \
	MOVD  in+8(FP), R1; \
	MOVD  x0+32(FP), R2; \
	MOVD  x1+40(FP), R3; \
	MOVD  Operands_Colour(R1), R4; \
	MOVD  Operands_Front(R1), R5; \
	MOVD  Operands_Other(R1), R6; \
	MOVD  Operands_OtherFront(R1), R7; \
	SPAN_FROM(R2, R3); \
	MOVD  sources+16(FP), R1; \
	VDUP  R1, SOURCES.D2; \
	MOVD  $fixed+24(FP), R1; \
	VLD4R (R1), [FIXED.H8, KEEP.H8, HALF.H8, USE_OTHER.H8]; \
	VAND  USE_OTHER.B16, HALF.B16, HALF_OF_FIXED.B16; \
	VEOR  HALF.B16, HALF_OF_FIXED.B16, HALF_OF_FIXED.B16; \
	VMOVI $7, SOURCE_BITS.B16; \
	FILL(const_ChannelMask|const_ChannelMask<<const_BlueShift, RED_BLUE); \
	FILL(const_ChannelMask<<const_GreenShift, GREEN); \
	VORR  RED_BLUE.B16, GREEN.B16, WHITE.B16; \
	FILL((const_ChannelMask-1)*LOW_BITS, EVEN); \
	ADD   R2, R0; \
	ADD   R2, R4; \
	ADD   R2, R5; \
	ADD   R2, R6; \
	ADD   R2, R7

// TAKE_OPERANDS sets FIRST, SECOND and HALVE. A pixel without math gets a second
// operand of black and no halving, which leaves it as it is.
#define TAKE_OPERANDS \
	VLD1.P 16(R4), [FIRST.H8]; \
	VLD1.P 16(R5), [MATH.H8]; \
	VLD1.P 16(R6), [SECOND.H8]; \
	VLD1.P 16(R7), [HALVE.H8]; \
	VAND   KEEP.B16, FIRST.B16, FIRST.B16; \
	VTRN2  MATH.B16, MATH.B16, MATH.B16; \
	VAND   SOURCE_BITS.B16, MATH.B16, MATH.B16; \
	VTBL   MATH.B16, [SOURCES.B16], MATH.B16; \
	VCMTST USE_OTHER.H8, HALVE.H8, HALVE.H8; \
	VBIF   HALVE.B16, FIXED.B16, SECOND.B16; \
	VBSL   HALF_OF_FIXED.B16, HALF.B16, HALVE.B16; \
	VAND   MATH.B16, SECOND.B16, SECOND.B16; \
	VAND   MATH.B16, HALVE.B16, HALVE.B16

// LIMIT_SECOND leaves in V4 each channel of SECOND, cut down to that of limit, so
// that no sum carries and no difference borrows. Red and blue have a byte each.
#define LIMIT_SECOND(limit) \
	VAND  RED_BLUE.B16, limit.B16, V5.B16; \
	VAND  GREEN.B16, limit.B16, V6.B16; \
	VAND  RED_BLUE.B16, SECOND.B16, V4.B16; \
	VAND  GREEN.B16, SECOND.B16, V7.B16; \
	VUMIN V5.B16, V4.B16, V4.B16; \
	VUMIN V6.H8, V7.H8, V7.H8; \
	VORR  V7.B16, V4.B16, V4.B16

// func addAsm(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)
TEXT ·addAsm(SB), NOSPLIT, $0-48
	LOAD_BLEND

next:
	TAKE_OPERANDS
	VEOR WHITE.B16, FIRST.B16, V4.B16
	LIMIT_SECOND(V4)
	VADD V4.H8, FIRST.H8, V4.H8

	// Half a sum is the bits in common, and half of those that differ.
	VAND  SECOND.B16, FIRST.B16, V5.B16
	VEOR  SECOND.B16, FIRST.B16, V6.B16
	VAND  EVEN.B16, V6.B16, V6.B16
	VUSRA $1, V6.H8, V5.H8

	VBIT   HALVE.B16, V5.B16, V4.B16
	VST1.P [V4.H8], 16(R0)
	REPEAT(next, 8, R3)
	RET

// func subtractAsm(dst *Span, in *Operands, sources uint64, fixed, keep, half, useOther uint16, x0, x1 int)
TEXT ·subtractAsm(SB), NOSPLIT, $0-48
	LOAD_BLEND

next:
	TAKE_OPERANDS
	LIMIT_SECOND(FIRST)
	VSUB   V4.H8, FIRST.H8, V4.H8
	VAND   EVEN.B16, V4.B16, V5.B16
	VUSHR  $1, V5.H8, V5.H8
	VBIT   HALVE.B16, V5.B16, V4.B16
	VST1.P [V4.H8], 16(R0)
	REPEAT(next, 8, R3)
	RET

// LOAD_TABLE takes 256 bytes into V16-V31.
#define LOAD_TABLE(table) \
	VLD1.P 64(table), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	VLD1.P 64(table), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	VLD1.P 64(table), [V24.B16, V25.B16, V26.B16, V27.B16]; \
	VLD1.P 64(table), [V28.B16, V29.B16, V30.B16, V31.B16]

// LOOK_UP tries each quarter of that table: VTBX skips an index that is out of range.
#define QUARTER V15
#define LOOK_UP(indexes, bytes) \
	VTBL indexes.B16, [V16.B16, V17.B16, V18.B16, V19.B16], bytes.B16; \
	VSUB QUARTER.B16, indexes.B16, V7.B16; \
	VTBX V7.B16, [V20.B16, V21.B16, V22.B16, V23.B16], bytes.B16; \
	VSUB QUARTER.B16, V7.B16, V7.B16; \
	VTBX V7.B16, [V24.B16, V25.B16, V26.B16, V27.B16], bytes.B16; \
	VSUB QUARTER.B16, V7.B16, V7.B16; \
	VTBX V7.B16, [V28.B16, V29.B16, V30.B16, V31.B16], bytes.B16

// KEEP_FRONT lays 16 pixels of a layer over V0 and V1.
#define KEEP_FRONT(layer) \
	VLD1.P 32(layer), [V2.H8, V3.H8]; \
	VUMAX  V2.H8, V0.H8, V0.H8; \
	VUMAX  V3.H8, V1.H8, V1.H8

// The palette would fill every register, so there is a pass for each byte of a
// colour. The first leaves 16 indexes and their low bytes where 16 colours will go.
//
// func resolveAsm(colours, front *Span, layers *Layers, steps *[2][256]byte, x0, x1 int)
TEXT ·resolveAsm(SB), NOSPLIT, $0-48
	MOVD  colours+0(FP), R0
	MOVD  front+8(FP), R1
	MOVD  layers+16(FP), R8
	MOVD  steps+24(FP), R9
	MOVD  x0+32(FP), R2
	MOVD  x1+40(FP), R3
	LDP   (R8), (R4, R5)
	LDP   16(R8), (R6, R7)
	MOVD  32(R8), R8
	SPAN_FROM(R2, R3)
	ADD   R2, R0
	ADD   R2, R1
	ADD   R2, R4
	ADD   R2, R5
	ADD   R2, R6
	ADD   R2, R7
	ADD   R2, R8
	MOVD  R0, R10
	MOVD  R3, R11
	VMOVI $64, QUARTER.B16
	LOAD_TABLE(R9)

low:
	VLD1.P 32(R4), [V0.H8, V1.H8]
	KEEP_FRONT(R5)
	KEEP_FRONT(R6)
	KEEP_FRONT(R7)
	KEEP_FRONT(R8)
	VST1.P [V0.H8, V1.H8], 32(R1)
	VUZP1  V1.B16, V0.B16, V0.B16
	LOOK_UP(V0, V1)
	VST1.P [V0.B16, V1.B16], 32(R10)
	REPEAT(low, 16, R11)

	LOAD_TABLE(R9)

high:
	VLD1   (R0), [V0.B16, V1.B16]
	LOOK_UP(V0, V2)
	VST2.P [V1.B16, V2.B16], 32(R0)
	REPEAT(high, 16, R3)
	RET

#define CHANNEL V18

// func dimNEON(colours *Span, table *[ChannelMask + 1]uint16, x0, x1 int)
TEXT ·dimNEON(SB), NOSPLIT, $0-32
	MOVD  colours+0(FP), R0
	MOVD  table+8(FP), R1
	MOVD  x0+16(FP), R2
	MOVD  x1+24(FP), R3
	SPAN_FROM(R2, R3)
	ADD   R2, R0
	VLD1  (R1), [V0.H8, V1.H8, V2.H8, V3.H8]
	VUZP1 V1.B16, V0.B16, V16.B16
	VUZP1 V3.B16, V2.B16, V17.B16
	VMOVI $const_ChannelMask, CHANNEL.B16

next:
	// Sixteen colours' low and high bytes become red in V0, green in V2 and blue in V3.
	VLD2  (R0), [V0.B16, V1.B16]
	VUSHR $const_GreenShift, V0.B16, V2.B16
	VSLI  $(8-const_GreenShift), V1.B16, V2.B16
	VUSHR $(const_BlueShift-8), V1.B16, V3.B16
	VAND  CHANNEL.B16, V0.B16, V0.B16
	VAND  CHANNEL.B16, V2.B16, V2.B16
	VAND  CHANNEL.B16, V3.B16, V3.B16

	VTBL V0.B16, [V16.B16, V17.B16], V0.B16
	VTBL V2.B16, [V16.B16, V17.B16], V2.B16
	VTBL V3.B16, [V16.B16, V17.B16], V3.B16

	VSLI   $const_GreenShift, V2.B16, V0.B16
	VUSHR  $(8-const_GreenShift), V2.B16, V1.B16
	VSLI   $(const_BlueShift-8), V3.B16, V1.B16
	VST2.P [V0.B16, V1.B16], 32(R0)
	REPEAT(next, 16, R3)
	RET

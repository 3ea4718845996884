//go:build !purego

// The kernels of tiles.go in NEON. fast_assembly.go says why they are exact.

#include "go_asm.h"
#include "textflag.h"
#include "fast_neon_arm64.h"

// Each pixel's bit, in both bytes of a pair of planes; then the same mirrored.
DATA pixelBits<>+0(SB)/8, $0x1010202040408080
DATA pixelBits<>+8(SB)/8, $0x0101020204040808
DATA pixelBits<>+16(SB)/8, $0x0808040402020101
DATA pixelBits<>+24(SB)/8, $0x8080404020201010
GLOBL pixelBits<>(SB), RODATA|NOPTR, $32

// A sliver is decoded with a pair of planes in every word. Each word keeps its own
// pixel's bits, at their weights, and adds up its two bytes.
#define ADDRESS R4
#define PAIR_BYTES R5
#define PIXELS V0
#define TAGS V2 // V1 gets the sliver's address beside it
#define BITS V3
#define PAIR V4
#define OPAQUE V5
#define NORMAL_BITS V16
#define MIRRORED_BITS V17
#define MIRRORED V18
#define WEIGHTS_01 V20
#define WEIGHTS_23 V21
#define WEIGHTS_45 V22
#define WEIGHTS_67 V23

#define LOAD_DECODER \
	MOVD $pixelBits<>(SB), R15; \
	VLD1 (R15), [NORMAL_BITS.B16, MIRRORED_BITS.B16]; \
	MOVD $const_planePairBytes, PAIR_BYTES; \
	FILL(const_Mirrored, MIRRORED); \
	FILL(0x0201, WEIGHTS_01); \
	VSHL $2, WEIGHTS_01.H8, WEIGHTS_23.H8; \
	VSHL $4, WEIGHTS_01.H8, WEIGHTS_45.H8; \
	VSHL $6, WEIGHTS_01.H8, WEIGHTS_67.H8

// TAKE_TAG moves a pointer past a Sliver, and sets TAGS and BITS from it.
#define TAKE_TAG(sliver) \
	VLD2R.P Sliver__size(sliver), [V1.H8, TAGS.H8]; \
	VCMTST  MIRRORED.H8, TAGS.H8, BITS.H8; \
	VBSL    NORMAL_BITS.B16, MIRRORED_BITS.B16, BITS.B16

#define TAKE_PAIR \
	VLD1R.P (ADDRESS)(PAIR_BYTES), [PAIR.H8]; \
	VCMTST  BITS.B16, PAIR.B16, PAIR.B16

#define TWO_PLANES \
	TAKE_PAIR; \
	VAND WEIGHTS_01.B16, PAIR.B16, PIXELS.B16

#define FOUR_PLANES \
	TWO_PLANES; \
	TAKE_PAIR; \
	VBIT WEIGHTS_23.B16, PAIR.B16, PIXELS.B16

#define EIGHT_PLANES \
	FOUR_PLANES; \
	TAKE_PAIR; \
	VBIT WEIGHTS_45.B16, PAIR.B16, PIXELS.B16; \
	TAKE_PAIR; \
	VBIT WEIGHTS_67.B16, PAIR.B16, PIXELS.B16

// TAG_PIXELS joins the planes, sets OPAQUE, and tags every pixel, even the transparent.
#define TAG_PIXELS \
	VCMTST PIXELS.H8, PIXELS.H8, OPAQUE.H8; \
	VADDP  PIXELS.B16, PIXELS.B16, PIXELS.B16; \
	VUXTL  PIXELS.B8, PIXELS.H8; \
	VORR   TAGS.B16, PIXELS.B16, PIXELS.B16

// DECODE does a sliver a step. V6 gathers what was opaque.
#define DECODE(PLANES) \
	MOVD dst+0(FP), R0; \
	MOVD vram+8(FP), R1; \
	MOVD first+16(FP), R2; \
	MOVD last+24(FP), R3; \
	MOVD rowBytes+32(FP), R6; \
	LOAD_DECODER; \
	ZERO(V6); \
sliver: \
	MOVHU  Sliver_Address(R2), ADDRESS; \
	EOR    R6, ADDRESS; \
	ADD    R1, ADDRESS; \
	TAKE_TAG(R2); \
	PLANES; \
	TAG_PIXELS; \
	VAND   OPAQUE.B16, PIXELS.B16, PIXELS.B16; \
	VORR   OPAQUE.B16, V6.B16, V6.B16; \
	VST1.P [PIXELS.H8], 16(R0); \
	CMP    R3, R2; \
	BLS    sliver; \
	VADDV  V6.H8, V6; \
	VMOV   V6.H[0], R0; \
	CMP    $0, R0; \
	CSET   NE, R0

// func decode2Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)
TEXT ·decode2Asm(SB), NOSPLIT, $0-41
	DECODE(TWO_PLANES)
	MOVB R0, opaque+40(FP)
	RET

// func decode4Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)
TEXT ·decode4Asm(SB), NOSPLIT, $0-41
	DECODE(FOUR_PLANES)
	MOVB R0, opaque+40(FP)
	RET

// func decode8Asm(dst *uint16, vram *VRAM, first, last *Sliver, rowBytes uint64) (opaque bool)
TEXT ·decode8Asm(SB), NOSPLIT, $0-41
	DECODE(EIGHT_PLANES)
	MOVB R0, opaque+40(FP)
	RET

// func overlayAsm(dst *SpriteLine, vram *VRAM, slivers *PlacedSliver, count int)
TEXT ·overlayAsm(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD vram+8(FP), R1
	MOVD slivers+16(FP), R2
	MOVD count+24(FP), R3
	MOVD $(const_lineWidth+const_SpriteMargin), R6
	LOAD_DECODER

sliver:
	MOVHU   Sliver_Address(R2), ADDRESS
	ADD     R1, ADDRESS
	TAKE_TAG(R2)
	MOVWU.P (PlacedSliver__size-PlacedSliver_X)(R2), R7
	CMP     R6, R7                                      // never write outside the line
	CSEL    HI, R6, R7, R7
	ADD     R7<<1, R0, R7
	FOUR_PLANES
	TAG_PIXELS
	VLD1    (R7), [V6.H8]
	VBIT    OPAQUE.B16, PIXELS.B16, V6.B16
	VST1    [V6.H8], (R7)
	REPEAT(sliver, 1, R3)
	RET

// func unzipAsm(even, odd, src *uint16, vectors int)
TEXT ·unzipAsm(SB), NOSPLIT, $0-32
	MOVD even+0(FP), R0
	MOVD odd+8(FP), R1
	MOVD src+16(FP), R2
	MOVD vectors+24(FP), R3

next:
	VLD2.P 32(R2), [V0.H8, V1.H8]
	VST1.P [V0.H8], 16(R0)
	VST1.P [V1.H8], 16(R1)
	REPEAT(next, 1, R3)
	RET

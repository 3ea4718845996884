//go:build !purego

// The kernels of mode7.go in NEON. fast_assembly.go says why they are exact.

#include "go_asm.h"
#include "textflag.h"
#include "fast_neon_arm64.h"

// The middle two bytes of eight coordinates: the whole pixels, without the fraction.
DATA wholePixels<>+0(SB)/8, $0x0E0D0A0906050201
DATA wholePixels<>+8(SB)/8, $0x1E1D1A1916151211
GLOBL wholePixels<>(SB), RODATA|NOPTR, $16

// RAMP puts the coordinates of 8 pixels in early and late, and 8 steps in stride.
#define RAMP(start, step, early, late, stride) \
	VDUP start, early.S4; \
	ADDW step, start; \
	VMOV start, early.S[1]; \
	ADDW step, start; \
	VMOV start, early.S[2]; \
	ADDW step, start; \
	VMOV start, early.S[3]; \
	LSLW $2, step; \
	VDUP step, stride.S4; \
	VADD stride.S4, early.S4, late.S4; \
	VSHL $1, stride.S4, stride.S4

// NEON has no gather. GATHER reads the bytes at R1 plus each word of R6 and R7,
// and leaves them as the words of V4.
#define GATHER_BYTE(addresses, word, lane) \
	UBFX  $(16*word), addresses, $16, R9; \
	MOVBU (R1)(R9), R9; \
	ORR   R9<<(8*lane), R8

#define GATHER \
	AND   $0xFFFF, R6, R8; \
	MOVBU (R1)(R8), R8; \
	GATHER_BYTE(R6, 1, 1); \
	GATHER_BYTE(R6, 2, 2); \
	GATHER_BYTE(R6, 3, 3); \
	GATHER_BYTE(R7, 0, 4); \
	GATHER_BYTE(R7, 1, 5); \
	GATHER_BYTE(R7, 2, 6); \
	GATHER_BYTE(R7, 3, 7); \
	FMOVD R8, F4; \
	VUXTL V4.B8, V4.H8

#define X_EARLY V16
#define X_LATE V17
#define Y_EARLY V18
#define Y_LATE V19
#define X_STRIDE V20
#define Y_STRIDE V21
#define WHOLE_PIXELS V22
#define NO_TILE V23
#define NO_PIXEL V24
#define MAP_BITS V25
#define NOTHING V26
#define HIDDEN V27
#define TAGS V28
#define HIDDEN_BIT 15

// Two passes, so that no gather waits for another. The first reads tile numbers,
// and leaves in dst each pixel's address, which is below 32 KiB, and HIDDEN_BIT.
//
// func traceAsm(dst *Span, vram *VRAM, x, y, stepX, stepY, noTile, noPixel int32, tag uint16, x0, x1 int)
TEXT ·traceAsm(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD vram+8(FP), R1
	MOVD x0+48(FP), R2
	MOVD x1+56(FP), R3
	SPAN_FROM(R2, R3)
	ADD  R2, R0
	MOVW x+16(FP), R4
	MOVW stepX+24(FP), R5
	RAMP(R4, R5, X_EARLY, X_LATE, X_STRIDE)
	MOVW y+20(FP), R4
	MOVW stepY+28(FP), R5
	RAMP(R4, R5, Y_EARLY, Y_LATE, Y_STRIDE)

	// The bits that lie beyond the field are all in a coordinate's high word.
	MOVW noTile+32(FP), R4
	LSRW $16, R4
	VDUP R4, NO_TILE.H8
	MOVW noPixel+36(FP), R4
	LSRW $16, R4
	VDUP R4, NO_PIXEL.H8
	MOVD $wholePixels<>(SB), R4
	VLD1 (R4), [WHOLE_PIXELS.B16]
	FILL(const_fieldTile<<5|const_fieldTile>>2, MAP_BITS)
	ZERO(NOTHING)
	MOVD R0, R4
	MOVD R3, R5

tiles:
	VTBL  WHOLE_PIXELS.B16, [X_EARLY.B16, X_LATE.B16], V0.B16
	VTBL  WHOLE_PIXELS.B16, [Y_EARLY.B16, Y_LATE.B16], V1.B16
	VUSHR $2, V0.H8, V2.H8
	VUSHR $3, V1.H8, V3.H8
	VSLI  $8, V3.H8, V2.H8
	VAND  MAP_BITS.B16, V2.B16, V2.B16
	VMOV  V2.D[0], R6
	VMOV  V2.D[1], R7
	GATHER

	VORR   X_EARLY.B16, Y_EARLY.B16, V2.B16
	VORR   X_LATE.B16, Y_LATE.B16, V3.B16
	VUZP2  V3.H8, V2.H8, V2.H8
	VCMTST NO_TILE.H8, V2.H8, V3.H8
	VBIT   V3.B16, NOTHING.B16, V4.B16
	VCMTST NO_PIXEL.H8, V2.H8, V3.H8

	VSHL   $1, V0.H8, V0.H8          // the column,
	VSLI   $4, V1.H8, V0.H8          // the row,
	VSLI   $7, V4.H8, V0.H8          // the tile
	VSLI   $HIDDEN_BIT, V3.H8, V0.H8
	VST1.P [V0.H8], 16(R4)

	VADD X_STRIDE.S4, X_EARLY.S4, X_EARLY.S4
	VADD X_STRIDE.S4, X_LATE.S4, X_LATE.S4
	VADD Y_STRIDE.S4, Y_EARLY.S4, Y_EARLY.S4
	VADD Y_STRIDE.S4, Y_LATE.S4, Y_LATE.S4
	REPEAT(tiles, 8, R5)

	// The pixels are the high bytes. An address is even, so even a hidden one stays in VRAM.
	ADD   $1, R1
	MOVHU tag+40(FP), R4
	VDUP  R4, TAGS.H8
	FILL(1<<HIDDEN_BIT, HIDDEN)

pixels:
	LDP    (R0), (R6, R7)
	VLD1   (R0), [V0.H8]
	GATHER
	VCMTST HIDDEN.H8, V0.H8, V0.H8
	VBIT   V0.B16, NOTHING.B16, V4.B16
	VCMTST V4.H8, V4.H8, V0.H8
	VAND   TAGS.B16, V0.B16, V0.B16
	VORR   V0.B16, V4.B16, V4.B16
	VST1.P [V4.H8], 16(R0)
	REPEAT(pixels, 8, R3)
	RET

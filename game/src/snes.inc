; Hardware registers, and the macros that every part of the program uses.

INIDISP  = $2100
OBSEL    = $2101
OAMADDL  = $2102
OAMDATA  = $2104
BGMODE   = $2105
BG1SC    = $2107
BG2SC    = $2108
BG3SC    = $2109
BG12NBA  = $210B
BG34NBA  = $210C
BG1HOFS  = $210D
BG1VOFS  = $210E
BG2HOFS  = $210F
BG2VOFS  = $2110
BG3VOFS  = $2112
VMAIN    = $2115
VMADDL   = $2116
VMDATAL  = $2118
CGADD    = $2121
CGDATA   = $2122
W12SEL   = $2123
TM       = $212C
TS       = $212D
CGWSEL   = $2130
CGADSUB  = $2131
COLDATA  = $2132
SETINI   = $2133
APUIO0   = $2140
APUIO1   = $2141
APUIO2   = $2142
WMDATA   = $2180
WMADDL   = $2181
NMITIMEN = $4200
MDMAEN   = $420B
HDMAEN   = $420C
MEMSEL   = $420D
RDNMI    = $4210
HVBJOY   = $4212
JOY1L    = $4218
DMAP0    = $4300
A1T0L    = $4302
A1B0     = $4304
DAS0L    = $4305

; DMAP: the pattern of registers that one transfer unit writes.
DMA_ONCE       = 0
DMA_PAIR       = 1
DMA_TWICE      = 2
DMA_PAIR_TWICE = 3
DMA_FIXED      = 8

PAD_B      = $8000
PAD_Y      = $4000
PAD_SELECT = $2000
PAD_START  = $1000
PAD_UP     = $0800
PAD_DOWN   = $0400
PAD_LEFT   = $0200
PAD_RIGHT  = $0100
PAD_A      = $0080
PAD_X      = $0040
PAD_L      = $0020
PAD_R      = $0010

; Bits of a sprite's tile word and of a tilemap entry.
FLIP_X       = $4000
OBJ_PALETTE  = $0200
OBJ_PRIORITY = $2000
BG_PALETTE   = $0400
BG_PRIORITY  = $2000

SCREEN_WIDTH  = 256
SCREEN_HEIGHT = 224

; Positions and speeds count 16ths of a pixel.
PIXEL = 16

; The data bank is the code's, so a label's low word reaches it.
.define near(label) .loword(label)

.macro narrow
        sep #$20
        .a8
.endmacro

.macro widen
        rep #$20
        .a16
.endmacro

.macro store target, value
        lda #value
        sta target
.endmacro

.macro negate
        eor #$FFFF
        inc
.endmacro

; Shifts A right, keeping its sign.
.macro asr count
    .repeat count
        cmp #$8000
        ror
    .endrepeat
.endmacro

.macro shift_left count
    .repeat count
        asl
    .endrepeat
.endmacro

.macro shift_right count
    .repeat count
        lsr
    .endrepeat
.endmacro

; Counts a timer, indexed by X, down to zero.
.macro run_down timer
        .local @stopped
        lda timer,x
        beq @stopped
        dec timer,x
@stopped:
.endmacro

; Branches unless the signed number in A is within reach of zero.
.macro unless_within reach, target
        clc
        adc #reach
        cmp #2 * (reach)
        bcs target
.endmacro

; Runs DMA channel 0 from an address to a register.
.macro dma pattern, register, source, size
        store A1T0L, near(source)
        store DMAP0, (pattern) | (<register) << 8
        lda #size
        ldy #^(source)
        jsr start_dma
.endmacro

.macro dma_vram address, source, size
        store VMADDL, address
        dma DMA_PAIR, VMDATAL, source, size
.endmacro

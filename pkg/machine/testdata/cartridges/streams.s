; Loads for the chips that have no processor. Each frame the pads choose what the chip
; gives, and that becomes the picture. CHIP is its chipset byte. Any bytes are a
; valid stream to either decompressor, so the streams are noise.
.include "cartridge.inc"
.include "screen.inc"

SDD1 = $43
SPC7110 = $F9       ; with its clock
OBC1 = $25
SRTC = $55

COLUMNS = 18
SIZE = COLUMNS * 16 * 16
BUFFER = $7E2000
choice = $00

.if CHIP = SDD1
    header "S-DD1 STREAM", $22, CHIP, 0, 8, 0, 0, 0
.elseif CHIP = SPC7110
    header "SPC7110 STREAM", $3A, CHIP, 3, 64, 0, 0, 0
.elseif CHIP = OBC1
    header "OBC1 SPRITES", $20, CHIP, 3, 8, 0, 0, 0
.else
    header "S-RTC DIGITS", $20, CHIP, 3, 8, 0, 0, 0
.endif

reset:
    native $1FFF
    show_tiles 0, COLUMNS, 16, 1
    stz choice
frame:
    lda choice
    asl
    adc JOY1
    xba
    adc JOY2
    sta choice
    poke24 WMADD, BUFFER & $1FFFF
    jsr work
    next_vblank
    poke16 VMADD, 0
    dma 1, VMDATA, BUFFER, SIZE
    jmp frame

.if CHIP = SDD1
; Half of each frame is one DMA from a stream.
work:
    poke $4800, 1
    poke $4801, 1
    poke16 DMAP0, $08 | <WMDATA << 8
    lda choice
    and #$0FFF
    clc
    adc #noise - $8000
    sta DMAP0 + 2
    poke DMAP0 + 4, $C0
    poke16 DMAP0 + 5, 4 * SIZE
    poke MDMAEN, 1
    rts

.elseif CHIP = SPC7110
; The data ROM repeats this one. A third of each frame is a DMA from the stream
; that a product chooses, and the clock's digits go on top.
work:
    lda choice
    sta $4820
    poke16 $4824, $9E37
    until_clear $482F, $80
    poke24 $4801, directory - $8000
    sep #$20
    lda $4829
    and #$3F
    sta $4804
    rep #$20
    stz $4805
    until_set $480C, $80
    dma 0, WMDATA, $500000, 3 * SIZE
    poke $4840, 1
    .repeat 2, i
        until_set $4842, $80
        poke $4841, $0C - $0C * i
    .endrepeat
    ldx #0
:   until_set $4842, $80
    peek $4841
    sta BUFFER, x
    inx
    cpx #13
    bne :-
    poke $4840, 0
    rts

directory:
    .repeat 64, i
        .byte i .mod 3, 0, >(noise - $8000 + 61 * i), <(noise - $8000 + 61 * i)
    .endrepeat

.elseif CHIP = OBC1
; Every sprite is moved, ten times over.
work:
    lda choice
    ldy #1280
:   sep #$20
    sty $7FF6
    sta $7FF4
    rep #$20
    rol
    eor $7FF0
    sta $7FF0
    adc $7FF2
    sta $7FF2
    dey
    bne :-
    dma 0, WMDATA, $7C00, $220
    rts

.else
; The time is read over and over.
work:
    poke $2801, $0D
    ldx #SIZE / 2
    sep #$20
:   lda $2800
    adc choice
    eor choice + 1
    sta WMDATA
    dex
    bne :-
    rep #$20
    rts
.endif

noise:
seed .set 1
    .repeat $5800
        seed .set (seed * 75 + 74) .mod 65537
        .byte <(seed & (seed >> 8 | seed >> 3))
    .endrepeat

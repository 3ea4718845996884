; A load like a game's: each frame the SA-1 moves a swarm that chases a point
; steered by the pads, with its multiplier and divider, and draws it in a
; bitmap. It interrupts the console, which converts the bitmap on its way to VRAM.
; The console polls I-RAM meanwhile; with DUET it works in the shared RAM instead.
.include "cartridge.inc"
.include "sa1.inc"
.include "screen.inc"
.ifdef DUET
    header "SA-1 DUET", $23, $35, 5, 8, 0, 0, irq
.else
    header "SA-1 SWARM", $23, $35, 5, 8, 0, 0, irq
.endif

BEES = 300
BITMAP = $400000    ; 128 by 128 pixels of 2 bits
PIXELS = $600000
BITMAP_SIZE = 4096
BEE = $6000         ; in BW-RAM: x, y, and their speeds, in 1/256 of a pixel
BEE_BANK = $402000  ; the same, for the console
TRAIL = $404000
BUFFER = $3600

; In I-RAM.
busy = $00
pads = $02
target = $06
pixel = $0A
sum = $3100         ; the console's
; In work RAM.
frames = $00

reset:
    native $1FFF
    show_tiles 0, 16, 1, 16
    stz frames
    poke SIWP, $FF
    poke16 $3000 + busy, 1
    poke SIE, $80
    start_sa1 own_reset
    cli
frame:
.ifdef DUET
    ldx #BEES * 8 - 4
:   lda f:BEE_BANK + 2, x
    and #$7F00
    xba
    clc
    adc sum
    sta sum
    sta $0200, x
    lsr
    lsr
    eor $0204, x
    sta f:TRAIL, x
    dex
    dex
    dex
    dex
    bpl :-
.endif
wait:
    lda $3000 + busy
    bne wait
    next_vblank
    poke24 SDA, BITMAP
    poke CDMA, $12
    poke16 DDA, BUFFER
    until_set SFR, $20
    poke SIC, $20
    poke16 VMADD, 0
    dma 1, VMDATA, BITMAP, BITMAP_SIZE
    poke CDMA, $80
    lda JOY1
    sta $3000 + pads
    lda JOY2
    sta $3000 + pads + 2
    inc $3000 + busy
    jmp frame

irq:
    rep #$20
    pha
    inc frames
    poke SIC, $80
    pla
    rti

; Pulls a bee towards the target, slows it by 1/64, and leaves its place in A.
.macro chase axis
    lda target + axis
    sec
    sbc BEE + axis, x
    ldy #1
    sty MCNT
    sta MA
    txa
    lsr
    lsr
    lsr
    adc #200
    sta MB
    lda BEE + 4 + axis, x
    clc
    adc MR
    stz MCNT
    sta MA
    lda #252
    sta MB
    nop
    lda MR + 1
    sta BEE + 4 + axis, x
    clc
    adc BEE + axis, x
    and #$7FFF
    sta BEE + axis, x
.endmacro

own_reset:
    sa1_native
    poke BBF, $80
    poke BMAP, 1
    ldx #BEES * 8 - 2
    lda #1
:   sta pixel
    asl
    asl
    sec
    adc pixel
    and #$7FFF
    sta BEE, x
    dex
    dex
    bpl :-
    stz target
    stz target + 2
    stz pads
    stz pads + 2
update:
    sa1_dma $84, $C04000, BITMAP, BITMAP_SIZE       ; zeros
    ; Every button of a pad moves the target along that player's axis.
    .repeat 2, player
        lda pads + 2 * player
        lsr
        lsr
        lsr
        lsr
        sec
        adc target + 2 * player
        and #$7FFF
        sta target + 2 * player
    .endrepeat
    ldx #(BEES - 1) * 8
bee:
    chase 0
    xba
    and #$7F
    sta pixel
    chase 2
    and #$7F00
    lsr
    ora pixel
    phx
    tax
    sep #$20
    lda f:PIXELS, x
    inc
    sta f:PIXELS, x
    rep #$20
    pla
    sec
    sbc #8
    tax
    bmi :+
    jmp bee
:   poke DCNT, $B0
    stz busy
    poke SCNT, $80
:   lda busy
    beq :-
    jmp update

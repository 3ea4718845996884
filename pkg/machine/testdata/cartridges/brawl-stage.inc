; Three backgrounds, their line effects, and art that the assembler works out.
UNPACKED_TILES = $0800
PANEL_TILES = $1000
FRONT_MAP = $2000
BACK_MAP = $2400
PANEL_MAP = $2800
SPRITE_TILES = $6000
FLOOR_LINES = 80
UNPACKED_A_FRAME = 140

set_stage:
    ldx #INIDISP + 1
    sep #$20
:   stz a:0, x          ; twice, for the registers that take two bytes
    stz a:0, x
    inx
    cpx #$2134
    bne :-
    rep #$20
    poke VMAIN, $80
    stz VMADD
    dma $09, VMDATA, $FFA4, 0       ; a zero in the header clears VRAM
    poke16 VMADD, 16
    dma 1, VMDATA, bricks, 2048
    poke16 VMADD, PANEL_TILES + 8
    dma 1, VMDATA, bodies, 1024
    poke16 VMADD, SPRITE_TILES + $800
    dma 1, VMDATA, bodies, 2048
    poke CGADD, 0
    dma 0, CGDATA, colours, 256
    poke16 VMADD, FRONT_MAP
    ldx #0
@cell:
    jsr random
    and #$443F
    inc
    cpx #2048
    bcs @mist
    cpx #1024
    bcs @back
    ora #$0800
    cpx #18 * 32
    bcs @put
    tay
    txa
    and #$0E            ; pillars
    bne @clear
    tya
    ora #$2000
    bra @put
@back:
    ora #$1000
    bit #$001C
    bne @put
    ora #$0080
    bra @put
@mist:
    cpx #2048 + 6 * 32
    bcc @clear
    cpx #2048 + 12 * 32
    bcc @put
@clear:
    lda #0
@put:
    sta VMDATA
    inx
    cpx #3 * 1024
    bne @cell
    ldx #30
    lda #$AAAA          ; every sprite is of the larger size
:   sta sprites + 512, x
    dex
    dex
    bpl :-
    poke BGMODE, 9
    poke OBSEL, SPRITE_TILES >> 13
    poke16 BG1SC, >FRONT_MAP | BACK_MAP
    poke BG1SC + 2, >PANEL_MAP
    poke16 BG12NBA, PANEL_TILES >> 4
    poke TM, $17
    poke TS, $02
    hdma 1, 2, BG1HOFS, scroll
    hdma 2, 2, (BG1HOFS + 2), haze
    hdma 3, 0, COLDATA, sky
    hdma 4, 1, CGWSEL, blends
    rts

; The wall scrolls as one, and each line of the floor a little more than the last.
tilt_floor:
    ldx back
    lda #127
    sta scroll, x
    lda #144 - 127
    sta scroll + 3, x
    lda #$80 | FLOOR_LINES
    sta scroll + 6, x
    lda camera
    sta scroll + 1, x
    sta scroll + 4, x
    xba
    sta t0
    lda camera
    sec
    sbc #64
    asl
    sta t1
    ldy #FLOOR_LINES
:   lda t0
    clc
    adc t1
    sta t0
    xba
    sta scroll + 7, x
    inx
    inx
    dey
    bne :-
    stz scroll + 7, x
    ; The far background slides by starting its wave elsewhere.
    lda frames
    and #31
    sta t0
    asl
    adc t0
    adc #haze
    sta DMAP0 + $22
    rts

haze:
    .repeat 256, line
        .byte 1
        .word (line & 31) * (32 - (line & 31)) / 24
    .endrepeat
    .byte 0
sky:
    .repeat 224, line
        .byte 1, ($20 << (line .mod 3)) | (224 - line) * (1 + line .mod 3) / 48
    .endrepeat
    .byte 0
blends:     ; the sky tints the far background, which then shows through the mist and the floor
    .byte 48, $00, $02, 48, $02, $44, 88, $00, $02, 40, $02, $41, 0

; Lightens one of the sprites' eight palettes a frame, to the music.
fade_palette:
    lda frames
    and #7
    xba
    lsr
    lsr
    lsr
    tax
    lda heard + 1
    lsr
    lsr
    lsr
    lsr
    and #7
    sta t0
    ldy #16
@colour:
    stz t2
    lda colours, x
    sta t1
    .repeat 3
        lda t1
        and #31
        clc
        adc t0
        cmp #32
        bcc :+
        lda #31
    :   sta t3
        lda t2
        asl
        asl
        asl
        asl
        asl
        ora t3
        sta t2
        lda t1
        lsr
        lsr
        lsr
        lsr
        lsr
        sta t1
    .endrepeat
    lda t2
    sta palette, x
    inx
    inx
    dey
    beq :+
    jmp @colour
:   rts

draw_panel:
    .repeat 2, player
        lda objects + player * OBJECT_SIZE + health
        ldx #player * 32 + 2
        jsr draw_bar
    .endrepeat
    ldx #panel
    ldy #panel + 64
    lda #63
    mvn #0, #0
    rts

draw_bar:
    ldy #14
@cell:
    sec
    sbc #14
    pha
    lda #$2404
    bcs :+
    lda #$2801
:   sta panel, x
    pla
    bpl :+
    lda #0
:   inx
    inx
    dey
    bne @cell
    rts

; Unpacks a little more of the stage. A byte with its top bit set copies from earlier output.
unpack_tiles:
    poke24 pointer, bricks
    lda #UNPACKED_A_FRAME
    sta t0
    ldx unpacked
    ldy packed
@token:
    lda [pointer], y
    iny
    bit #$80
    bne @copy
    sep #$20
    sta f:stage, x
    rep #$20
    inx
    dec t0
    bne @token
    bra @done
@copy:
    and #3
    inc
    sta t1
    sep #$20
:   lda f:stage - 32, x
    eor [pointer], y
    sta f:stage, x
    inx
    dec t0
    beq @last
    dec t1
    bpl :-
    rep #$20
    bra @token
@last:
    rep #$20
@done:
    txa
    and #$0FFF
    sta unpacked
    tya
    and #$07FF
    sta packed
    rts

noise .set 1
.macro stir
    noise .set (noise * 75 + 74) .mod 65537
.endmacro

colours:
    .repeat 128, i
        .word (4 + (i & 15) * (2 + i / 16 .mod 3) * 4 / 10) | (3 + (i & 15) * (4 - i / 32) * 4 / 10) << 5 | (6 + (i & 15) * (i / 16 & 3) / 2) << 10
    .endrepeat

; 64 opaque tiles.
bricks:
    .repeat 64, tile
        .repeat 8
            stir
            .byte <noise, >noise
        .endrepeat
        .repeat 8, row
            .byte $FF - (row < 7) * (tile & 1) * $FE, (row < 7) * $FE
        .endrepeat
    .endrepeat

; Four poses of 16 balls, each two tiles by two, with clear corners.
bodies:
    .repeat 256, tile
        .repeat 16, i
            stir
            edge .set (i & 7) ^ ((tile & 16) / 16 * 7)
            margin .set (edge < 1) * 2 + (edge < 2) + (edge < 3) + (edge < 5)
            mask .set <(($FF >> margin) * (1 - (tile & 1)) + ($FF << margin) * (tile & 1))
            .byte mask & noise, mask & (>noise | i / 8 * $FF)
        .endrepeat
    .endrepeat

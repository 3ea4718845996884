; Parallax: each layer is cut into bands of lines that scroll at their own speeds.

; A band's speed is in 256ths of a pixel a frame. A rippling band also sways.
.macro band lines, speed, ripples
        .byte lines, ripples
        .word speed
.endmacro

ISLAND_SPEED = 128

.rodata
bands:  band LINE_MOUNTAINS, 0, 0
        band LINE_SHORE - LINE_MOUNTAINS, ISLAND_SPEED, 0
    .repeat (LINE_BLOSSOM - LINE_SHORE) / 2
        band 2, ISLAND_SPEED, 1
    .endrepeat
        band SCREEN_HEIGHT - LINE_BLOSSOM, 400, 0
NEAR_BANDS = (* - bands) / 4
        band 0, 0, 0
        band LINE_HIGH_CLOUDS, 4, 0
        band LINE_LOW_CLOUDS - LINE_HIGH_CLOUDS, 72, 0
        band LINE_MOUNTAINS - LINE_LOW_CLOUDS, 44, 0
        band LINE_HORIZON - LINE_MOUNTAINS, 24, 0
    .repeat 28, i
        band 2, 32 + 11 * i, 1
    .endrepeat
        band 0, 0, 0
BANDS = (* - bands) / 4
.assert BANDS <= MAX_BANDS, error, "too many bands"

.code
init_scenery:
        ldx #2 * (PETALS - 1)
:       jsr random
        sta petal_x,x
        jsr random
        sta petal_y,x
        dex
        dex
        bpl :-
        rts

; Writes both layers' HDMA tables, one after the other, into the idle buffer.
update_scenery:
        ldx #0
        run_down shake
        lda shake
        and #2
        sta scratch
        lda scroll_buffer
        eor #SCROLL_BUFFER
        sta scroll_buffer
        sta cursor
@band:  lda near(bands),x
        ldy cursor
        sta scroll_tables,y
        inc cursor
        bit #$00FF
        beq @next               ; a table's end is one byte
        and #$FF00
        beq :+
        txa
        shift_left 2
        adc frame
        shift_left 2
        jsr sine
        asr 5
:       add scratch
        pha
        lda band_scroll,x
        add near(bands) + 2,x
        sta band_scroll,x
        xba
        add 1,s
        and #$00FF
        ply
        ldy cursor
        sta scroll_tables,y
        iny
        iny
        sty cursor
@next:
    .repeat 4
        inx
    .endrepeat
        cpx #4 * BANDS
        bcc @band
        rts

; Petals blow across the screen, each at its own speed.
update_petals:
        ldx #2 * (PETALS - 1)
@petal: txa
        shift_left 3
        adc #200
        sta scratch
        lda petal_x,x
        sub scratch
        sta petal_x,x
        xba
        and #$00FF
        sta pen_x
        add frame
        jsr sine
        asl
        add #72
        add petal_y,x
        sta petal_y,x
        xba
        and #$00FF
        sub #8
        sta pen_y
        lda pen_x
        shift_right 3
        and #3
        add #OBJ_ITEM | TILE_PETAL
        jsr put_small
        dex
        dex
        bpl @petal
        rts

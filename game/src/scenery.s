; Parallax: each layer is cut into bands of lines that scroll at their own speeds.

ISLAND_SPEED = 128
RIPPLE_STEPS = 64

; Expands "action lines, speed, sway" for each band of both layers. Speeds are
; in 256ths of a pixel a frame. A band either ripples or shakes with a hit.
.macro each_band action
        table_offset .set 0
        action LINE_MOUNTAINS, 0, shake_offset
        action LINE_SHORE - LINE_MOUNTAINS, ISLAND_SPEED, shake_offset
    .repeat (LINE_BLOSSOM - LINE_SHORE) / 2, i
        action 2, ISLAND_SPEED, {near(ripple) + 2 * (i * 11 .mod RIPPLE_STEPS),x}
    .endrepeat
        action SCREEN_HEIGHT - LINE_BLOSSOM, 400, shake_offset
        table_offset .set FAR_TABLE
        action LINE_HIGH_CLOUDS, 4, shake_offset
        action LINE_LOW_CLOUDS - LINE_HIGH_CLOUDS, 72, shake_offset
        action LINE_MOUNTAINS - LINE_LOW_CLOUDS, 44, shake_offset
        action LINE_HORIZON - LINE_MOUNTAINS, 24, shake_offset
    .repeat 26, i
        action 2, 32 + 11 * i, {near(ripple) + 2 * (i * 7 .mod RIPPLE_STEPS),x}
    .endrepeat
        .assert table_offset < SCROLL_BUFFER, error, "too many bands"
.endmacro

.macro set_band_height lines, speed, sway
        lda #lines
        sta scroll_tables + table_offset
        sta scroll_tables + table_offset + SCROLL_BUFFER
        table_offset .set table_offset + 3
.endmacro

; The maps are 256 pixels wide, so the scroll's high byte does not matter.
.macro scroll_band lines, speed, sway
        lda band_scroll + table_offset
        add #speed
        sta band_scroll + table_offset
        xba
        clc
        adc sway
        sta scroll_tables + table_offset + 1,y
        table_offset .set table_offset + 3
.endmacro

.rodata
ripple: .incbin "ripple.bin"    ; two turns, so that a phase can be added

.code
init_scenery:
        each_band set_band_height
        ldx #2 * (PETALS - 1)
:       jsr random
        sta petal_x,x
        jsr random
        sta petal_y,x
        dex
        dex
        bpl :-
        rts

; Fills the idle buffer with both layers' HDMA tables.
update_scenery:
        ldx #0
        run_down shake
        lda shake
        and #2
        sta shake_offset
        lda scroll_buffer
        eor #SCROLL_BUFFER
        sta scroll_buffer
        tay
        lda frame
        and #RIPPLE_STEPS - 1
        asl
        tax
        each_band scroll_band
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

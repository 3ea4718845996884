; The status panel: scores, bars, the clock, banners and both pads.

; Steps through the tilemap, in bytes.
ROW    = MAP_ROW
COLUMN = 2

HEALTH_TILES = MAX_HEALTH / 8
ENERGY_TILES = MAX_ENERGY / 16 / 8
BANNER_ROW   = 32               ; bytes
DIGITS_ROW   = 40

.rodata
inks:           .word PANEL_ONE, PANEL_TWO
names:          .word '1', '2'
name_cells:     .word 1 * ROW + 1 * COLUMN, 1 * ROW + 29 * COLUMN
score_cells:    .word 1 * ROW + 4 * COLUMN, 1 * ROW + 23 * COLUMN
health_cells:   .word 2 * ROW + 1 * COLUMN, 2 * ROW + 30 * COLUMN
energy_cells:   .word 3 * ROW + 1 * COLUMN, 3 * ROW + 30 * COLUMN
wins_cells:     .word 3 * ROW + 10 * COLUMN, 3 * ROW + 19 * COLUMN
pad_cells:      .word 0 * ROW + 1 * COLUMN, 0 * ROW + 19 * COLUMN
; Player 2's bars are mirror images.
bar_strides:    .word 2, near(-2)
bar_flips:      .word 0, FLIP_X

pad_lamps:
        .word PAD_LEFT, '<', PAD_UP, '^', PAD_DOWN, 'v', PAD_RIGHT, '>'
        .word PAD_SELECT, '-', PAD_START, '+', PAD_Y, 'Y', PAD_B, 'B'
        .word PAD_X, 'X', PAD_A, 'A', PAD_L, 'L', PAD_R, 'R'
PAD_LAMPS_SIZE = * - pad_lamps

big_digits:     .incbin "digits.map"
banners:        .incbin "banners.map"

.code
update_panel:
        ldx #0
        jsr draw_pad
        ldx #2
        jsr draw_pad
        lda frame               ; the players' figures take turns
        and #1
        asl
        tax
        jsr draw_status

        ldy #1 * ROW + 14 * COLUMN
        lda clock
        shift_right 4
        jsr draw_big_digit
        ldy #1 * ROW + 16 * COLUMN
        lda clock
        jsr draw_big_digit

        lda banner
        cmp shown_banner
        beq @done
        sta shown_banner
        shift_left 6
        tax
        ldy #0
:       lda near(banners),x
        sta panel + 6 * ROW + 8 * COLUMN,y
        lda near(banners) + BANNER_ROW,x
        sta panel + 7 * ROW + 8 * COLUMN,y
        inx
        inx
        iny
        iny
        cpy #BANNER_ROW
        bcc :-
@done:  rts

; Draws the low digit of A, two cells square, at cell Y.
draw_big_digit:
        and #$000F
        shift_left 2
        tax
    .repeat 4, i
        lda near(big_digits) + i / 2 * DIGITS_ROW + i .mod 2 * 2,x
        sta panel + i / 2 * MAP_ROW + i .mod 2 * 2,y
    .endrepeat
        rts

draw_status:
        ldy near(name_cells),x
        lda near(names),x
        ora near(inks),x
        sta panel,y
        lda #'P'
        ora near(inks),x
        sta panel + 2,y

        ldy near(score_cells),x
        store pen_tile, PANEL_WHITE | '0'
        sta panel + 8,y
        lda score + 1,x
        jsr draw_two_digits
        lda score,x
        jsr draw_two_digits

        ldy near(wins_cells),x
        store {panel,y}, PANEL_GOLD | '*'
        iny
        iny
        store pen_tile, PANEL_GOLD | '0'
        lda wins,x
        jsr draw_two_digits

        lda health,x            ; the bar eases halfway there
        cmp shown_health,x
        adc shown_health,x
        lsr
        sta shown_health,x
        lda near(inks),x
        ora #TILE_HEALTH
        sta pen_tile
        store count, HEALTH_TILES
        ldy near(health_cells),x
        lda shown_health,x
        jsr draw_bar

        store pen_tile, PANEL_ENERGY | TILE_ENERGY
        store count, ENERGY_TILES
        ldy near(energy_cells),x
        lda energy,x
        shift_right 4
        ; Falls through.

; Draws a bar of count cells from cell Y, with A pixels filled.
draw_bar:
        sta scratch
@cell:  lda scratch
        cmp #8
        bcc :+
        lda #8
:       pha
        add pen_tile
        ora near(bar_flips),x
        sta panel,y
        lda scratch
        sub 1,s
        sta scratch
        pla
        tya
        add near(bar_strides),x
        tay
        dec count
        bne @cell
        rts

; Draws the low byte of A at cell Y, and moves Y on.
draw_two_digits:
        pha
        shift_right 4
        jsr @digit
        pla
@digit: and #$000F
        ora pen_tile
        sta panel,y
        iny
        iny
        rts

; Lights a lamp for each held button. Uses X.
draw_pad:
        lda held,x
        sta scratch
        ldy near(pad_cells),x
        ldx #0
@lamp:  lda near(pad_lamps),x
        and scratch
        beq :+
        lda #PANEL_GOLD ^ PANEL_DIM
:       eor #PANEL_DIM
        ora near(pad_lamps) + 2,x
        sta pad_row,y
        iny
        iny
    .repeat 4
        inx
    .endrepeat
        cpx #PAD_LAMPS_SIZE
        bcc @lamp
        rts

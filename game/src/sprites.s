; Building the sprite table. These routines preserve X.

OAM_SIZE = 512
LARGE    = 2
HIDDEN_Y = $F0

DRAGON_SPRITES = 3 * 4 + SEGMENTS - 1
.assert 2 * (DRAGON_SPRITES + SHOTS) + SPARKS + 4 * BLASTS + LANTERNS + PETALS <= 128, error, "too many sprites"

; The pen's coordinates are 12-bit, so that a plain shift converts a position.
PEN_MASK = $0FFF

; Sets the pen so that a sprite of the given side is centred on a position.
.macro pen_at xs, ys, side
        lda xs,x
        shift_right 4
        sub #(side) / 2
        sta pen_x
        lda ys,x
        shift_right 4
        sub #(side) / 2
        sta pen_y
.endmacro

.code
; Each adds a sprite with tile word A at the pen, unless it is off the screen.
put_small:
        stz pen_size
        bra put_sprite
put_large:
        ldy #LARGE
        sty pen_size
put_sprite:
        ldy oam_next
        sta oam + 2,y
        lda pen_y
        add #16
        and #PEN_MASK
        cmp #SCREEN_HEIGHT + 16
        bcs @done
        lda pen_x
        adc #16
        and #PEN_MASK
        cmp #SCREEN_WIDTH + 16
        bcs @done
        narrow
        lda pen_x
        sta oam,y
        lda pen_y
        sta oam + 1,y
        lda pen_x + 1
        and #1
        ora pen_size
        sta oam_extra,y
        widen
        tya
        adc #4
        sta oam_next
@done:  rts

; Adds a figure 32 pixels square: four large sprites from tile word A on.
put_figure:
        bit #FLIP_X
        beq :+
        eor #2
:       sta pen_tile
        jsr put_large
        lda pen_x
        pha
        add #16
        sta pen_x
        lda pen_tile
        eor #2
        jsr put_large
        lda pen_y
        add #16
        sta pen_y
        lda pen_tile
        eor #6
        jsr put_large
        pla
        sta pen_x
        lda pen_tile
        eor #4
        bra put_large

; Hides the sprites that only the last frame used, and packs the high table.
finish_sprites:
        ldx oam_next
        lda #HIDDEN_Y << 8
        bra @test
@hide:  sta oam,x
    .repeat 4
        inx
    .endrepeat
@test:  cpx oam_used
        bcc @hide
        lda oam_next
        sta oam_used

        narrow
    .repeat 32, group
        lda oam_extra + 16 * group + 12
      .repeat 3, i
        asl
        asl
        ora oam_extra + 16 * group + 8 - 4 * i
      .endrepeat
        sta oam_high + group
    .endrepeat
        widen
        rts

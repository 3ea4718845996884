; Sparks, blasts and lanterns. A new spark or blast replaces the oldest.

SPARK_LIFE = 23
BLAST_LIFE = 19

LANTERN_REACH  = 14 * PIXEL
LANTERN_HEALTH = 4
LANTERN_ENERGY = 192
LANTERN_POINTS = $05

; Adds a speed to a position, both indexed by X.
.macro advance position, speed
        lda position,x
        add speed,x
        sta position,x
.endmacro

; Makes a position, indexed by X, the place of the next effect or shot.
.macro place_at xs, ys
        lda xs,x
        sta at_x
        lda ys,x
        sta at_y
.endmacro

; Steps a ring's index back, and leaves it in Y.
.macro take_slot next, slots
        .local @ready
        ldy next
        bne @ready
        ldy #2 * slots
@ready:  dey
        dey
        sty next
.endmacro

.code
; Throws A sparks of player X's colour from at_x, at_y.
add_sparks:
        pha
        take_slot next_spark, SPARKS
        store {spark_life,y}, SPARK_LIFE
        txa
        xba
        add #OBJ_GLOW + TILE_SPARK
        sta spark_tile,y
        lda at_x
        sta spark_x,y
        lda at_y
        sta spark_y,y
        jsr random
        and #63
        sub #32
        sta spark_speed_x,y
        lda seed
        shift_right 2
        and #63
        sub #40
        sta spark_speed_y,y
        pla
        dec
        bne add_sparks
        rts

update_sparks:
        ldx #2 * (SPARKS - 1)
@spark: lda spark_life,x
        beq @next
        dec spark_life,x
        inc spark_speed_y,x
        advance spark_x, spark_speed_x
        advance spark_y, spark_speed_y
        pen_at spark_x, spark_y, 8
        lda spark_life,x
        add #8
        shift_right 3
        add spark_tile,x
        jsr put_small
@next:  dex
        dex
        bpl @spark
        rts

; Starts a blast at at_x, at_y.
add_blast:
        take_slot next_blast, BLASTS
        store {blast_life,y}, BLAST_LIFE
        lda at_x
        sta blast_x,y
        lda at_y
        sta blast_y,y
        rts

update_blasts:
        ldx #2 * (BLASTS - 1)
@blast: lda blast_life,x
        beq @next
        dec blast_life,x
        pen_at blast_x, blast_y, 32
        lda blast_life,x
        shift_right 2
        asl
        tay
        lda near(blast_tiles),y
        jsr put_figure
@next:  dex
        dex
        bpl @blast
        rts

init_lanterns:
        ldx #2 * (LANTERNS - 1)
:       jsr launch_lantern
        txa
        xba
        add #64 * PIXEL
        sta lantern_y,x
        dex
        dex
        bpl :-
        rts

launch_lantern:
        jsr random
        and #SCREEN_WIDTH * PIXEL - 1
        add #32 * PIXEL
        sta lantern_x,x
        store {lantern_y,x}, (SCREEN_HEIGHT + 8) * PIXEL
        rts

update_lanterns:
        ldx #2 * (LANTERNS - 1)
@lantern:
        txa
        shift_left 5
        adc frame
        jsr sine
        asr 4
        dec
        add lantern_x,x
        sta lantern_x,x
        txa
        lsr
        adc #5
        negate
        add lantern_y,x
        sta lantern_y,x
        add #8 * PIXEL
        bpl :+
        jsr launch_lantern
:       lda frame               ; the players take turns
        and #1
        asl
        tay
        jsr offer_lantern
        pen_at lantern_x, lantern_y, 16
        lda #OBJ_ITEM | TILE_LANTERN
        jsr put_large
        dex
        dex
        bpl @lantern
        rts

; Feeds lantern X to player Y if they touch.
offer_lantern:
        lda lantern_x,x
        sub head_x,y
        unless_within LANTERN_REACH, @done
        lda lantern_y,x
        sub head_y,y
        unless_within LANTERN_REACH, @done
        place_at lantern_x, lantern_y
        jsr launch_lantern
        phx
        tyx
        lda round_over
        bne @fed
        lda health,x
        beq @fed
        add #LANTERN_HEALTH
        cmp #MAX_HEALTH
        bcc :+
        lda #MAX_HEALTH
:       sta health,x
@fed:   lda #LANTERN_ENERGY
        jsr add_energy
        lda #LANTERN_POINTS
        jsr add_score
        lda #4
        jsr add_sparks
        play CHIME
        plx
@done:  rts

.rodata
; By life left. A row of the sheet holds two figures.
blast_tiles:
        .word OBJ_FIRE | TILE_BLAST + $28, OBJ_FIRE | TILE_BLAST + $20
        .word OBJ_FIRE | TILE_BLAST + $08, OBJ_FIRE | TILE_BLAST + $08, OBJ_FIRE | TILE_BLAST

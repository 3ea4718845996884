; Shots, and what a hit does.

.struct Shot
        tile    .word
        side    .word           ; in pixels; the next frame's tile is beside it
        life    .word
        damage  .word
        push    .word
.endstruct

FIREBALL = 0 * .sizeof(Shot)
PELLET   = 1 * .sizeof(Shot)
WISP     = 2 * .sizeof(Shot)
ROAR     = 3 * .sizeof(Shot)
BITE     = 4 * .sizeof(Shot)

HEAD_REACH  = 13 * PIXEL
HEAVY_HIT   = 4                 ; the damage that makes a blast
FLASH_FRAMES = 6
WISP_SPEED  = 40
OFF_SCREEN  = 16 * PIXEL

.rodata
shot_kinds:
        .word TILE_FIREBALL, 16, 70, 4, 20
        .word TILE_PELLET, 8, 64, 2, 8
        .word TILE_WISP, 16, 130, 6, 24
        .word TILE_ROAR, 16, 36, 1, 72
        .word 0, 0, 0, 9, 80    ; a bite hits like a shot, but never flies

.code
; Fires player X's shot of the current kind from the mouth, at speed A forward
; and aim_y down. Nothing happens if all of the player's shots are in the air.
fire:   jsr forward
        sta aim_x
        txy
@find:  lda shot_life,y
        beq @free
    .repeat 4
        iny
    .endrepeat
        cpy #4 * SHOTS
        bcc @find
        rts
@free:  lda #14 * PIXEL
        jsr forward
        add head_x,x
        sta shot_x,y
        lda head_y,x
        add #4 * PIXEL
        sta shot_y,y
        lda aim_x
        sta shot_speed_x,y
        lda aim_y
        sta shot_speed_y,y
        phx
        lda kind
        sta shot_kind,y
        tax
        lda near(shot_kinds) + Shot::life,x
        sta shot_life,y
        plx
        rts

update_shots:
        ldx #4 * SHOTS - 2
@shot:  lda shot_life,x
        beq @next
        dec shot_life,x
        jsr move_shot
        jsr draw_shot
@next:  dex
        dex
        bpl @shot
        rts

; Nudges a speed toward the rival Y's head, up to a wisp's top speed.
.macro home_in position, speed, target
        .local @less, @keep, @done
        lda target,y
        sub position,x
        bmi @less
        lda speed,x
        add #2
        bra @keep
@less:   lda speed,x
        sub #2
@keep:   sta scratch
        unless_within WISP_SPEED, @done
        lda scratch
        sta speed,x
@done:
.endmacro

move_shot:
        txa
        and #2
        eor #2
        tay
        lda shot_kind,x
        sta kind
        cmp #WISP
        bne @fly
        home_in shot_x, shot_speed_x, head_x
        home_in shot_y, shot_speed_y, head_y
@fly:   advance shot_y, shot_speed_y
        advance shot_x, shot_speed_x
        add #OFF_SCREEN
        cmp #SCREEN_WIDTH * PIXEL + 2 * OFF_SCREEN
        bcs @gone
        lda shot_x,x
        sub head_x,y
        unless_within HEAD_REACH, @done
        lda shot_y,x
        sub head_y,y
        unless_within HEAD_REACH, @done
        stz shot_life,x
        place_at shot_x, shot_y
        phx
        tya
        eor #2
        tax
        jsr strike
        plx
@done:  rts
@gone:  stz shot_life,x
        rts

draw_shot:
        ldy shot_kind,x
        txa
        and #2
        xba
        ora #OBJ_PRIORITY
        ora near(shot_kinds) + Shot::tile,y
        bit shot_speed_x,x
        bpl :+
        ora #FLIP_X
:       sta pen_tile
        lda near(shot_kinds) + Shot::side,y
        cmp #8
        beq @small
        pen_at shot_x, shot_y, 16
        lda shot_life,x
        lsr
        and #2
        add pen_tile
        jmp near(put_large)
@small: pen_at shot_x, shot_y, 8
        lda shot_life,x
        shift_right 2
        and #1
        add pen_tile
        jmp near(put_small)

; Player X hits the rival at at_x, at_y with the current kind of shot. Uses X.
strike: lda #2
        jsr add_sparks
        ldy kind
        lda near(shot_kinds) + Shot::push,y
        jsr forward
        sta aim_x
        lda near(shot_kinds) + Shot::damage,y
        sta scratch
        jsr rival
        lda shielded,y
        ora round_over
        beq @hurt
        tyx
        lda #Sound::BLOCK
        jmp near(play_sound)

@hurt:  lda scratch
        jsr add_score
        tyx
        lda speed_x,x
        add aim_x
        sta speed_x,x
        store {flashing,x}, FLASH_FRAMES
        lda health,x
        sub scratch
        bcs :+
        lda #0
:       sta health,x
        play HIT
        lda scratch
        cmp #HEAVY_HIT
        bcc @done
        sta shake
        sta stunned,x
        jmp near(add_blast)
@done:  rts

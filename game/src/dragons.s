; The dragons: flight, the body that follows the head, and drawing.

THRUST       = 5
SEGMENT_GAP  = 9 * PIXEL
WING_SEGMENT = 2
TAIL_SEGMENT = 5                ; the first that the wing cannot cover
SHIELD_COST  = 7
ENERGY_GAIN  = 2

LEFT_EDGE   = 44 * PIXEL
RIGHT_EDGE  = 212 * PIXEL
TOP_EDGE    = 56 * PIXEL
BOTTOM_EDGE = 172 * PIXEL

.rodata
home_x: .word 88 * PIXEL, 168 * PIXEL
home_y: .word 128 * PIXEL, 92 * PIXEL
segment_tiles:
        .word 0, TILE_BODY, TILE_CLAW, TILE_BODY, TILE_CLAW, TILE_WAIST, TILE_RUMP, TILE_TAIL
; From the shoulder to the top of each frame of the wing.
wing_tops:
        .word 32, 32, 32, 32, 2, 2, 2, 32

.code
init_dragons:
        ldx #4 * SEGMENTS - 2
:       txa
        and #2
        tay
        lda near(home_x),y
        sta segment_x,x
        lda near(home_y),y
        sta segment_y,x
        dex
        dex
        bpl :-
        store flap + 2, 96
        rts

; Returns the other player in Y.
rival:  txa
        eor #2
        tay
        rts

; Turns a distance or speed in A the way that the dragon faces.
forward:
        bit facing,x
        bvc :+
        negate
:       rts

add_energy:
        add energy,x
        cmp #MAX_ENERGY
        bcc :+
        lda #MAX_ENERGY
:       sta energy,x
        rts

; Adds the decimal number in A, stopping at the most that the panel shows.
add_score:
        sed
        add score,x
        cld
        bcc :+
        lda #$9999
:       sta score,x
        rts

update_dragon:
        run_down biting
        run_down flashing
        run_down stunned
        lda #ENERGY_GAIN
        jsr add_energy

        jsr rival
        stz facing,x
        lda head_x,y
        cmp head_x,x
        bcs :+
        store {facing,x}, FLIP_X

:       lda pressed,x
        and #PAD_SELECT
        beq :+
        lda skin,x
        inc
        and #SKINS - 1
        sta skin,x
        play CHIME

:       stz shielded,x
        lda held,x
        and #PAD_L
        beq :+
        lda energy,x
        sub #SHIELD_COST
        bcc :+
        sta energy,x
        cmp #2 * SHIELD_COST    ; a spent shield stays down, instead of flickering
        rol shielded,x

:       jsr use_moves
        jsr update_nova
        jsr update_lunge
        jsr fly
        jmp near(follow_head)

; Flies along one axis. Left alone, a dragon drifts back to its place.
.macro steer position, speed, less, more, home, low, high
        .local steering, accelerate, inside, bounce, not_less
        lda stunned,x
        bne inside
        lda held,x
        and #less | more
        bne steering
        lda near(home),x
        sub position,x
        add #256
        asr 9
        asl
        bra accelerate
steering:
        and #less
        beq not_less
        lda #near(-THRUST)
        bra accelerate
not_less:
        lda #THRUST
accelerate:
        add speed,x
        sta speed,x
inside: lda speed,x
        jsr drag
        sta speed,x
        add position,x
        sub #low
        cmp #high - low
        bcs bounce
        adc #low
        sta position,x
        bra :+
bounce: stz speed,x
:
.endmacro

fly:    steer head_x, speed_x, PAD_LEFT, PAD_RIGHT, home_x, LEFT_EDGE, RIGHT_EDGE
        steer head_y, speed_y, PAD_UP, PAD_DOWN, home_y, TOP_EDGE, BOTTOM_EDGE
        ldy #6
        lda held,x
        and #PAD_UP | PAD_LEFT | PAD_RIGHT
        beq :+
        ldy #10
:       tya
        add flap,x
        sta flap,x
        rts

; Takes an eighth, rounded up, off the speed in A.
drag:   sta scratch
        cmp #0
        bmi :+
        add #7
:       asr 3
        negate
        add scratch
        rts

; Eases each segment toward its place behind the last, along a travelling wave.
follow_head:
        phx
        lda #near(-SEGMENT_GAP)
        jsr forward
        sta aim_x
        lda flap,x
        lsr
        sta count
@segment:
        lda segment_x,x
        add aim_x
        sub segment_x + 4,x
        asr 1
        add segment_x + 4,x
        sta segment_x + 4,x
        lda count
        sub #30
        sta count
        jsr sine
        add segment_y,x
        sub segment_y + 4,x
        asr 1
        add segment_y + 4,x
        sta segment_y + 4,x
    .repeat 4
        inx
    .endrepeat
        cpx #4 * (SEGMENTS - 1)
        bcc @segment
        place_at segment_x, segment_y
        plx
        lda frame
        and #7
        bne :+
        inc
        jmp near(add_sparks)
:       rts

draw_tails:
        store count, 4 * SEGMENTS
        ldx #0
        lda #4 * TAIL_SEGMENT
        jsr draw_segments
        ldx #2
        lda #4 * TAIL_SEGMENT + 2
        jmp near(draw_segments)

; Both heads and wings go in front of both bodies.
draw_dragons:
        ldx #0
        jsr draw_front
        ldx #2
        jsr draw_front
        store count, 4 * TAIL_SEGMENT
        ldx #0
        lda #4
        jsr draw_segments
        ldx #2
        lda #4 + 2
        jmp near(draw_segments)

; Returns in A and kind the bits that all of a dragon's tile words share.
dragon_attributes:
        txa
        xba
        ora facing,x
        ora #OBJ_PRIORITY
        sta kind
        rts

draw_front:
        jsr dragon_attributes
        lda shielded,x
        beq @head
        pen_at head_x, head_y, 32
        lda #8
        jsr forward
        add pen_x
        sta pen_x
        lda frame
        asl
        and #8
        ora kind
        ora #OBJ_GLOW | TILE_SHIELD
        jsr put_figure

@head:  pen_at head_x, head_y, 32
        lda #4
        jsr forward
        add pen_x
        sta pen_x
        lda biting,x
        beq :+
        lda #8
:       ora kind
        ora #TILE_HEAD
        jsr put_figure

        pen_at segment_x + 4 * WING_SEGMENT, segment_y + 4 * WING_SEGMENT, 0
        lda #near(-10)
        jsr forward
        add pen_x
        sub #16
        sta pen_x
        lda flap,x
        shift_right 4
        and #$000E
        tay
        lda pen_y
        sub near(wing_tops),y
        sta pen_y
        txa
        shift_left 2
        ora kind
        ora #TILE_WING
        jmp near(put_figure)

; Draws player X's segments from index A up to index count. Uses X.
draw_segments:
        pha
        jsr dragon_attributes
        plx
@segment:
        pen_at segment_x, segment_y, 16
        txa
        lsr
        and #$FFFE
        tay
        lda near(segment_tiles),y
        ora kind
        jsr put_large
    .repeat 4
        inx
    .endrepeat
        cpx count
        bcc @segment
        rts

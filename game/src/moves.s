; The attacks. Each repeats while its button is held. A player starts at most
; one in a frame, which bounds the frame's work.

.struct Move
        button  .word
        frames  .word           ; until it can be used again
        cost    .word
        sound   .word
        routine .word
.endstruct

BITE_FRAMES  = 10
LUNGE_FRAMES = 14
LUNGE_SPEED  = 72
BITE_REACH   = 24 * PIXEL
ROAR_ENERGY  = 160
NOVA_RAYS    = 8

.rodata
moves:  .word PAD_B,     16,   0, Sound::FIREBALL, near(spit_fireball)
        .word PAD_Y,     26,   0, Sound::FAN,      near(spit_fan)
        .word PAD_A,     44,   0, Sound::LUNGE,    near(lunge)
        .word PAD_X,     48, 256, Sound::NOVA,     near(burst_nova)
        .word PAD_R,     36, 160, Sound::WISP,     near(release_wisp)
        .word PAD_START, 40,   0, Sound::ROAR,     near(roar)

.code
use_moves:
        stx player
        stz moved
        ldy #0
@move:  run_down cooldown
        phx
        ldx player
        ora moved
        bne @next
        lda held,x
        and near(moves) + Move::button,y
        beq @next
        lda energy,x
        sub near(moves) + Move::cost,y
        bcc @next
        sta energy,x
        lda 1,s
        tax
        lda near(moves) + Move::frames,y
        sta cooldown,x
        inc moved
        phy
        jsr perform
        ply
@next:  pla
        add #4
        tax
        tya
        add #.sizeof(Move)
        tay
        cpy #MOVES * .sizeof(Move)
        bcc @move
        ldx player
        rts

; Starts move Y, with aim_y leaning toward the rival.
perform:
        ldx player
        lda near(moves) + Move::sound,y
        jsr play_sound
        store {biting,x}, BITE_FRAMES
        lda near(moves) + Move::routine,y
        dec
        pha
        jsr rival
        lda head_y,y
        sub head_y,x
        asr 6
        sta aim_y
        rts                     ; into the move's routine

spit_fireball:
        store kind, FIREBALL
        lda #52
        jmp near(fire)

spit_fan:
        store kind, PELLET
        lda #48
        jsr fire
        lda aim_y
        sub #14
        sta aim_y
        lda #44
        jsr fire
        lda aim_y
        add #28
        sta aim_y
        lda #44
        jmp near(fire)

burst_nova:
        store {nova_rays,x}, NOVA_RAYS
        rts

; Fires a nova's next ray, so that they leave in a spiral.
update_nova:
        lda nova_rays,x
        bne :+
        rts
:       dec nova_rays,x
        shift_left 5
        sta count
        jsr sine
        asr 1
        sta aim_y
        store kind, PELLET
        lda count
        add #64
        jsr sine
        asr 1
        jmp near(fire)

release_wisp:
        store kind, WISP
        store aim_y, near(-32)
        lda #8
        jmp near(fire)

roar:   store shake, 12
        lda #ROAR_ENERGY
        jsr add_energy
        store kind, ROAR
        lda #64
        jmp near(fire)

lunge:  store {lunging,x}, LUNGE_FRAMES
        lda aim_y
        shift_left 2
        sta speed_y,x
        rts

; Carries a lunge on, until it ends or bites.
update_lunge:
        lda lunging,x
        beq @done
        dec lunging,x
        sta biting,x
        lda #LUNGE_SPEED
        jsr forward
        sta speed_x,x
        jsr rival
        lda head_x,y
        sub head_x,x
        unless_within BITE_REACH, @done
        lda head_y,y
        sub head_y,x
        unless_within BITE_REACH, @done
        stz lunging,x
        lda speed_x,x
        negate
        sta speed_x,x
        phx
        tyx
        place_at head_x, head_y
        lda 1,s
        tax
        store kind, BITE
        jsr strike
        plx
@done:  rts

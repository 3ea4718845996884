; Rounds. The dragons stay under control between them, but cannot be hurt.

ROUND_SECONDS = $60
BANNER_FRAMES = 50
PAUSE_FRAMES  = 110

.enum Banner
        NONE
        FIGHT
        ONE_WINS
        TWO_WINS
        DRAW
.endenum

.code
start_round:
        inc rounds
        lda #MAX_HEALTH
        sta health
        sta health + 2
        lda #MAX_ENERGY / 2
        sta energy
        sta energy + 2
        store clock, ROUND_SECONDS
        store clock_frames, 60
        store banner, Banner::FIGHT
        store banner_frames, BANNER_FRAMES
        ldx #ROUND_VOICE
        play GONG
        rts

update_round:
        lda round_over
        beq @fighting
        dec round_over
        beq start_round
        and #7
        bne @done
        ldx #0
        jsr burn_loser
        ldx #2
        jmp near(burn_loser)

@fighting:
        dec banner_frames
        bne :+
        stz banner
:       lda health
        beq end_round
        lda health + 2
        beq end_round
        dec clock_frames
        bne @done
        store clock_frames, 60
        sed
        lda clock
        sub #1
        cld
        sta clock
        beq end_round
@done:  rts

end_round:
        store round_over, PAUSE_FRAMES
        store shake, 30
        ldx #ROUND_VOICE
        play KNOCKOUT
        ldx #0
        ldy #Banner::ONE_WINS
        lda health
        cmp health + 2
        beq @draw
        bcs @won
        ldx #2
        iny
@won:   sty banner
        sed
        lda wins,x
        add #1
        cld
        sta wins,x
        rts
@draw:  store banner, Banner::DRAW
        rts

; Sets off a blast somewhere along a dragon that has no health left.
burn_loser:
        lda health,x
        bne @done
        store {flashing,x}, FLASH_FRAMES
        play HIT
        stx player
        jsr random
        and #4 * (SEGMENTS - 1)
        ora player
        tax
        place_at segment_x, segment_y
        jmp near(add_blast)
@done:  rts

; The 65816's side of sound. After the upload it only writes to the ports, so
; play never depends on the sound processor's timing.

.import __SPC_LOAD__, __SPC_RUN__, __SPC_SIZE__

.enum Sound
        FIREBALL = 1
        FAN
        LUNGE
        NOVA
        WISP
        ROAR
        HIT
        BLOCK
        CHIME
        GONG
        KNOCKOUT
.endenum

ROUND_VOICE = 4
IPL_READY   = $BBAA
IPL_BEGIN   = $CC

.code
upload_sound:
        lda APUIO0
        cmp #IPL_READY
        bne upload_sound
        store APUIO2, __SPC_RUN__
        narrow
        lda #IPL_BEGIN
        sta APUIO1
        jsr signal_ipl
        ldx #0
@byte:  lda f:__SPC_LOAD__,x
        sta APUIO1
        txa
        jsr signal_ipl
        inx
        cpx #__SPC_SIZE__
        bne @byte
        ldy #near(driver_start)
        sty APUIO2
        stz APUIO1
        inc                     ; skipping a count ends the transfer
        inc
        jsr signal_ipl
        widen
        rts

signal_ipl:
        sta APUIO0
:       cmp APUIO0
        bne :-
        rts

; Plays sound A on voice X. A command's high nibble counts, so a repeat differs.
play_sound:
        pha
        lda sounds,x
        and #$00F0
        add #$0010
        ora 1,s
        sta sounds,x
        pla
        rts

.macro play effect
        lda #Sound::effect
        jsr play_sound
.endmacro

send_sounds:
        narrow
    .repeat 3, voice
        lda sounds + 2 * voice
        sta APUIO0 + voice
    .endrepeat
        widen
        rts

; A driver that keeps eight voices and the echo going. Twice a frame the CPU
; gives it a command, waits for the answer, and reads how the music stands.
.include "../../../../game/src/spc/spc700.inc"

DRIVER = $0200
SAMPLE_BLOCKS = 48
ENVX = $08

ADC_A_DP = FORM_BYTE | $84
CMP_A_DP = FORM_BYTE | $64
EOR_A_IMM = FORM_BYTE | $48
INC_DPX = FORM_BYTE | $BB
LSR_A = FORM_NONE | $5C
MOV_A_Y = FORM_NONE | $DD
MOV_DP_Y = FORM_BYTE | $CB
MOV_Y_DP = FORM_BYTE | $EB
MUL_YA = FORM_NONE | $CF

upload_driver:
    lda APUIO
    cmp #$BBAA
    bne upload_driver
    poke16 APUIO + 2, DRIVER
    sep #$20
    lda #$CC
    sta APUIO + 1
    jsr signal
    ldx #0
:   lda driver, x
    sta APUIO + 1
    txa
    jsr signal
    inx
    cpx #driver_end - DRIVER
    bne :-
    ldy #driver_start
    sty APUIO + 2
    stz APUIO + 1
    inc                 ; skipping a count ends the transfer
    inc
    sta ticket
    jsr signal
    rep #$20
    rts

signal:
    sta APUIO
:   cmp APUIO
    bne :-
    rts

talk_to_driver:
    sep #$20
    lda effect
    ora effect + 1
    sta APUIO + 1
    lda objects + place_x + 1
    sta APUIO + 2
    inc ticket
    lda ticket
    jsr signal
    rep #$20
    stz effect
    lda APUIO + 2
    sta heard
    rts

; The driver's direct page. Arrays are indexed by voice.
answered = $00
keys = $01
row = $02
pan = $03
note = $08
length = $10
wobble = $18

.macro dsp_write
    spc MOV_DP_A, DSPDATA
    spc INC_DP, DSPADDR
.endmacro

driver:
    .org DRIVER
    .repeat 8, i
        .word samples + i * SAMPLE_BLOCKS * 9, samples + (i * SAMPLE_BLOCKS + 8) * 9
    .endrepeat
driver_start:
    spc MOV_A_DP, CPUIO0
    spc MOV_DP_A, answered
    spc MOV_X_IMM, 0
:   spc MOV_A_ABSX, settings
    spc MOV_DP_A, DSPADDR
    spc MOV_A_ABSX, settings + 1
    spc MOV_DP_A, DSPDATA
    spc INC_X
    spc INC_X
    spc CMP_X_IMM, settings_end - settings
    spc BNE_REL, :-
    spc MOV_DP_IMM, T0TARGET, 32    ; 250 ticks a second
    spc MOV_DP_IMM, CONTROL, 1
idle:
    spc CALL_ABS, listen
    spc MOV_A_DP, T0OUT
    spc BEQ_REL, idle
    spc MOV_X_IMM, 7
:   spc CALL_ABS, play_note
    spc CALL_ABS, listen
    spc CALL_ABS, shape_voice
    spc CALL_ABS, listen
    spc DEC_X
    spc BPL_REL, :-
    spc MOV_DP_IMM, DSPADDR, KON
    spc MOV_A_DP, keys
    spc MOV_DP_A, DSPDATA
    spc MOV_DP_IMM, keys, 0
    spc MOV_DP_IMM, DSPADDR, ENVX
    spc MOV_A_DP, DSPDATA
    spc MOV_DP_A, CPUIO0 + 3
    spc MOV_A_DP, row
    spc MOV_DP_A, CPUIO0 + 2
    spc BRA_REL, idle

; An effect takes voice 7.
listen:
    spc MOV_A_DP, CPUIO0
    spc CMP_A_DP, answered
    spc BEQ_REL, @done
    spc MOV_DP_A, answered
    spc MOV_Y_DP, CPUIO0 + 2
    spc MOV_DP_Y, pan
    spc MOV_Y_DP, CPUIO0 + 1
    spc MOV_DP_A, CPUIO0
    spc MOV_A_Y
    spc BEQ_REL, @done
    spc XCN_A
    spc AND_A_IMM, $1F
    spc OR_A_IMM, 8
    spc MOV_DP_A, note + 7
    spc MOV_A_DP, keys
    spc OR_A_IMM, $80
    spc MOV_DP_A, keys
@done:
    spc RET

play_note:
    spc DEC_DPX, length
    spc BPL_REL, @done
    spc MOV_A_ABSX, lengths
    spc MOV_DPX_A, length
    spc INC_DP, row
    spc MOV_A_DP, row
    spc AND_A_IMM, 15
    spc MOV_Y_A
    spc MOV_A_ABSY, tune
    spc MOV_DPX_A, note
    spc MOV_A_ABSX, voice_bits
    spc OR_A_DP, keys
    spc MOV_DP_A, keys
@done:
    spc RET

; Writes voice X's volumes, and its pitch with vibrato.
shape_voice:
    spc MOV_A_X
    spc XCN_A
    spc MOV_DP_A, DSPADDR
    spc ADC_A_DP, pan
    spc MOV_Y_IMM, 48
    spc MUL_YA
    spc MOV_A_Y
    dsp_write
    spc EOR_A_IMM, $3F
    spc LSR_A
    dsp_write
    spc INC_DPX, wobble
    spc MOV_A_DPX, wobble
    spc AND_A_IMM, 31
    spc CMP_A_IMM, 16
    spc BCS_REL, :+
    spc EOR_A_IMM, 31
:   spc CLRC
    spc ADC_A_IMM, 200
    spc MOV_Y_DPX, note
    spc MUL_YA
    dsp_write
    spc MOV_DP_Y, DSPDATA
    spc RET

lengths:
    .byte 29, 59, 44, 119, 29, 89, 59, 127
tune:
    .byte 12, 16, 18, 24, 9, 15, 20, 27, 8, 12, 30, 18, 10, 24, 16, 36
voice_bits:
    .byte $01, $02, $04, $08, $10, $20, $40, $80
settings:
    .repeat 8, voice
        .byte voice * 16 + 4, voice, voice * 16 + 5, $AC + (voice & 3), voice * 16 + 6, $A8 + voice
    .endrepeat
    .byte KOFF, 0, PMON, 0, NON, 0, DIR, >DRIVER, ESA, $80, EDL, 5, EON, $FF, EFB, 60
    .byte FIR0, 12, FIR0 + $10, 33, FIR0 + $20, 43, FIR0 + $30, 43
    .byte FIR0 + $40, 19, FIR0 + $50, <-2, FIR0 + $60, <-13, FIR0 + $70, <-7
    .byte MVOLL, 90, MVOLR, 90, EVOLL, 40, EVOLR, 32, FLG, 0
settings_end:

; Eight looped samples, whose blocks use every filter.
samples:
    .repeat 8 * SAMPLE_BLOCKS, block
        stir
        .byte $80 | (noise & 12) * (block .mod 8 > 0) | (block .mod SAMPLE_BLOCKS = SAMPLE_BLOCKS - 1) * 3
        .repeat 8, i
            stir
            .byte (noise & $33) | (i & 4) / 4 * $CC
        .endrepeat
    .endrepeat
driver_end:
    .reloc

; The sound driver. Voices 0 to 4 play the song; 5 to 7 play the effects that
; ports 0 to 2 ask for. Every sound dies away by its envelope.

.include "spc700.inc"

.segment "SPC"

TRACKS      = 5
VOICES      = 8
TICK_PERIOD = 64                ; of an 8 kHz timer
ROW_TICKS   = 13                ; a sixteenth note, at 144 beats a minute
ECHO_PAGE   = $80
; The echo buffer holds anything at power-on, so the echo stays silent until
; the longest possible buffer has been overwritten.
ECHO_WAIT_TICKS = 48
PATCH_REGISTERS = 7

; The direct page. Arrays are indexed by voice.
pointer      = $00
key_on       = $02
row_wait     = $03
echo_wait    = $04
registers    = $05
pitch_low    = $08
pitch_high   = $10
slide        = $18
note_wait    = $20
position     = $28
last_command = $30
VARIABLES    = $38

; The directory must start a page, as the segment does.
directory:
        .word string_sample, string_sample, flute_sample, flute_sample
        .word bass_sample, bass_sample, rumble_sample, rumble_sample

driver_start:
        spc MOV_DP_IMM, T0TARGET, TICK_PERIOD
        spc MOV_DP_IMM, CONTROL, $31    ; clear the ports, start timer 0
        spc MOV_A_IMM, 0
        spc MOV_X_IMM, VARIABLES - 1
@clear: spc MOV_DPX_A, 0
        spc DEC_X
        spc BPL_REL, @clear
        spc INC_DP, row_wait
        spc MOV_DP_IMM, echo_wait, ECHO_WAIT_TICKS
        spc MOV_Y_IMM, dsp_setup - dsp_tables
        spc CALL_ABS, write_dsp

tick:   spc MOV_A_DP, T0OUT
        spc BEQ_REL, tick
        spc MOV_DP_IMM, key_on, 0
        spc CALL_ABS, start_echo
        spc CALL_ABS, play_effects
        spc CALL_ABS, play_song
        spc CALL_ABS, update_pitches
        spc MOV_DP_IMM, DSPADDR, KON
        spc MOV_A_DP, key_on
        spc MOV_DP_A, DSPDATA
        spc BRA_REL, tick

start_echo:
        spc MOV_A_DP, echo_wait
        spc BEQ_REL, return
        spc DEC_DP, echo_wait
        spc BNE_REL, return
        spc MOV_Y_IMM, dsp_echo - dsp_tables
        ; Falls through.

; Writes the table of registers and values at offset Y.
write_dsp:
        spc MOV_A_ABSY, dsp_tables
        spc BMI_REL, return
        spc MOV_DP_A, DSPADDR
        spc MOV_A_ABSY, dsp_tables + 1
        spc MOV_DP_A, DSPDATA
        spc INC_Y
        spc INC_Y
        spc BRA_REL, write_dsp
return: spc RET

play_effects:
        spc MOV_X_IMM, TRACKS
@port:  spc MOV_A_DPX, CPUIO0 - TRACKS
        spc CMP_A_DPX, CPUIO0 - TRACKS  ; a read during a write can be garbled
        spc BNE_REL, @next
        spc CMP_A_DPX, last_command
        spc BEQ_REL, @next
        spc MOV_DPX_A, last_command
        spc AND_A_IMM, $0F
        spc CLRC
        spc ADC_A_IMM, TRACKS - 1
        spc CALL_ABS, start_patch
@next:  spc INC_X
        spc CMP_X_IMM, VOICES
        spc BNE_REL, @port
        spc RET

play_song:
        spc DEC_DP, row_wait
        spc BNE_REL, @done
        spc MOV_DP_IMM, row_wait, ROW_TICKS
        spc MOV_X_IMM, TRACKS - 1
@track: spc DEC_DPX, note_wait
        spc BPL_REL, @next
        spc CALL_ABS, play_note
@next:  spc DEC_X
        spc BPL_REL, @track
@done:  spc RET

; Starts the next note of track X.
play_note:
        spc MOV_A_ABSX, tracks_low
        spc MOV_DP_A, pointer
        spc MOV_A_ABSX, tracks_high
        spc MOV_DP_A, pointer + 1
        spc MOV_Y_DPX, position
        spc MOV_A_INDY, pointer
        spc BNE_REL, @note
        spc MOV_Y_A                     ; the end: back to the start
        spc MOV_A_INDY, pointer
@note:  spc DEC_A
        spc MOV_DPX_A, note_wait
        spc INC_Y
        spc MOV_A_INDY, pointer
        spc INC_Y
        spc MOV_DPX_Y, position
        spc PUSH_A
        spc MOV_A_X
        spc CALL_ABS, start_patch
        spc POP_Y
        spc MOV_A_ABSY, pitches_low
        spc MOV_DPX_A, pitch_low
        spc MOV_A_ABSY, pitches_high
        spc MOV_DPX_A, pitch_high
        spc RET

; Loads patch A into voice X and marks it to be keyed on.
start_patch:
        spc ASL_A
        spc ASL_A
        spc ASL_A
        spc MOV_Y_A
        spc MOV_A_ABSY, patches + PITCHL
        spc MOV_DPX_A, pitch_low
        spc MOV_A_ABSY, patches + PITCHL + 1
        spc MOV_DPX_A, pitch_high
        spc MOV_A_X
        spc XCN_A
        spc MOV_DP_A, DSPADDR
        spc MOV_DP_IMM, registers, PATCH_REGISTERS
@copy:  spc MOV_A_ABSY, patches
        spc MOV_DP_A, DSPDATA
        spc INC_DP, DSPADDR
        spc INC_Y
        spc DEC_DP, registers
        spc BNE_REL, @copy
        spc MOV_A_ABSY, patches
        spc MOV_DPX_A, slide
        spc MOV_A_ABSX, voice_bits
        spc OR_A_DP, key_on
        spc MOV_DP_A, key_on
        spc RET

update_pitches:
        spc MOV_X_IMM, VOICES - 1
@voice: spc MOV_A_DPX, pitch_high
        spc DEC_A
        spc CMP_A_IMM, $3E              ; a slide stops at either end of the range
        spc BCS_REL, @write
        spc MOV_A_DPX, slide
        spc BPL_REL, @add
        spc DEC_DPX, pitch_high
@add:   spc ADC_A_DPX, pitch_low
        spc MOV_DPX_A, pitch_low
        spc MOV_A_IMM, 0
        spc ADC_A_DPX, pitch_high
        spc MOV_DPX_A, pitch_high
@write: spc MOV_A_X
        spc XCN_A
        spc OR_A_IMM, PITCHL
        spc MOV_DP_A, DSPADDR
        spc MOV_A_DPX, pitch_low
        spc MOV_DP_A, DSPDATA
        spc INC_DP, DSPADDR
        spc MOV_A_DPX, pitch_high
        spc MOV_DP_A, DSPDATA
        spc DEC_X
        spc BPL_REL, @voice
        spc RET

voice_bits:
        .byte $01, $02, $04, $08, $10, $20, $40, $80

END_OF_TABLE = $FF
dsp_tables:
dsp_setup:
        .byte KON, 0, KOFF, 0, PMON, 0, NON, 1 << 4, DIR, >directory
        .byte EVOLL, 0, EVOLR, 0, EFB, 0, EON, %11100011, ESA, ECHO_PAGE, EDL, 7
        .byte FIR0, 16, FIR0 + $10, 32, FIR0 + $20, 40, FIR0 + $30, 28
        .byte FIR0 + $40, 10, FIR0 + $50, 0, FIR0 + $60, 0, FIR0 + $70, 0
        .byte MVOLL, 96, MVOLR, 96
        .byte FLG, $1E                  ; sound and echo writes on, bright noise
        .byte END_OF_TABLE
dsp_echo:
        .byte EVOLL, 44, EVOLR, 36, EFB, 60
        .byte END_OF_TABLE

.include "patches.s"
.include "song.s"

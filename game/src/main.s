; Duskwyrm: two dragons duel over the sea at sunset.
;
; Routines run with 16-bit registers, the direct page at 0 and data bank $80.
; Those about one player take X = 0 or 2 and preserve it.

.p816
.a16
.i16
.macpack generic

.include "snes.inc"
.include "assets.inc"
.include "memory.s"

.code
; Booting takes about five frames. Play always starts on this one, so that it
; does not matter exactly how fast the sound processor is.
FIRST_FRAME = 7
STACK_TOP   = $1FFF
LOWRAM_SIZE = $2000
NMI_AND_PADS = $81

reset:  sei
        clc
        xce
        rep #$38
        jml :+
:       ldx #STACK_TOP
        txs
        phk
        plb
        pea 0
        pld
        narrow
        stz NMITIMEN
        stz HDMAEN
        store INIDISP, $80
        store MEMSEL, 1
        stz WMADDL + 2
        widen
        stz WMADDL
        ; Stopping short of the top spares the return address.
        dma DMA_ONCE | DMA_FIXED, WMDATA, zero, LOWRAM_SIZE - 2
        narrow
        lda RDNMI
        store NMITIMEN, NMI_AND_PADS
        widen

        jsr upload_sound
        jsr init_video
        jsr init_scenery
        jsr init_dragons
        jsr init_lanterns
        jsr start_round
:       wai
        lda frame
        cmp #FIRST_FRAME
        bcc :-
        inc playing

main_loop:
        jsr read_pads
        jsr update_round
        ldx #0
        jsr update_dragon
        ldx #2
        jsr update_dragon
        jsr update_scenery
        jsr update_panel

        ; Earlier sprites cover later ones, but are the first that the PPU
        ; drops from a crowded line.
        stz oam_next
        jsr update_petals
        jsr update_sparks
        jsr update_blasts
        jsr update_lanterns
        jsr draw_tails
        jsr update_shots
        jsr draw_dragons
        jsr finish_sprites

        inc frame_ready
:       wai
        lda frame_ready
        bne :-
        bra main_loop

nmi:    jml :+
:       rep #$30
        pha
        phx
        phy
        bit RDNMI - 1
        inc frame
        lda frame_ready
        beq @late
        jsr present_frame
        jsr send_sounds
        stz frame_ready
        bra @done
@late:  lda late_frames
        add playing
        sta late_frames
@done:  ply
        plx
        pla
ignore: rti

; The automatic read began with vertical blank, well before the frame's DMA ended.
read_pads:
        lda HVBJOY
        lsr
        bcs read_pads
        ldx #2
@pad:   lda held,x
        eor #$FFFF
        and JOY1L,x
        sta pressed,x
        lda JOY1L,x
        sta held,x
        ; Each step is one-to-one, so a difference in the past does not fade.
        ; The swap keeps a high button from cancelling itself while held.
        lda history,x
        shift_left 2
        add history,x
        add held,x
        xba
        sta history,x
        dex
        dex
        bpl @pad
        rts

; Returns a random word in A.
random: lda seed
        shift_left 3
        add seed
        shift_left 2
        add seed
        add #$3619
        sta seed
        xba
        rts

; Returns in A the sine, from -64 to 64, of A 256ths of a turn. Uses Y.
sine:   and #$00FF
        asl
        tay
        lda near(sine_table),y
        rts

zero:   .byte 0
sine_table:
        .incbin "sine.bin"

.include "sound.s"
.include "video.s"
.include "colours.s"
.include "sprites.s"
.include "scenery.s"
.include "effects.s"
.include "shots.s"
.include "moves.s"
.include "dragons.s"
.include "round.s"
.include "panel.s"
.include "spc/driver.s"

.segment "HEADER"
        .byte "DUSKWYRM             "
        .byte $30                       ; LoROM, fast
        .byte 0, 6, 0                   ; no other chip, 64 KiB, no RAM
        .byte 1, 0, 0                   ; NTSC, no maker, version 0
        .word $FFFF, 0                  ; the checksum, filled in by mkrom
        .word 0, 0, near(ignore), near(ignore), near(ignore), near(nmi), 0, near(ignore)
        .word 0, 0, near(ignore), 0, near(ignore), near(ignore), near(reset), near(ignore)

; A NES cartridge for trying a core of another console. Each frame adds both
; pads to a sum in RAM, which sets the backdrop's colour and a tone's pitch.
;
;   cl65 -t none -o pads.nes pads.s

PPUCTRL   = $2000
PPUSTATUS = $2002
PPUADDR   = $2006
PPUDATA   = $2007
SQ1_VOL   = $4000
SQ1_LO    = $4002
SQ1_HI    = $4003
SND_CHN   = $4015
JOY1      = $4016
JOY2      = $4017

pad1 = $00
pad2 = $01
sum  = $02

        .byte "NES", $1a, 1, 0          ; 16 KiB of program, and pattern RAM
        .res 10, 0

        .org $c000
reset:  sei
        ldx #$ff
        txs
        lda #0
        sta sum
        ldx #3                          ; the picture chip needs two frames to wake
wake:   bit PPUSTATUS
        bpl wake
        dex
        bne wake
        lda #1
        sta SND_CHN
        lda #$b8                        ; half duty, no length counter, volume 8
        sta SQ1_VOL
        lda #1
        sta SQ1_HI
        lda #$80                        ; an NMI each frame
        sta PPUCTRL
idle:   jmp idle

frame:  ldx #1
        stx JOY1
        dex
        stx JOY1
        ldx #8
button: lda JOY1
        lsr
        rol pad1
        lda JOY2
        lsr
        rol pad2
        dex
        bne button
        lda sum
        sec
        adc pad1
        adc pad2
        sta sum
        sta SQ1_LO
        ldy #$3f                        ; palette entry 0
        sty PPUADDR
        stx PPUADDR
        sta PPUDATA
        stx PPUADDR
        stx PPUADDR
ignore: rti

        .res $fffa - *, $ff
        .word frame, reset, ignore

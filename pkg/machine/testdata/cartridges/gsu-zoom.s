; A load like a game's: each frame the Super FX, at 21 MHz, maps a texture from
; ROM at an angle and a scale that the pads change. The console waits in work
; RAM, and then copies the picture to VRAM.
.include "cartridge.inc"
.include "gsu.inc"
.include "screen.inc"
header "SUPER FX ZOOM", $20, $15, 6, 8, 0, 0, 0

COLUMNS = 18
SCREEN = $700400
IN_WRAM = $0200
frames = $00
steps = $02         ; through the texture for a pixel, in 1/256 of a texel

reset:
    native $1FFF
    show_tiles 0, COLUMNS, 16, 1
    copy_to_wram draw, draw_end - draw, IN_WRAM
    poke CLSR, 1
    poke CFGR, $80
    poke SCBR, 1
    poke SCMR, RON | RAN
    stz frames
    poke16 steps, $0100
    stz steps + 2
frame:
    ; Every button of a pad changes that player's step.
    .repeat 2, player
        lda JOY1 + 2 * player
        lsr
        lsr
        lsr
        lsr
        sta steps + 4
        xba
        eor steps + 4
        sec
        adc steps + 2 * player
        and #$01FF
        sta steps + 2 * player
        sta GSU_R + 6 + 2 * player
    .endrepeat
    jsr IN_WRAM
    inc frames
    next_vblank
    poke16 VMADD, 0
    dma 1, VMDATA, SCREEN, COLUMNS * 16 * 16
    jmp frame

draw:
    poke16 GSU_R + 30, zoom
    until_clear GSU_SFR, GO
    rts
draw_end:

; R3 and R4 are the steps; R7 and R8 walk the texture from R5 and R6.
zoom:
    gsu IBT + 0, 1, CMODE, IBT + 5, 0, IBT + 6, 0, SET 2, 127
    gsu SET 9, $1F1F
    gsu SET 10, texture
    gsu CACHE
line:
    gsu MOVE 7, 5
    gsu MOVE 8, 6
    gsu IBT + 1, 0, SET 12, COLUMNS * 8
    gsu MOVE 13, 15
    gsu MERGE, AND_ + 9, TO + 14, ADD + 10
    gsu WITH + 7, ADD + 3, WITH + 8, ADD + 4, GETC, LOOP, PLOT
    gsu WITH + 5, SUB + 4, WITH + 6, ADD + 3, DECR + 2
    gsu BPL_, <(line - * - 1), NOOP
    gsu RPIX, STOP, NOOP

; 32 by 32 texels, in rows 256 bytes apart.
texture:
    .repeat 32, row
        .repeat 32, column
            .byte ((row ^ column) / 8 + (row * column) / 128) & 3
        .endrepeat
        .res 224
    .endrepeat

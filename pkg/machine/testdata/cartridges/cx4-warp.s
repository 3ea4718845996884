; A load like a game's: each frame the Cx4 takes a table by DMA, and warps a
; texture from ROM with its sines, by steps that the pads change. The console
; waits in work RAM, and then copies the picture from the chip's RAM to VRAM.
.include "cartridge.inc"
.include "screen.inc"
header "CX4 WARP", $20, $F3, 0, 8, 0, 0, 0

CX4_RAM = $6000
CX4_DMA = $7F40
CX4_BASE = $7F49
CX4_PAGE = $7F4D
CX4_START = $7F4F
CX4_WAITS = $7F50
CX4_STATUS = $7F5E
CX4_R0 = $7F80
BUSY = $40

PICTURE_SIZE = $800
IN_WRAM = $0200
frames = $00
steps = $02

reset:
    native $1FFF
    show_tiles 0, 8, 16, 1
    copy_to_wram draw, draw_end - draw, IN_WRAM
    poke16 CX4_WAITS, $0144     ; and no interrupt
    poke24 CX4_BASE, warp
    poke16 CX4_PAGE, 0
    poke24 CX4_R0 + 3 * 6, texture
    poke24 CX4_DMA, texture
    poke16 CX4_DMA + 3, 256
    stz frames
    poke16 steps, $0100
    stz steps + 2
frame:
    .repeat 2, player
        lda JOY1 + 2 * player
        sec
        adc steps + 2 * player
        sta steps + 2 * player
        sta CX4_R0 + 3 * player
    .endrepeat
    jsr IN_WRAM
    inc frames
    next_vblank
    poke16 VMADD, 0
    dma 1, VMDATA, CX4_RAM, PICTURE_SIZE
    jmp frame

draw:
    poke24 CX4_DMA + 5, CX4_RAM + PICTURE_SIZE
    until_clear CX4_STATUS, BUSY
    poke CX4_START, 0
    until_clear CX4_STATUS, BUSY
    rts
draw_end:

; The instructions. Adding IMM makes the low byte the operand, and not a register.
.enum
    NOP_ = $0000
    JMP_ = $0800
    FINISH = $1C00
    SKIPNZ = $2600
    SKIPZ = $2601
    LOAD = $6000
    READEXT = $612E
    READRAM = $6800
    READROM = $7000
    ADD = $8000
    SUB = $9000
    SMUL = $9800
    XOR = $A800
    AND_ = $B000
    OR_ = $B800
    SHR = $C000
    SHL = $D800
    STORE = $E000
    WRITERAM = $EC00
    STOP = $FC00
    IMM = $0400

    MH = $01
    EXT_DTA = $03
    ROM_DTA = $08
    RAM_DTA = $0C
    EXT_PTR = $13
    RAM_PTR = $1C
    HEX_100 = $5E
    R = $60
.endenum

; R0 and R1 are the steps, R2 and R3 walk by them, R4 gathers a byte, R5 counts its halves and R6 is the texture.
warp:
    .word LOAD + IMM + 0, STORE + R + 2, STORE + R + 3, STORE + RAM_PTR
byte:
    .word LOAD + IMM + 2, STORE + R + 5
half:
    .word LOAD + R + 2, ADD + R + 0, STORE + R + 2
    .word LOAD + R + 3, ADD + R + 1, STORE + R + 3
    .word SHR + IMM + 10, AND_ + IMM + $7F, ADD + HEX_100, ADD + HEX_100, READROM
    .word LOAD + ROM_DTA, SHR + IMM + 1, SMUL + R + 2, NOP_
    .word LOAD + MH, SHR + IMM + 8, AND_ + IMM + $FF, ADD + R + 6, STORE + EXT_PTR, READEXT
    .word LOAD + R + 4, SHL + IMM + 4, FINISH, XOR + EXT_DTA, STORE + R + 4
    .word LOAD + R + 5, SUB + IMM + 1, STORE + R + 5, SKIPZ, JMP_ + (half - warp) / 2
    .word LOAD + IMM + PICTURE_SIZE / 256, SHL + IMM + 8, STORE + R + 7
    .word LOAD + R + 4, AND_ + IMM + $FF, OR_ + R + 7, READRAM, WRITERAM
    .word LOAD + RAM_PTR, ADD + IMM + 1, STORE + RAM_PTR, SHR + IMM + 11, SKIPNZ, JMP_ + (byte - warp) / 2
    .word STOP

texture:
    .repeat 256, i
        .byte <(i * i / 8 ^ i)
    .endrepeat

; What all the cartridges share. Both processors keep A, X and Y 16 bits wide.
.p816
.smart

INIDISP = $2100
OAMADD = $2102
OAMDATA = $2104
BGMODE = $2105
BG1SC = $2107
VMAIN = $2115
VMADD = $2116
VMDATA = $2118
CGADD = $2121
CGDATA = $2122
TM = $212C
SLHV = $2137
RDOAM = $2138
RDVRAM = $2139
RDCGRAM = $213B
OPVCT = $213D
STAT78 = $213F
APUIO = $2140
WMDATA = $2180
WMADD = $2181
JOYSER = $4016
NMITIMEN = $4200
MDMAEN = $420B
RDNMI = $4210
TIMEUP = $4211
HVBJOY = $4212
JOY1 = $4218
JOY2 = $421A
DMAP0 = $4300

; The test grows a cartridge to `chunks` of 32 KiB, with this code as chunk
; `home`, and writes each chunk's number at its TAG.
TAG = $7FA0

.macro header title, mode, chipset, ramsize, chunks, home, nmi, irq
    .segment "HEADER"
    .word home, chunks
    .res 12
    .byte "00TEST"
    .res 7
    .if chipset & $F0 = $10
        .byte ramsize, 0, 0
    .elseif chipset = $F3
        .byte 0, 0, $10
    .elseif chipset = $F6
        .byte 0, 0, $01
    .else
        .byte 0, 0, 0
    .endif
    .byte title
    .res 21 - .strlen(title), ' '
    .byte mode, chipset, 8 + (chunks > 8) + (chunks > 16) + (chunks > 32) + (chunks > 64) + (chunks > 128)
    .if chipset & $F0 = $10
        .byte 0
    .else
        .byte ramsize
    .endif
    .byte 1, $33, 0
    .word $FFFF, 0
    .word 0, 0, 0, 0, 0, nmi, 0, irq
    .word 0, 0, 0, 0, 0, 0, reset, 0
    .code
.endmacro

.macro native stack
    sei
    clc
    xce
    rep #$38
    lda #stack
    tcs
.endmacro

.macro poke address, value
    sep #$20
    lda #<(value)
    sta f:address
    rep #$20
.endmacro

.macro poke16 address, value
    lda #.loword(value)
    sta f:address
.endmacro

; The bank goes last, since it starts some of the SA-1's units.
.macro poke24 address, value
    poke16 address, value
    poke address + 2, ^(value)
.endmacro

.macro peek address
    sep #$20
    lda f:address
    rep #$20
    and #$FF
.endmacro

; Waits until a bit of mask is set, or until none is.
.macro until_set address, mask
    .local again
    sep #$20
again:
    lda a:address
    and #mask
    beq again
    rep #$20
.endmacro

.macro until_clear address, mask
    .local again
    sep #$20
again:
    lda a:address
    and #mask
    bne again
    rep #$20
.endmacro

.macro next_vblank
    until_clear HVBJOY, $80
    until_set HVBJOY, $80
.endmacro

.macro delay turns
    .local again
    ldx #turns
again:
    dex
    bne again
.endmacro

.macro dma mode, port, source, size
    poke16 DMAP0, mode | <port << 8
    poke24 DMAP0 + 2, source
    poke16 DMAP0 + 5, size
    poke MDMAEN, 1
.endmacro

; Copies code to work RAM, where it can run while a Super FX has the ROM.
.macro copy_to_wram from, size, to
    ldx #from
    ldy #to
    lda #size - 1
    mvn #0, #0
.endmacro

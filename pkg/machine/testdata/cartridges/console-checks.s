; What games rely on in the console itself.
.include "checks.inc"
header "CONSOLE CHECKS", $20, $00, 0, 8, 0, 0, 0

first = $10

.macro until_line line
    .local again
again:
    peek STAT78
    peek SLHV
    peek OPVCT
    cmp #line
    bne again
.endmacro

.macro masked address, mask, value, name
    peek address
    and #mask
    expect value, name
.endmacro

reset:
    php
    tsx
    stx first
    native $1FFF
    begin_checks LOG

    ; Power-on values.
    expect8 first, $FB, "reset leaves S at $01FC"
    masked $01FC, $3C, $34, "P after reset"
    tdc
    expect 0, "D after reset"
    expect16 $4300, $FFFF, "DMA registers are all ones"
    expect16 $4375, $FFFF, "in every channel"
    expect8 $4213, $FF, "WRIO is all ones"
    poke $4203, 2
    expect16 $4216, $01FE, "WRMPYA is $FF"
    poke $4206, $FF
    delay 4
    expect16 $4214, $0101, "WRDIV is $FFFF"
    expect16 JOY1, 0, "no pad has been read"
    masked RDNMI, $0F, 2, "the CPU's version"
    masked $213E, $0F, 1, "PPU1's version"
    masked STAT78, $1F, 3, "PPU2's version, and NTSC"

    ; Open bus.
    lda a:$2000
    expect $2020, "open bus holds an address's high byte"
    expect16 $125000, $1212, "or its bank"
    expect8 $344200, $34, "a write-only CPU register is open"
    expect8 $352100, $35, "and so is INIDISP"
    masked $3F0000 + RDNMI, $70, $30, "RDNMI's unused bits are open"
    masked $3F0000 + TIMEUP, $7F, $3F, "and TIMEUP's"
    masked $3F0000 + HVBJOY, $3E, $3E, "and HVBJOY's"
    masked $210000 + JOYSER + 1, $FC, $3C, "$4017 has three bits tied high"
    poke $211B, $5A
    poke $211B, 0
    poke $211C, 1
    peek $2134
    expect8 $2104, $5A, "PPU1 has an open bus of its own"

    ; VRAM and OAM, in forced blank and during display.
    poke INIDISP, $80
    poke VMAIN, $80
    poke16 VMADD, $1000
    poke16 VMDATA, $1111
    poke16 VMDATA, $2222
    poke16 VMDATA, $3333
    poke16 OAMADD, 0
    ldx #544
:   poke OAMDATA, $E0
    dex
    bne :-
    next_vblank
    poke INIDISP, $0F
    until_clear HVBJOY, $80
    until_line 100
    poke16 VMADD, $1000
    poke16 VMDATA, $AAAA
    poke16 OAMADD, $0002
    poke OAMDATA, $55
    poke OAMDATA, $55
    next_vblank
    poke16 VMDATA, $BBBB
    poke16 VMADD, $1000
    expect16 RDVRAM, $1111, "a VRAM write during display is lost"
    expect16 RDVRAM, $1111, "the first word is read twice"
    expect16 RDVRAM, $BBBB, "the lost write still steps the address"
    poke16 OAMADD, $0002
    expect8 RDOAM, $E0, "an OAM write during display misses its address"
    next_vblank
    poke16 OAMADD, $0010
    poke OAMDATA, $12
    poke OAMDATA, $34
    next_vblank
    delay 10
    expect8 RDOAM, $12, "vertical blank reloads the OAM address"
    until_clear HVBJOY, $80
    until_line 100
    poke INIDISP, $80
    poke16 VMADD, $1002
    poke16 VMDATA, $CCCC
    poke16 VMADD, $1002
    expect16 RDVRAM, $CCCC, "forced blank opens VRAM in mid-frame"

    ; The pads. The test holds $9050 and $60A0.
    poke NMITIMEN, 1
    next_vblank
    until_set HVBJOY, 1
    ldx #0
    sep #$20
:   inx
    lda HVBJOY
    lsr
    bcs :-
    rep #$20
    txa
    expect_within 47, 52, "the automatic read takes 4,224 clocks"
    expect16 JOY1, $9050, "pad 1"
    expect16 JOY2, $60A0, "pad 2"
    masked JOYSER, 1, 1, "a pad sends ones after its 16 bits"
    next_vblank
    until_set HVBJOY, 1
    delay 45
    lda JOY1
    cmp #$9050
    beq :+
    lda #0
:   expect 0, "JOY1 is not ready while the read goes on"
    until_clear HVBJOY, 1
    poke NMITIMEN, 0
    poke JOYSER, 1
    poke JOYSER, 0
    ldx #16
:   peek JOYSER + 1
    lsr
    rol first
    dex
    bne :-
    expect16 first, $60A0, "a manual read"

    ; The sound upload: one block, then a jump to it.
    expect16 APUIO, $BBAA, "the boot ROM says that it is ready"
    expect16 APUIO + $3C, $BBAA, "its ports repeat up to $217F"
    poke16 APUIO + 2, $0200
    poke APUIO + 1, 1
    sep #$30
    lda #$CC
    jsr handshake
    ldx #0
:   lda driver, x
    sta APUIO + 1
    txa
    jsr handshake
    inx
    cpx #driver_end - driver
    bne :-
    stz APUIO + 1
    inx
    txa
    jsr handshake
    rep #$30
    poke APUIO + 3, $41
    delay 100
    expect8 APUIO + 3, $42, "the uploaded driver answers"
    expect8 APUIO + 2, $EF, "it starts with SP at $EF"
    jmp finish

    .a8
handshake:
    sta APUIO
:   cmp APUIO
    bne :-
    rts

driver:
    .byte $9D           ; mov x, sp
    .byte $D8, $F6      ; mov $F6, x
    .byte $E4, $F7      ; mov a, $F7
    .byte $BC           ; inc a
    .byte $C4, $F7      ; mov $F7, a
    .byte $2F, $F9      ; bra back to the read
driver_end:

check_routines

; Shows tiles 0 onwards on BG1, `columns` wide and 16 high. `across` and `down`
; are the steps between tile numbers.
.macro show_tiles mode, columns, across, down
    MAP = $7C00
    poke INIDISP, $80
    ldx #INIDISP + 1
    sep #$20
:   stz a:0, x          ; twice, for the registers that take two bytes
    stz a:0, x
    inx
    cpx #$2134
    bne :-
    rep #$20
    poke VMAIN, $80
    poke16 VMADD, 0
    dma $09, VMDATA, $FFA4, 0       ; a zero in the header clears VRAM
    poke BGMODE, mode
    poke BG1SC, >MAP
    poke TM, 1
    poke16 VMADD, MAP
    ldx #1024
    lda #1023 & (columns * 16)
blank:
    sta VMDATA
    dex
    bne blank
    .repeat 16, line
        poke16 VMADD, MAP + (line + 6) * 32 + (32 - columns) / 2
        lda #line * down
        ldx #columns
    :   sta VMDATA
        clc
        adc #across
        dex
        bne :-
    .endrepeat
    poke CGADD, 0
    .repeat 16, i
        poke CGDATA, <(i * $1CA9)
        poke CGDATA, >(i * $1CA9) & $7F
    .endrepeat
    poke NMITIMEN, 1
    next_vblank
    poke INIDISP, $0F
.endmacro

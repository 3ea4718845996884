; A self-checking cartridge logs each check in work RAM at LOG: the word that
; it saw, the word that it expected, and a name that ends in a zero. When it
; has finished it puts "CHECKED!" and the log's length before the log.
.include "cartridge.inc"

LOG = $7E2010
log = $00       ; long pointer, on each processor's own direct page
inline = $04

.macro begin_checks address
    poke24 log, address
.endmacro

.macro expect value, name
    jsr record
    .word .loword(value)
    .asciiz name
.endmacro

.macro expect8 address, value, name
    peek address
    expect value, name
.endmacro

.macro expect16 address, value, name
    lda f:address
    expect value, name
.endmacro

; For times: A is expected to be in low..high.
.macro expect_within low, high, name
    .local outside
    cmp #low
    bcc outside
    cmp #high + 1
    bcs outside
    lda #low
outside:
    expect low, name
.endmacro

.macro check_routines
    .a16
    .i16
record:
    sta [log]
    inc log
    inc log
    pla
    sta inline
    ldy #0
@copy:
    iny
    lda (inline), y
    sta [log]
    inc log
    cpy #3
    bcc @copy
    and #$FF
    bne @copy
    tya
    clc
    adc inline
    pha
    rts

finish:
    lda log
    sec
    sbc #.loword(LOG)
    sta f:LOG - 2
    .repeat 8, i
        poke LOG - 10 + i, {.strat("CHECKED!", i)}
    .endrepeat
:   bra :-
.endmacro

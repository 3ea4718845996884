; The SA-1, unit by unit. The two processors take turns; the SA-1 logs to
; BW-RAM, and the console appends that log to its own.
.include "checks.inc"
.include "sa1.inc"
header "SA-1 CHECKS", $23, $35, 7, 256, 0, console_nmi, console_irq

SA1_LOG = $418000
turn = $3010
own_irqs = $3012
own_cause = $3014
own_nmis = $3016
BUFFER = $3200
irqs = $10          ; in work RAM, as are the next two
cause = $12
through = $14

; Hands the turn to the other processor, and waits to be given turn + 1.
.macro pass number
    .local again
    poke16 turn, number
again:
    lda turn
    cmp #number + 1
    bne again
.endmacro

reset:
    native $1FFF
    begin_checks LOG
    stz irqs
    expect8 SFR, 0, "SFR at power-on"

    expect16 $008000 + TAG, 0, "bank $00 at power-on"
    expect16 $218000 + TAG, 33, "bank $21 at power-on"
    expect16 $808000 + TAG, 64, "bank $80 at power-on"
    expect16 $BF8000 + TAG, 127, "bank $BF at power-on"
    expect16 $C10000 + TAG, 2, "bank $C1 at power-on"
    expect16 $F08000 + TAG, 97, "bank $F0 at power-on"
    poke CXB + 1, 5
    expect16 $D00000 + TAG, 160, "DXB moves bank $D0"
    expect16 $208000 + TAG, 32, "DXB leaves bank $20"
    poke CXB + 1, $85
    expect16 $208000 + TAG, 160, "DXB with bit 7 moves bank $20"
    poke CXB + 2, $87
    expect16 $9F8000 + TAG, 255, "EXB reaches the last chunk"
    poke CXB + 3, $84
    expect16 $A08000 + TAG, 128, "FXB"

    poke SIWP, $FF
    poke SBWE, $80
    poke16 $406002, $1234
    poke BMAPS, 3
    expect16 $806002, $1234, "BMAPS picks a block"
    expect16 $426002, $1234, "128 KiB of BW-RAM repeats"
    stz turn
    stz own_irqs
    stz own_nmis
    poke16 CNV, own_nmi
    poke16 CIV, own_irq
    start_sa1 own_reset
:   lda turn
    beq :-

    ; The console interrupts the SA-1.
    poke CCNT, $85
    delay 50
    expect16 own_irqs, 0, "a disabled IRQ is not taken"
    pass 2
    expect16 own_irqs, 1, "it is taken once enabled"
    expect16 own_cause, $85, "CFR shows the IRQ and the message"
    poke CCNT, $13
    delay 50
    poke CCNT, 0
    expect16 own_nmis, 1, "an NMI is taken once"
    poke CXB + 1, $86
    pass 4

    ; The SA-1 interrupts the console.
    expect8 SFR, $89, "SFR shows a disabled IRQ and the message"
    cli
    nop
    lda irqs
    expect 0, "the console's disabled IRQ is not taken"
    poke SIE, $80
    delay 4
    expect16 irqs, 1, "the console's IRQ is taken once enabled"
    expect16 through, 1, "through the ROM's vector"
    expect8 SFR, $09, "SIC clears the flag"
    poke16 turn, 6
    wai
    expect16 through, 2, "an IRQ ends WAI, through SIV"
    expect16 cause, $D2, "SFR shows the vector switches"
    next_vblank
    peek RDNMI
    poke NMITIMEN, $80
    wai
    poke NMITIMEN, 0
    expect16 through, 3, "an NMI goes through SNV"
    sei
    pass 8

    ; Conversion of type 1, of the bitmaps that the SA-1 has left: two tiles wide.
.macro convert cdma, bitmap, size
    poke24 SDA, bitmap
    poke CDMA, cdma
    poke16 DDA, BUFFER
    until_set SFR, $20
    poke SIC, $20
    poke24 WMADD, $1000
    dma 0, WMDATA, bitmap, size
    poke CDMA, $80
.endmacro
    convert $05, $401000, 128
    expect16 $1000, $66AA, "type 1, 4 bits: planes 0 and 1"
    expect16 $1010, $011E, "type 1, 4 bits: planes 2 and 3"
    expect16 $1022, $8080, "type 1, 4 bits: the second tile's second row"
    expect16 $1040, $0100, "type 1, 4 bits: the second row of tiles"
    convert $06, $401000, 32
    expect16 $1000, $2889, "type 1, 2 bits"
    convert $04, $401000, 128
    expect16 $1000, $50F0, "type 1, 8 bits: planes 0 and 1"
    expect16 $1030, $1060, "type 1, 8 bits: planes 6 and 7"
    expect16 $401000, $4321, "BW-RAM is itself again after CDMA's bit 7"
    pass 10

    ; The SA-1 now counts for ever.
    poke CCNT, $40
    lda own_irqs
    sta irqs
    delay 20
    lda own_irqs
    eor irqs
    expect 0, "CCNT's wait bit stops the SA-1"
    poke CCNT, 0
    delay 20
    lda own_irqs
    sec
    sbc irqs
    expect_within 3, 100, "and it carries on afterwards"
    poke CCNT, $20
    poke16 CRV, own_restart
    poke CCNT, 0
    delay 20
    expect16 turn, $600D, "a reset goes through CRV"

    ldx #.loword(SA1_LOG)
    ldy log
    lda $3000 + log
    sec
    sbc #.loword(SA1_LOG) + 1
    phb
    mvn #^SA1_LOG, #^LOG
    plb
    sty log
    jmp finish

switched_irq:
    rep #$20
    pha
    lda #2
    bra :+
console_irq:
    rep #$20
    pha
    lda #1
:   sta through
    inc irqs
    peek SFR
    sta cause
    poke SIC, $80
    pla
console_nmi:
    rti

switched_nmi:
    rep #$20
    pha
    poke16 through, 3
    pla
    rti

.macro calculate mode, first, second
    poke MCNT, mode
    operands first, second
.endmacro

.macro operands first, second
    poke16 MA, first
    poke16 MB, second
    nop
    nop
.endmacro

own_reset:
    sa1_native
    begin_checks SA1_LOG
    poke16 $0020, $BEEF
    expect16 $803020, $BEEF, "I-RAM is at $0000 and $3000"
    expect16 $208000 + TAG, 160, "the SA-1 shares the ROM mapping"

    calculate 0, -300, 1234
    expect16 MR, -370200, "product, low"
    expect16 MR + 2, .hiword(-370200), "product, high"
    poke16 MB, 2
    nop
    expect16 MR, -600, "a multiplication keeps MA"
    poke MB + 1, 1
    expect16 MR, -300 * 256, "and clears MB"
    calculate 1, 1000, 7
    expect16 MR, 142, "quotient"
    expect16 MR + 2, 6, "remainder"
    poke16 MB, 3
    nop
    expect16 MR + 2, 0, "a division clears MA"
    calculate 1, -1000, 7
    expect16 MR, -143, "a negative quotient rounds down"
    expect16 MR + 2, 1, "and its remainder is positive"
    calculate 1, 30000, $9000
    expect16 MR + 2, 30000, "the divisor has no sign"
    calculate 1, 1234, 0
    expect16 MR, 0, "division by zero: quotient"
    expect16 MR + 2, 0, "division by zero: remainder"
    calculate 2, $7FFF, $7FFF
    .repeat 4
        operands $7FFF, $7FFF
    .endrepeat
    operands -2, 3
    expect16 MR, $FFFF, "sum, low"
    expect16 MR + 2, $3FFA, "sum, middle"
    expect8 MR + 4, 1, "sum, high"
    expect8 OF, 0, "no overflow"
    poke MCNT, 2
    expect16 MR + 2, 0, "MCNT clears the sum"
    ldx #1024
:   operands $8000, $8000
    dex
    bne :-
    expect8 OF, $80, "a sum overflows at 40 bits"

    poke16 $400100, 0
    poke BBF, 0
    poke16 $600201, $FBFA
    expect16 $400100, $0BA0, "4-bit pixels are packed from the low end"
    expect16 $600201, $0B0A, "and read back alone"
    poke BBF, $80
    expect16 $600404, $0203, "2-bit pixels"
    poke $600407, $FD
    expect8 $400101, $4B, "writing a 2-bit pixel"
    poke BMAP, $80
    expect8 $006407, 1, "BMAP shows the bitmap"
    poke BMAP, 3
    expect16 $006002, $1234, "BMAP picks a block"

    poke24 VDA, stream
    expect16 VDP, $3412, "a bit stream starts at VDA"
    poke VBD, 4
    expect16 VDP, $6341, "VBD steps it by 4 bits"
    poke VBD, 0
    expect16 VDP, $A785, "and by 16"
    poke VBD, 7
    expect16 VDP, $934F, "and by 7"
    poke VBD, $8C
    poke24 VDA, $C00000 + stream - $8000
    expect16 VDP, $3412, "a stream that steps by itself"
    expect16 VDP, $8563, "steps when it is read"

    poke16 BUFFER + 4, 0
    sa1_dma $80, stream, BUFFER, 5
    expect16 BUFFER + 4, $009A, "DMA from ROM to I-RAM moves DTC bytes"
    sa1_dma $84, $D00000 + TAG, $410000, 2
    expect16 $410000, 160, "DMA from mapped ROM to BW-RAM"
    sa1_dma $86, BUFFER + 1, $410010, 4
    expect16 $410012, $9A78, "DMA from I-RAM to BW-RAM"
    poke CIE, $20
    poke DCNT, $C1
    poke24 SDA, $410010
    poke16 DTC, 2
    cli
    poke16 DDA, BUFFER + 8
    delay 10
    sei
    expect16 BUFFER + 8, $5634, "DMA from BW-RAM to I-RAM"
    expect16 own_cause, $20, "DMA ends with an IRQ"

    poke DCNT, $A0
    poke CDMA, 1
    poke16 DDA, BUFFER
    ldx #8
@rows:
    .repeat 16, i
        poke BRF + i, i
    .endrepeat
    dex
    beq :+
    jmp @rows
:   poke DCNT, 0
    expect16 BUFFER, $3355, "type 2: planes 0 and 1"
    expect16 BUFFER + 16, $000F, "type 2: planes 2 and 3"
    expect16 BUFFER + 18, $FF0F, "type 2: the second row"
    expect16 BUFFER + 62, $FF0F, "type 2: the second tile's last row"

    poke TMC, 0
    poke CTR, 0
    delay 600
    lda HCR
    lda VCR
    expect_within 4, 8, "the timer counts lines from CTR"
    poke CIE, $40
    poke16 HCNT, 100
    poke16 VCNT, 20
    poke TMC, 3
    jsr await_timer
    lda HCR
    expect_within 100, 130, "the timer matches H"
    expect16 VCR, 20, "and V"
    expect8 CFR, $40, "CFR shows the timer"
    poke TMC, 1
    poke CTR, 0
    .repeat 3
        poke CIC, $40
        jsr await_timer
    .endrepeat
    lda HCR
    expect16 VCR, 2, "H alone matches on every line"
    poke16 VCNT, 2
    poke TMC, 2
    poke CIC, $40
    jsr await_timer
    lda HCR
    expect_within 0, 30, "V alone matches at a line's start, in the next frame"
    poke16 HCNT, 450
    poke16 VCNT, 400
    poke TMC, $83
    poke CIC, $40
    jsr await_timer
    lda HCR
    expect_within 450, 480, "the linear timer counts past a line"
    expect16 VCR, 400, "and past a frame"
    poke16 HCNT, 100
    poke TMC, 1
    poke CIC, $40
    stz own_cause
    cli
    delay 200
    sei
    expect16 own_cause, $40, "the timer interrupts"
    poke TMC, 0
    poke CIC, $F0
    poke CIE, 0

    stz own_irqs
    cli
    pass 1
    poke CIE, $90
    delay 10
    pass 3
    expect16 $208000 + TAG, 192, "the console switches a bank under the SA-1"
    poke SCNT, $89
    pass 5
    poke16 SIV, switched_irq
    poke16 SNV, switched_nmi
    delay 300
    poke SCNT, $D2
    pass 7

    ldx #256
:   dex
    dex
    lda #0
    sta f:$401000, x
    txa
    bne :-
    poke16 $401000, $4321
    poke16 $401002, $8765
    poke $40100C, $03
    poke $401043, $20
    poke DCNT, $B0
    pass 9
    poke16 turn, 11
:   inc own_irqs
    bra :-

; Gives up in the end, so that an emulator with no timer still finishes.
await_timer:
    ldx #0
:   bit CFR - 1
    bvs :+
    dex
    bne :-
:   rts

own_restart:
    sa1_native
    poke16 turn, $600D
    stp

own_irq:
    rep #$20
    pha
    inc own_irqs
    peek CFR
    sta own_cause
    poke CIC, $E0
    pla
    rti

own_nmi:
    rep #$20
    pha
    inc own_nmis
    poke CIC, $10
    pla
    rti

stream:
    .byte $12, $34, $56, $78, $9A, $BC, $DE

check_routines

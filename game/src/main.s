.p816
.code
reset:  sei
        lda #$0F
        sta $2100
        lda #$81
        sta $4200
idle:   wai
        bra idle
nmi:    lda $4212
        lsr
        bcc nmi
busy:   lda $4212
        lsr
        bcs busy
        stz $2121
        lda $4218
        eor $421B
        adc $00
        sta $00
        sta $2122
        lda $4219
        eor $421A
        adc $01
        sta $01
        sta $2122
        rti
.segment "HEADER"
        .byte "SKYFLARE             ", $30, 0, 6, 0, 1, 0, 0
        .word $FFFF, 0
        .res 26
        .addr nmi, reset, reset

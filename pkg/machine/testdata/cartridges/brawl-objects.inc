; Two fighters and a crowd of things. The direct page is the object at hand.
place_objects:
    ldx #objects
    ldy #0
@next:
    stx order, y
    jsr random
    and #$3FFF
    sta place_x, x
    lda #FLOOR
    sta place_y, x
    lda #dance
    sta script, x
    lda #small
    sta shape, x
    lda #200
    sta health, x
    tya
    xba
    and #$0E00
    ora #$3080
    sta look, x
    tya
    and #2
    beq :+
    lda #OBJECT_SIZE
:   eor #OBJECT_SIZE
    clc
    adc #objects
    sta rival, x
    tya
:   cmp #2 * KINDS
    bcc :+
    sbc #2 * KINDS
    bra :-
:   asl
    asl
    sta state, x
    txa
    clc
    adc #OBJECT_SIZE
    tax
    iny
    iny
    cpy #2 * OBJECTS
    bne @next
    .repeat 2, player
        poke16 objects + player * OBJECT_SIZE + state, 8 * KINDS
        poke16 objects + player * OBJECT_SIZE + shape, large
        poke16 objects + player * OBJECT_SIZE + look, $3000 | player * $4240
    .endrepeat
    rts

move_objects:
    lda #objects
:   tcd
    ldx state
    jsr (states, x)
    jsr animate
    jsr fall
    tdc
    clc
    adc #OBJECT_SIZE
    cmp #objects + OBJECTS * OBJECT_SIZE
    bne :-
    pea 0
    pld
    lda objects + place_x
    clc
    adc objects + OBJECT_SIZE + place_x
    xba
    and #$FF
    sta camera
    rts

; A script is pairs of bytes: a pose and its frames, or with no frames a jump back.
animate:
    dec hold
    bpl @done
@read:
    lda (script)
    cmp #$100
    bcs @pose
    negate
    clc
    adc script
    sta script
    bra @read
@pose:
    sep #$20
    sta pose
    xba
    sta hold
    stz hold + 1
    rep #$20
    inc script
    inc script
@done:
    rts

dance:
    .byte 0, 5, 1, 3, 2, 6, 3, 2, 8, 0
strike:
    .byte 3, 1, 1, 2, 3, 4, 2, 1, 8 + 10, 0

fall:
    lda place_x
    clc
    adc speed_x
    and #$3FFF
    sta place_x
    lda speed_y
    clc
    adc #9
    sta speed_y
    clc
    adc place_y
    bpl :+
    lda #0
    stz speed_y
:   cmp #FLOOR
    bcc :+
    lda speed_y
    lsr
    negate
    sta speed_y
    lda #FLOOR
:   sta place_y
    sta depth
    rts

fighter:
    sep #$30
    lda pad + 1
    and #$0F
    cmp history
    beq @match
    ldx #6
:   ldy history, x
    sty history + 1, x
    dex
    bpl :-
    sta history
@match:
    ldy #3 * 5
@move:
    ldx #0
    lda specials, y
    cmp history
    bne @other
    lda specials + 1, y
:   inx
    cmp history, x
    beq @special
    cpx #7
    bne :-
@other:
    dey
    dey
    dey
    bpl @move
    bra @walk
@special:
    lda specials + 2, y
    sta speed_y
    lda #$FF
    sta speed_y + 1
@walk:
    rep #$30
    lda pad
    xba
    and #3
    asl
    tax
    lda walks, x
    sta speed_x
    lda pad
    bit #$0800
    beq :+
    ldx place_y
    cpx #FLOOR - 64
    bcc :+
    ldx #.loword(-360)
    stx speed_y
:   and #$F0F0
    cmp timer
    sta timer
    beq :+
    bcc :+
    adc score
    sta score
    ora #1
    sta a:effect
    lda #strike
    sta script
    stz hold
:   rts

specials:
    .byte 1, 4, $20, 2, 4, $20, 5, 1, $60, 6, 2, $60, 8, 4, $00, 9, 2, $40
walks:
    .word 0, 120, .loword(-100), 0

; Sets the carry if a box of the rival's pose holds this object.
touches:
    ldx rival
    lda a:pose, x
    asl
    asl
    asl
    tay
    jsr @box
    bcs @done
    iny
    iny
    iny
    iny
@box:
    lda place_x
    sec
    sbc a:place_x, x
    bpl :+
    negate
:   cmp boxes, y
    bcs @miss
    lda a:place_y, x
    sec
    sbc place_y
    cmp boxes + 2, y
    bcs @miss
    sec
@done:
    rts
@miss:
    clc
    rts

boxes:
    .word 700, 4000, 1100, 1500, 600, 4200, 1500, 900, 800, 3600, 1300, 2500, 500, 4400, 2000, 1200

hurt_rival:
    ldx rival
    dec a:health, x
    bpl :+
    lda #200
    sta a:health, x
:   sed
    lda score
    clc
    adc #$25
    sta score
    cld
    tdc
    sta a:effect
    rts

.macro become kind, phase, duration
    lda #8 * (kind) + 2 * (phase)
    sta state
    lda #duration
    sta timer
.endmacro

; Each kind has its own code for its four states, as a game's characters have.
.macro behaviour kind
    .local swing, chase, rest, flee
.ident(.sprintf("swing%d", kind)):
    lda timer
    .repeat kind .mod 3
        asl
    .endrepeat
    and #63
    tax
    sep #$20
    .if kind & 1
        lda #<(150 + 20 * kind)
        sta M7A
        lda #>(150 + 20 * kind)
        sta M7A
        lda sine, x
        sta M7B
        rep #$20
        lda MPYM
    .else
        lda sine, x
        eor #$80
        xba
        lda #120 + 9 * kind
        rep #$20
        sta WRMPYA
        nop
        nop
        nop
        lda RDMPY
        xba
        and #$FF
        sec
        sbc #60 + 4 * kind
    .endif
    sta speed_x
    lda place_y
    cmp #(50 + 11 * kind) * 64
    bcc :+
    lda speed_y
    sbc #16 + kind
    sta speed_y
:   dec timer
    bpl :+
    become kind, 1, 30 + 3 * kind
:   rts
.ident(.sprintf("chase%d", kind)):
    ldx rival
    lda a:place_x, x
    sec
    sbc place_x
    .if kind & 2
        php
        bpl :+
        negate
    :   sta WRDIV
        poke WRDIVB, 20 + kind
        jsr touches
        lda RDDIV
        bcc :+
        lda #0
        stz timer
    :   plp
        bpl :+
        negate
    :   sta speed_x
    .else
        .repeat 5 + (kind & 1)
            halve
        .endrepeat
        clc
        adc speed_x
        halve
        sta speed_x
        jsr touches
        bcc :+
        stz timer
    :
    .endif
    dec timer
    bpl :++
    jsr touches
    bcc :+
    jsr hurt_rival
:   become kind, 2, 12 + kind
:   rts
.ident(.sprintf("flee%d", kind)):
    jsr random
    and #$7F >> (kind & 1)
    sec
    sbc #$40 >> (kind & 1)
    clc
    adc speed_x
    sta speed_x
    lda speed_y
    sec
    sbc #14 + kind
    sta speed_y
    lda look
    eor #$4000
    sta look
    dec timer
    bpl :+
    become kind, 3, 20 + 5 * kind
:   rts
.ident(.sprintf("rest%d", kind)):
    lda speed_x
    halve
    sta speed_x
    jsr touches
    bcc :+
    lda #.loword(-200 - 10 * kind)
    sta speed_y
:   dec timer
    bpl :+
    lda a:heard
    and #31
    adc #40 + 7 * kind
    sta timer
    lda #8 * kind
    sta state
:   rts
.endmacro

    .repeat KINDS, kind
        behaviour kind
    .endrepeat

states:
    .repeat KINDS, kind
        .word .ident(.sprintf("swing%d", kind)), .ident(.sprintf("chase%d", kind))
        .word .ident(.sprintf("flee%d", kind)), .ident(.sprintf("rest%d", kind))
    .endrepeat
    .word fighter

sine:
    .repeat 64, i
        .byte <((i & 31) * (32 - (i & 31)) * 127 / 256 * (1 - (i & 32) / 16))
    .endrepeat

; One pass of a bubble sort a frame.
sort_objects:
    ldx #2 * OBJECTS - 4
@pair:
    ldy order + 2, x
    lda depth, y
    ldy order, x
    cmp depth, y
    bcc :+
    lda order + 2, x
    sta order, x
    sty order + 2, x
:   dex
    dex
    bpl @pair
    rts

list_sprites:
    stz next_sprite
    ldx #0
:   phx
    lda order, x
    tax
    jsr list_shape
    plx
    inx
    inx
    cpx #2 * OBJECTS
    bne :-
    ldx next_sprite
    lda #$E000
:   sta sprites, x
    inx
    inx
    inx
    inx
    cpx #512
    bcc :-
    rts

list_shape:
    lda place_x, x
    asl
    asl
    xba
    sta t0
    lda place_y, x
    asl
    asl
    xba
    sta t1
    lda look, x
    sta t2
    lda shape, x
    sta pointer
    ldx next_sprite
    ldy #0
    sep #$20
@piece:
    lda (pointer), y
    bit t2 + 1
    bvc :+
    eor #$FF
:   clc
    adc t0
    sta sprites, x
    iny
    lda (pointer), y
    clc
    adc t1
    sta sprites + 1, x
    iny
    lda t2 + 1
    sta sprites + 3, x
    lda (pointer), y
    ora t2
    sta sprites + 2, x
    inx
    inx
    inx
    inx
    iny
    lda (pointer), y
    cmp #$80
    bne @piece
    rep #$20
    stx next_sprite
    rts

; A shape is pieces of 16 by 16 pixels: across, down and tile.
large:
    .repeat 24, i
        .byte <((i & 3) * 13 - 20), <(i / 4 * 14 - 72), (i & 7) * 2 + (i & 8) * 4
    .endrepeat
    .byte $80
small:
    .byte <-6, 0, 2, 6, 0, 4, 0, <-10, 38, $80

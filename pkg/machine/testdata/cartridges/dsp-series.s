; A load like a game's: each frame a uPD7725 with a firmware of our own sums a
; series for each word of a picture, from two terms that the pads change. The
; console polls it for every word. With ST010 defined it is a uPD96050, which
; takes its orders and leaves the picture in its battery RAM.
.include "cartridge.inc"
.include "necdsp.inc"
.include "screen.inc"
.ifdef ST010
    header "ST010 SERIES", $20, $F6, 0, 8, 0, 0, 0
    RAM = $680000
    PICTURE = RAM + 2 * PICTURE_WORD
    PROGRAM_WORDS = 16384
    DATA_WORDS = 2048
.else
    header "DSP SERIES", $20, $03, 0, 8, 0, 0, 0
    PORT_DR = $308000
    PORT_SR = $30C000
    PICTURE = $1000
    PROGRAM_WORDS = 2048
    DATA_WORDS = 1024
.endif

WORDS = 768
frames = $00
terms = $02
; Words of the uPD96050's RAM.
TERMS_WORD = 0
BUSY_WORD = 2
PICTURE_WORD = $400

reset:
    native $1FFF
    show_tiles 0, 6, 16, 1
    stz frames
    poke16 terms, $4000
    stz terms + 2
frame:
    .repeat 2, player
        lda JOY1 + 2 * player
        sec
        adc terms + 2 * player
        sta terms + 2 * player
        .ifdef ST010
            sta f:RAM + 2 * (TERMS_WORD + player)
        .else
        :   lda f:PORT_SR
            bpl :-
            lda terms + 2 * player
            sta f:PORT_DR
        .endif
    .endrepeat
    .ifdef ST010
        poke RAM + 2 * BUSY_WORD, 1
    :   lda f:RAM + 2 * BUSY_WORD
        bne :-
    .else
        ldx #2 * (WORDS - 1)
    :   lda f:PORT_SR
        bpl :-
        lda f:PORT_DR
        sta a:PICTURE, x
        dex
        dex
        bpl :-
    .endif
    inc frames
    next_vblank
    poke16 VMADD, 0
    dma 1, VMDATA, PICTURE, 2 * WORDS
    jmp frame

.segment "FIRMWARE"
firmware:
    .ifdef ST010
        ld DP, BUSY_WORD
    idle:
        op ACCA, MEM
        op NON, ACCA, OR_ | P_BUS
        jp JZA, idle
        ld DP, TERMS_WORD
        op TR, MEM, DPINC
        op TRB, MEM
    .else
        op NON, DR
        wait_for_console
        op TR, DR
        wait_for_console
        op TRB, DRNF
    .endif
    ld ACCA, WORDS - 1
    op RP, ACCA
word:
    op ACCB, RO, RPDEC
    ld DP, 0
term:
    op K, ACCB
    op L, TR
    op NON, TRB, ADD_ | ON_B | P_M
    .ifdef ST010
        op K, ACCB
        op L, TRB
        op NON, TRB, ADD_ | ON_B | P_M
    .endif
    op NON, TRB, ADD_ | ON_B | P_BUS | DPINC
    jp JDPLN0, term
    .ifdef ST010
        op K, ACCA
        ld L, PICTURE_WORD
        op NON, L, OR_ | P_BUS
        op DP, ACCA
        op MEM, ACCB
        op ACCA, K
    .else
        op DR, ACCB
        wait_for_console
    .endif
    op NON, TRB, DEC_
    jp JNSA0, word
    .ifdef ST010
        ld DP, BUSY_WORD
        ld MEM, 0
    .endif
    jp JMP_, firmware

    .res 3 * PROGRAM_WORDS - (* - firmware)
    .repeat DATA_WORDS, i
        .word .loword(i * i / 16 * $0101)
    .endrepeat

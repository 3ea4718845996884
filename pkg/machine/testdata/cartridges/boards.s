; ROM and RAM mapping of the plain boards. BOARD picks one. Open bus reads as
; the bank of a long address, its last byte.
.include "checks.inc"

reset:
    native $1FFF
    begin_checks LOG

.if BOARD = 0
    header "LOROM 10 MBIT", $20, $00, 0, 40, 0, 0, 0
    expect16 $1F8000 + TAG, 31, "the first chip's end"
    expect16 $A78000 + TAG, 39, "the second chip's end"
    expect16 $288000 + TAG, 32, "the second chip repeats"
    expect16 $3F8000 + TAG, 39, "four times"
    expect16 $418000 + TAG, 1, "then the whole ROM repeats"
    expect16 $C10000 + TAG, 1, "a lower half mirrors its upper half"
    expect16 $700000 + TAG, 32, "with no RAM, in bank $70 too"
    expect8 $126000, $12, "$6000 is open"
.elseif BOARD = 1
    header "LOROM 2 KIB RAM", $20, $02, 1, 16, 0, 0, 0
    poke16 $700000, $1234
    expect16 $700800, $1234, "RAM repeats at its size, as copy protection tests"
    expect16 $7D7800, $1234, "up to bank $7D"
    expect16 $FF0000, $1234, "and in banks $F0-$FF"
    expect16 $708000, $1234, "an early board has RAM in the upper half"
    poke16 $018000 + TAG, $FFFF
    expect16 $018000 + TAG, 1, "ROM cannot be written"
    expect8 $410000, $41, "with RAM, lower halves are open"
    poke $306000, $55
    expect8 $306000, $30, "there is no RAM where HiROM has it"
.elseif BOARD = 2
    header "LOROM 24 MBIT", $30, $02, 7, 96, 0, 0, 0
    poke16 $700000, $1111
    poke16 $710000, $2222
    poke16 $737FFE, $3333
    expect16 $F00000, $1111, "a bank holds 32 KiB of RAM"
    expect16 $750000, $2222, "128 KiB repeats after four banks"
    expect16 $F77FFE, $3333, "the end of RAM"
    expect16 $DF8000 + TAG, 95, "the end of ROM"
    expect16 $708000 + TAG, 80, "a large board has ROM in the upper half"
.elseif BOARD = 3
    header "HIROM 20 MBIT", $31, $02, 5, 80, 1, 0, 0
    expect16 $C00000 + TAG, 0, "the start of ROM"
    expect16 $028000 + TAG, 5, "low banks show upper halves"
    expect16 $678000 + TAG, 79, "the end of ROM"
    expect16 $F80000 + TAG, 64, "the second chip repeats"
    poke16 $206000, $1111
    poke16 $216000, $2222
    expect16 $B06000, $1111, "a bank holds 8 KiB of RAM"
    expect16 $3D6000, $2222, "32 KiB repeats after four banks"
    expect8 $016000, $01, "there is no RAM in bank $01"
    expect16 $700000 + TAG, 64, "nor where LoROM has it"
.elseif BOARD = 4
    header "EXHIROM 48 MBIT", $35, $02, 3, 192, 129, 0, 0
    expect16 $C00000 + TAG, 0, "the start of ROM"
    expect16 $BF8000 + TAG, 127, "banks $80-$BF show the first 4 MiB"
    expect16 $400000 + TAG, 128, "bank $40 starts the rest"
    expect16 $1F8000 + TAG, 191, "banks $00-$3F show the rest"
    expect16 $610000 + TAG, 130, "which repeats"
    poke16 $B06000, $1234
    expect16 $A16000, $1234, "RAM"
.elseif BOARD = 6
    header "EXLOROM 64 MBIT", $30, $02, 3, 256, 128, 0, 0
    expect16 $808000 + TAG, 0, "bank $80 starts the ROM"
    expect16 $EF8000 + TAG, 111, "banks $80-$FF show the first 4 MiB"
    expect16 $018000 + TAG, 129, "banks $00-$7D show the rest"
    expect16 $410000 + TAG, 193, "in both halves from bank $40"
    poke16 $700000, $1234
    expect16 $F02000, $1234, "RAM"
.else
    ; As some games have it: the title runs over the map mode.
    header "A TITLE THAT IS TOO L", 'O', $00, 0, 24, 1, 0, 0
    expect16 $C28000 + TAG, 5, "HiROM is found without a map mode or a checksum"
    expect16 $CC0000 + TAG, 16, "6 Mbit repeats its last 2"
.endif
    jmp finish

check_routines

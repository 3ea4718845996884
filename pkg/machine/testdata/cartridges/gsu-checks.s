; What the public Super FX tests leave out: memory, jumps, the cache, plotting
; options, bus ownership, the interrupt and timing.
.include "checks.inc"
.include "gsu.inc"
header "SUPER FX CHECKS", $20, $15, 7, 64, 0, 0, $010C

irqs = $10
polls = $12
seen = $14
IN_WRAM = $010C

.macro in_wram routine
    jsr routine - wram_code + IN_WRAM
.endmacro

.macro run program
    lda #program
    in_wram start
.endmacro

.macro register n, value, name
    expect16 GSU_R + 2 * n, value, name
.endmacro

.macro draw scmr, options, color, left, top
    poke SCMR, RON | RAN | scmr
    poke16 GSU_R + 2, left
    poke16 GSU_R + 4, top
    poke16 GSU_R + 6, options
    poke16 GSU_R + 8, color
    run two_pixels
.endmacro

; Counts the console's polls while `program` turns 2,000 times.
.macro time program, clock, config
    poke CLSR, clock
    poke CFGR, config
    poke GSU_SFR, 0
    poke16 GSU_R + 24, 2000
    run program
    lda polls
.endmacro

.macro expect_turn clocks, name
    expect_within (2000 * clocks / 68 - 2), (2000 * clocks / 68 + 5), name
.endmacro

reset:
    native $1FFF
    begin_checks LOG
    copy_to_wram wram_code, wram_code_end - wram_code, IN_WRAM
    stz irqs
    expect16 GSU_SFR, 0, "SFR at power-on"
    expect8 GSU_VCR, 4, "VCR"
    expect16 $3F8000 + TAG, 63, "ROM in banks of 32 KiB"
    expect16 $5F0000 + TAG, 62, "ROM in banks of 64 KiB"
    poke16 $700010, $1234
    expect16 $806010, $1234, "$6000 shows the start of RAM"
    poke16 GSU_R + 10, $CAFE
    expect16 GSU_R + $4A, $CAFE, "the registers repeat"
    ldx #0
    txa
:   sta f:$700000, x
    inx
    inx
    bne :-
    poke CFGR, $80
    poke SCMR, RON | RAN

    run stores
    expect16 $700100, $1234, "STW"
    expect16 $700102, $3412, "STW at an odd address swaps the bytes"
    expect16 $700104, $0034, "STB"
    register 4, $3412, "LDW at an odd address"
    register 5, $0012, "LDB"
    register 6, $1234, "LMS"
    expect16 $700106, $1235, "SM, LM and SBK"
    expect16 $710100, $1235, "RAMB"
    expect8 RAMBR, 1, "RAMBR"
    register 15, stores_end, "R15 after STOP"
    run first_ram_bank

    run rom_reads
    register 1, $0085, "GETB"
    register 2, $FF85, "GETBS"
    register 3, $7734, "GETBH, after INC R14"
    register 4, $1277, "GETBL"
    register 5, $0077, "ROMB leaves the buffer as it is"
    register 6, 4, "a read from another bank"
    expect8 ROMBR, $42, "ROMBR"
    run first_rom_bank

    run jumps
    register 1, 1, "the byte after a branch runs, and no more"
    register 2, $0055, "an operand after a branch comes from its target"
    register 3, 7, "a prefix lasts across a branch"
    register 4, 2, "LINK and JMP call and return"
    register 5, 9, "LOOP"
    expect16 CBR, jumps_cache & $FFF0, "CACHE sets CBR"

    ldx #4
:   lda ram_program, x
    sta f:$700230, x
    dex
    dex
    bpl :-
    run long_jump
    register 1, $4321, "LJMP runs code in RAM"
    expect8 PBR, $70, "LJMP sets PBR"
    expect16 CBR, $0230, "LJMP sets CBR"
    expect16 GSU_CACHE + $31, $4321, "the console sees the cache"
    poke16 $700231, $1111
    run $0230
    register 1, $4321, "the cache outlasts STOP"
    poke GSU_SFR, 0
    expect16 CBR, 0, "clearing GO clears CBR"
    run $0230
    register 1, $1111, "and empties the cache"
    poke PBR, 0

    poke SCBR, 4
    draw 1, 0, $0B, 9, 2
    expect16 $701204, $6060, "PLOT, 4 bits, 128 lines: planes 0 and 1"
    expect16 $701214, $6000, "PLOT, 4 bits, 128 lines: planes 2 and 3"
    register 5, $0B, "RPIX"
    draw 1, 0, $10, 9, 2
    register 5, $0B, "colour 0 is transparent"
    draw 1, 1, $10, 10, 2
    expect16 $701204, $4040, "unless CMODE says not, and other pixels stay"
    draw 1, 2, $21, 0, 0
    expect16 $701000, $4080, "dither"
    draw 1, 4, $70, 0, 1
    register 5, 7, "the high nibble"
    draw 3, 0, $A5, 0, 64
    draw 3, 8, $33, 0, 64
    register 5, $A3, "freezing the high nibble, 8 bits"
    draw $04, 0, 3, 16, 8
    expect16 $701000 + 41 * 16, $C0C0, "160 lines, 2 bits"
    draw $20, 0, 2, 16, 8
    expect16 $701000 + 49 * 16, $C000, "192 lines"
    draw $24, 0, 1, 136, 136
    expect16 $701000 + $311 * 16, $00C0, "OBJ mode by SCMR"
    draw 0, $10, 1, 144, 8
    expect16 $701000 + $112 * 16, $00C0, "OBJ mode by CMODE"

    poke16 GSU_R + 24, 500
    lda #cached_loop
    in_wram look_while_running
    expect16 seen, $0108, "the console reads fixed vectors while the chip has the ROM"
    poke SCMR, RON
    poke16 $700100, 0
    in_wram withhold_ram
    expect16 seen, GO, "the chip waits for RAN"
    expect16 $700100, $1234, "and carries on when it has it"
    run first_ram_bank

    peek GSU_SFR + 1
    poke CFGR, 0
    poke16 GSU_R + 24, 500
    in_wram sleep_until_stop
    expect16 irqs, 1, "STOP interrupts once"
    expect16 seen, $80, "SFR shows the interrupt"
    expect8 GSU_SFR + 1, 0, "reading SFR clears it"

    ; A poll is 66 master clocks, and 68 with refresh.
    time cached_loop, 1, $80
    expect_turn 4, "4 cached cycles a turn at 21 MHz"
    time cached_loop, 0, $80
    expect_turn 8, "4 cached cycles a turn at 10 MHz"
    time rom_loop, 1, $80
    expect_turn 20, "5 clocks a byte from ROM at 21 MHz"
    time rom_loop, 0, $80
    expect_turn 24, "6 clocks a byte from ROM at 10 MHz"
    time multiply_loop, 0, $80
    expect_turn 20, "FMULT takes 8 cycles"
    time multiply_loop, 0, $A0
    expect_turn 12, "or 4 with the fast multiplier"
    time buffer_loop, 1, $80
    expect_turn 8, "GETB waits for the ROM buffer"
    time store_loop, 1, $80
    expect_turn 10, "a store waits for the one before"
    time load_loop, 1, $80
    expect_turn 13, "a load waits for RAM"
    jmp finish

wram_code:
    pha
    inc irqs
    peek GSU_SFR + 1
    sta seen
    pla
    rti
look_while_running:
    sta GSU_R + 30
    lda $FFEA
    sta seen
    bra wait
withhold_ram:
    poke16 GSU_R + 30, stores
    delay 500
    peek GSU_SFR
    and #GO
    sta seen
    poke SCMR, RON | RAN
    bra wait
sleep_until_stop:
    poke16 GSU_R + 30, cached_loop
    cli
    wai
    sei
    rts
start:
    sta GSU_R + 30
wait:
    ldx #0
    sep #$20
    lda #GO
:   inx
    bit GSU_SFR
    bne :-
    rep #$20
    stx polls
    rts
wram_code_end:

stores:
    gsu SET 0, $1234
    gsu SET 1, $0100
    gsu SET 2, $0103
    gsu SET 3, $0104
    gsu STW + 1, STW + 2, ALT1, STW + 3
    gsu INCR + 1, TO + 4, LDW + 1, TO + 5, ALT1, LDW + 1
    gsu ALT1, IBT + 6, $80
    gsu ALT2, IWT + 6, $06, $01, STW + 2, ALT1, IWT + 0, $06, $01, INCR + 0, SBK
    gsu IBT + 7, 1, FROM + 7, RAMB, DECR + 1, STW + 1, NOOP, NOOP, STOP, NOOP
stores_end:
first_ram_bank:
    gsu SUB + 0, RAMB, STOP, NOOP

rom_reads:
    gsu SET 14, rom_data
    gsu SET 0, $1234
    gsu TO + 1, GETB, TO + 2, ALT3, GETB, INCR + 14
    gsu TO + 3, ALT1, GETB, TO + 4, ALT2, GETB
    gsu IBT + 0, $42, ROMB, TO + 5, GETB
    gsu SET 14, TAG
    gsu TO + 6, GETB, STOP, NOOP
first_rom_bank:
    gsu SUB + 0, ROMB, STOP, NOOP
rom_data:
    .byte $85, $77

jumps:
    gsu IBT + 1, 0, BRA_, 2, INCR + 1, INCR + 1
    gsu BRA_, 2, IBT + 2, $11, $55
    gsu IBT + 0, 2, TO + 3, ALT2, BRA_, 1, ADD + 5
    gsu IBT + 4, 0, LINK + 4, SET 15, subroutine
    gsu NOOP, INCR + 4
    gsu IBT + 5, 0, IBT + 12, 9, CACHE
jumps_cache:
    gsu MOVE 13, 15
    gsu LOOP, INCR + 5, STOP, NOOP
subroutine:
    gsu JUMP + 11, INCR + 4

long_jump:
    gsu IBT + 8, $70, SET 0, $0230
    gsu ALT1, JUMP + 8, NOOP
ram_program:
    gsu SET 1, $4321
    gsu STOP, NOOP, NOOP

; Plots two pixels of colour R4 with options R3, and reads the second into R5.
two_pixels:
    gsu FROM + 3, CMODE, FROM + 4, COLOR, PLOT, PLOT, DECR + 1, TO + 5, RPIX, STOP, NOOP

.macro turn_of first, second
    gsu MOVE 13, 15
    gsu first
    .ifnblank second
        gsu second
    .endif
    gsu LOOP, NOOP, STOP, NOOP
.endmacro

rom_loop:
    turn_of NOOP, NOOP
    .res 16             ; out of the next loop's cache line
cached_loop:
    gsu CACHE
    turn_of NOOP, NOOP
multiply_loop:
    gsu CACHE
    turn_of FMULT
buffer_loop:
    gsu CACHE
    turn_of INCR + 14, GETB
store_loop:
    gsu CACHE
    turn_of STW + 1
load_loop:
    gsu CACHE
    turn_of LDW + 1

check_routines

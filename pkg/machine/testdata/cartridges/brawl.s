; Loads the console as a commercial fighting game does. The CPU works for nine
; tenths of each frame in slow ROM, on the usual jobs: special moves, objects with
; states and scripts, hit boxes, sorting, sprite lists, a floor in perspective,
; fades and unpacking. It never looks at the beam to fill its time.
.include "cartridge.inc"
    header "BRAWL", $20, 0, 0, 8, 0, nmi, irq

OBSEL = $2101
BG12NBA = $210B
BG1HOFS = $210D
BG2VOFS = $2110
BG3HOFS = $2111
BG3VOFS = $2112
M7A = $211B
M7B = $211C
TS = $212D
CGWSEL = $2130
CGADSUB = $2131
COLDATA = $2132
MPYM = $2135
WRMPYA = $4202
WRDIV = $4204
WRDIVB = $4206
VTIME = $4209
HDMAEN = $420C
RDDIV = $4214
RDMPY = $4216

; In the first page of work RAM. The test reads the first three.
frames = $00
late = $02          ; vertical blanks that found the frame unfinished
waiting = $04
seed = $06
camera = $08
t0 = $0A
t1 = $0C
t2 = $0E
t3 = $10
pointer = $12
next_sprite = $16
effect = $18        ; for the sound driver
ticket = $1A
heard = $1C         ; the driver's row of the song, and a voice's level
packed = $1E
unpacked = $20
back = $22          ; the half of `scroll` that is not on the screen
order = $40         ; the objects' addresses, nearest first

sprites = $0200     ; 544 bytes for OAM
palette = $0500
panel = $0600
scroll = $0700      ; two HDMA tables of 512 bytes
objects = $0B00
stage = $7F0000     ; 4 KiB of unpacked tiles

OBJECTS = 22
KINDS = 10
OBJECT_SIZE = 48
FLOOR = 184 * 64    ; places are in 64ths of a pixel

; In an object.
place_x = 0
place_y = 2
speed_x = 4
speed_y = 6
state = 8           ; an offset in `states`
timer = 10
script = 12
pose = 14
hold = 16
shape = 18
look = 20           ; a sprite's tile, palette and priority
health = 22
rival = 24
score = 26
pad = 28
history = 30        ; the last eight directions, a byte each
depth = 38

.macro negate
    eor #$FFFF
    inc
.endmacro

.macro halve
    cmp #$8000
    ror
.endmacro

; Sets up a channel whose table is in bank 0.
.macro hdma channel, mode, port, table
    poke16 DMAP0 + 16 * channel, mode | <port << 8
    poke24 DMAP0 + 16 * channel + 2, table
.endmacro

.macro write_twice port
    sep #$20
    sta port
    xba
    sta port
    rep #$20
.endmacro

reset:
    native $1FFF
    poke INIDISP, $80
    ldx #$1FF0
:   stz 0, x
    dex
    dex
    bpl :-
    inc seed
    jsr upload_driver
    jsr set_stage
    jsr place_objects
    poke16 VTIME, 40
    lda RDNMI
    poke NMITIMEN, $A1
    cli
frame:
    inc waiting
:   lda waiting
    bne :-
    jsr talk_to_driver
    jsr move_objects
    jsr sort_objects
    jsr list_sprites
    jsr talk_to_driver
    jsr tilt_floor
    jsr fade_palette
    jsr draw_panel
    jsr unpack_tiles
    inc frames
    bra frame

nmi:
    rep #$30
    pha
    phx
    phd
    pea 0
    pld
    peek RDNMI
    lda waiting
    bne :+
    inc late
    jmp done
:   stz OAMADD
    dma 0, OAMDATA, sprites, 544
    poke CGADD, 128
    dma 0, CGDATA, palette, 256
    poke16 VMADD, PANEL_MAP + 64
    dma 1, VMDATA, panel, 128
    .repeat 2, player
        poke16 VMADD, SPRITE_TILES + player * $400
        lda objects + player * OBJECT_SIZE + pose
        and #3
        xba
        asl
        asl
        asl
        adc #bodies
        sta DMAP0 + 2
        poke16 DMAP0 + 5, 2048
        poke MDMAEN, 1
    .endrepeat
    lda unpacked
    and #$0E00
    sta DMAP0 + 2
    lsr
    ora #UNPACKED_TILES
    sta VMADD
    poke DMAP0 + 4, ^stage
    poke16 DMAP0 + 5, 512
    poke MDMAEN, 1
    lda back
    clc
    adc #scroll
    sta DMAP0 + $12
    lda back
    eor #$200
    sta back
    lda frames
    lsr
    lsr
    and #7
    write_twice BG2VOFS
    lda #0
    write_twice BG3HOFS
    poke HDMAEN, $1E
    poke INIDISP, $0F
    until_clear HVBJOY, 1
    lda JOY1
    sta objects + pad
    lda JOY2
    sta objects + OBJECT_SIZE + pad
    stz waiting
done:
    pld
    plx
    pla
    rti

; Below the panel, BG3 is drifting mist.
irq:
    rep #$20
    pha
    peek TIMEUP
    lda a:frames
    write_twice BG3HOFS
    pla
    rti

random:
    lda a:seed
    asl
    asl
    sec
    adc a:seed
    sta a:seed
    xba
    rts

.include "brawl-objects.inc"
.include "brawl-stage.inc"
.include "brawl-sound.inc"

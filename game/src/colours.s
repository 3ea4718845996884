; Palettes and gradients, written as $RRGGBB.

.define red(colour)   ((colour) >> 19 & 31)
.define green(colour) ((colour) >> 11 & 31)
.define blue(colour)  ((colour) >> 3 & 31)

.macro rgb first, c2, c3, c4, c5, c6, c7, c8
    .ifnblank first
        .word red {first} | green {first} << 5 | blue {first} << 10
        rgb c2, c3, c4, c5, c6, c7, c8
    .endif
.endmacro

PANEL_GOLD   = BG_PRIORITY | 0 * BG_PALETTE
PANEL_ONE    = BG_PRIORITY | 1 * BG_PALETTE
PANEL_TWO    = BG_PRIORITY | 2 * BG_PALETTE
PANEL_ENERGY = BG_PRIORITY | 3 * BG_PALETTE
PANEL_DIM    = BG_PRIORITY | 4 * BG_PALETTE
PANEL_WHITE  = BG_PRIORITY | 5 * BG_PALETTE
SUN_COLOUR   = 29

OBJ_ITEM = OBJ_PRIORITY | 2 * OBJ_PALETTE
OBJ_GLOW = OBJ_PRIORITY | 4 * OBJ_PALETTE       ; player 1's; player 2's is next
OBJ_FIRE = OBJ_PRIORITY | 6 * OBJ_PALETTE

SKINS = 4

.rodata
palettes:
        ; The panel: edge, dark ink, light ink.
        rgb 0, $180828, $F8A020, $F8F0A0
        rgb 0, $100820, $20C8A0, $B8F8E0
        rgb 0, $100820, $F84838, $F8C8A0
        rgb 0, $100820, $7880F8, $D0D8F8
        rgb 0, $180820, $684878, $806090
        rgb 0, $100820, $C8C8E8, $F8F8F8
        rgb 0, 0, 0, 0
        rgb 0, $F8F0B0, $F8A070, 0              ; the sun and its halo
        ; The near layer: rock, moss, lacquer, lamps, roofs, blossom.
        rgb 0, $181030, $302048, $503060, $885070
        rgb $183848, $387060, $801838, $D83840, $F8E080, $586098
        rgb $200828, $501848, $903068, $D86090, $F8B0C0
        ; The far layer: stars, clouds, mountains, sea.
        rgb 0, $F8F8F8, $483880, $784898, $C86898, $F8B098
        rgb $483070, $684080, $905088, $C06888, $E88880
        rgb $181848, $282860, $403878, $684888, $A06090
        .res 6 * PALETTE_SIZE                   ; unused, then the dragons'
        ; Lanterns and petals.
        rgb 0, $501020, $702020, $D04020, $F88030, $F8B848, 0, $F8E080
        rgb $D86090, $F898B8, $F8D8E0, $F8F8E0, 0, 0, 0, 0
        .res PALETTE_SIZE
        ; Glows, which add to what is behind them.
        rgb 0, $002030, $004058, $086880, $1890A8, $40C0D0, $90E8F0, $F8F8F8
        .res PALETTE_SIZE / 2
        rgb 0, $381000, $602000, $903800, $C05800, $E88820, $F8C060, $F8F8E0
        .res PALETTE_SIZE / 2
        rgb 0, $400800, $781800, $B03000, $E06000, $F8A010, $F8D860, $F8F8F0
        .res PALETTE_SIZE / 2 + PALETTE_SIZE

.macro cool_skin s1, s2, s3, s4, m1, m2, m3
        rgb 0, $080820, s1, s2, s3, s4, $C09858, $F8E8B0
        rgb m1, m2, m3, $F8F8F8, $1060E0, $20B8F8, $A0F0F8, $C02040
.endmacro

.macro warm_skin s1, s2, s3, s4, m1, m2, m3
        rgb 0, $180818, s1, s2, s3, s4, $C09858, $F8E8B0
        rgb m1, m2, m3, $F8F8F8, $D82010, $F88010, $F8E050, $701030
.endmacro

; Four shades of scales and three of mane; the players' skins alternate.
skins:  cool_skin $084048, $087868, $18B888, $80F0B0, $3878C0, $80C8F0, $E0F8F8
        warm_skin $580820, $A81028, $E83830, $F89860, $C86010, $F8B020, $F8F080
        cool_skin $102060, $1848B0, $3088F0, $90D0F8, $9088B8, $D0D0E8, $F8F8F8
        warm_skin $683010, $B87010, $F0B820, $F8F088, $981020, $E03830, $F89070
        cool_skin $404878, $8090B8, $C8D8F0, $F8F8F8, $087878, $20C0B0, $98F8E0
        warm_skin $181020, $382838, $604858, $988088, $B02008, $F86010, $F8C040
        cool_skin $184018, $388018, $78C828, $D0F870, $086088, $20A8C8, $98E8F8
        warm_skin $601050, $B02888, $F060B8, $F8B8E0, $C09060, $F0D8A0, $F8F8E8

flash_palette:
        rgb 0, $F84060
    .repeat 14
        rgb $F8F8F8
    .endrepeat

; Gradients are HDMA tables that change colour every two lines.
.enum Table
        RED_GREEN
        BLUE
        CGRAM
.endenum

.macro blend table, lines, from, to
    .repeat (lines) / 2, step
        mix_r .set red {from} + ((red {to} - red {from}) * 4 * step / (lines) + 65) / 2 - 32
        mix_g .set green {from} + ((green {to} - green {from}) * 4 * step / (lines) + 65) / 2 - 32
        mix_b .set blue {from} + ((blue {to} - blue {from}) * 4 * step / (lines) + 65) / 2 - 32
        .byte 2
      .if table = Table::RED_GREEN
        .byte $20 | mix_r, $40 | mix_g
      .elseif table = Table::BLUE
        .byte $80 | mix_b
      .else
        .byte SUN_COLOUR, SUN_COLOUR
        .word mix_r | mix_g << 5 | mix_b << 10
      .endif
    .endrepeat
.endmacro

.macro sky table
        blend table, 48, $080830, $282870
        blend table, 40, $282870, $704090
        blend table, 32, $704090, $D06080
        blend table, 40, $D06080, $F8B068
        blend table, 40, $F09078, $684898
        .byte 0
.endmacro

sky_red_green:  sky Table::RED_GREEN
sky_blue:       sky Table::BLUE

sun_gradient:
        .byte 84, SUN_COLOUR, SUN_COLOUR
        rgb $F8F8D0
        blend Table::CGRAM, 36, $F8F8D0, $F8E880
        blend Table::CGRAM, 40, $F8E880, $F8A848
        blend Table::CGRAM, 40, $F8F8C0, $F8B060
        .byte 0

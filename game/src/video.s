; Setting up the PPU, and feeding it in each vertical blank.
;
; Mode 1. BG1 is the islands and treetops, BG2 the sky and sea, BG3 the panel
; and the sun. The sky's gradient is the fixed colour, added to a black
; backdrop; the layers are also on the sub screen, for glowing sprites to add to.

; Word addresses in VRAM.
VRAM_SCENERY  = $0000
VRAM_PANEL    = $4000
VRAM_NEAR_MAP = $5000
VRAM_FAR_MAP  = $5400
VRAM_SUN_MAP  = $5800
VRAM_SPRITES  = $6000

MAP_SIZE     = MAP_ROW * SCREEN_HEIGHT / 8
PAD_ROW      = 26
PALETTE_SIZE = 32
WING_SIZE    = 512
FIRST_OBJ_COLOUR = 128

NEAR_CHANNEL = 3
FAR_CHANNEL  = 4
HDMA_CHANNELS = %11111000

.macro hdma channel, pattern, register, table
        store DMAP0 + 16 * channel, (pattern) | (<register) << 8
        store A1T0L + 16 * channel, near(table)
        store A1B0 + 16 * channel, ^table
.endmacro

.code
; Sends A bytes from bank Y on channel 0.
start_dma:
        sta DAS0L
        narrow
        tya
        sta A1B0
        store MDMAEN, 1
        widen
        rts

init_video:
        narrow
        ldx #OBSEL
@clear: cpx #VMDATAL
        bne :+
        ldx #W12SEL
:       stz a:0,x               ; twice, for the registers that take two bytes
        stz a:0,x
        inx
        cpx #SETINI + 1
        bne @clear

        store OBSEL, VRAM_SPRITES >> 13         ; 8 and 16 pixels
        store BGMODE, $09                       ; mode 1, BG3 in front
        store BG1SC, >VRAM_NEAR_MAP
        store BG2SC, >VRAM_FAR_MAP
        store BG3SC, >VRAM_SUN_MAP
        store BG34NBA, VRAM_PANEL >> 12
        lda #$FF                                ; puts a map's first line on the screen's
    .repeat 3, layer
        sta BG1VOFS + 2 * layer
        sta BG1VOFS + 2 * layer
    .endrepeat
        store TM, %10111
        store TS, %00111
        store CGWSEL, $02                       ; add the sub screen
        store CGADSUB, $30                      ; to the backdrop and sprites
        store VMAIN, $80
        stz CGADD
        widen

        store oam_used, OAM_SIZE
        dma DMA_ONCE, CGDATA, palettes, 16 * PALETTE_SIZE
        dma_vram VRAM_SCENERY, scenery_tiles, scenery_tiles_end - scenery_tiles
        dma_vram VRAM_PANEL, panel_tiles, panel_tiles_end - panel_tiles
        dma_vram VRAM_SPRITES, sprite_tiles, wing_tiles - sprite_tiles
        dma_vram VRAM_NEAR_MAP, near_map, MAP_SIZE
        dma_vram VRAM_FAR_MAP, far_map, MAP_SIZE
        dma_vram VRAM_SUN_MAP, sun_map, MAP_SIZE

        hdma NEAR_CHANNEL, DMA_TWICE, BG1HOFS, scroll_tables
        hdma FAR_CHANNEL, DMA_TWICE, BG2HOFS, scroll_tables
        hdma 5, DMA_PAIR_TWICE, CGADD, sun_gradient
        hdma 6, DMA_TWICE, COLDATA, sky_red_green
        hdma 7, DMA_ONCE, COLDATA, sky_blue
        rts

present_frame:
        stz OAMADDL
        dma DMA_ONCE, OAMDATA, oam, oam_extra - oam
        dma_vram VRAM_SUN_MAP, panel, MAP_ROW * PANEL_ROWS
        dma_vram VRAM_SUN_MAP + PAD_ROW * MAP_ROW / 2, pad_row, MAP_ROW
        narrow
        store CGADD, FIRST_OBJ_COLOUR
        widen
        ldx #0
        jsr send_dragon
        ldx #2
        jsr send_dragon

        lda scroll_buffer
        add #scroll_tables
        sta A1T0L + 16 * NEAR_CHANNEL
        add #FAR_TABLE
        sta A1T0L + 16 * FAR_CHANNEL
        narrow
        store HDMAEN, HDMA_CHANNELS
        store INIDISP, $0F
        widen
        rts

; Sends a dragon's palette, then the two tile rows of its wing.
send_dragon:
        lda flashing,x
        and #2
        beq :+
        lda #near(flash_palette)
        bra @palette
:       lda skin,x
        asl
        add near(skin_column),x
        shift_left 5
        add #near(skins)
@palette:
        sta A1T0L
        store DMAP0, DMA_ONCE | (<CGDATA) << 8
        lda #PALETTE_SIZE
        ldy #^skins
        jsr start_dma

        store DMAP0, DMA_PAIR | (<VMDATAL) << 8
        lda flap,x
        and #$00E0
        shift_left 4
        add #near(wing_tiles)
        sta A1T0L
        lda near(wing_address),x
        jsr @row
        lda near(wing_address),x
        add #16 * 16
@row:   sta VMADDL
        lda #WING_SIZE / 2
        ldy #^wing_tiles
        jmp near(start_dma)

.rodata
wing_address:   .word VRAM_SPRITES + 16 * TILE_WING, VRAM_SPRITES + 16 * (TILE_WING + 8)
skin_column:    .word 0, 1

sprite_tiles:   .incbin "sprites.chr"
wing_tiles:     .incbin "wings.chr"
panel_tiles:    .incbin "panel.chr"
panel_tiles_end:

.segment "SCENERY"
scenery_tiles:  .incbin "scenery.chr"
scenery_tiles_end:
near_map:       .incbin "near.map"
far_map:        .incbin "far.map"
sun_map:        .incbin "sun.map"

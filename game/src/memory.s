; Work RAM. Everything is in the first 8 KiB, which booting clears.

SEGMENTS = 8            ; of a dragon, with its head
SHOTS    = 10           ; for each player
SPARKS   = 16
BLASTS   = 3
LANTERNS = 5
PETALS   = 10
MOVES    = 6

MAX_HEALTH = 96
MAX_ENERGY = 1024

; Two words: player 1's, then player 2's.
.macro pair name
name:   .res 4
.endmacro

.zeropage
; game_test.go reads these by their addresses, and requires late_frames to stay 0.
frame:          .res 2
late_frames:    .res 2
        pair history            ; a hash of all of a pad's input
        pair health
        pair wins               ; decimal
rounds:         .res 2

playing:        .res 2
frame_ready:    .res 2
seed:           .res 2
clock:          .res 2          ; seconds left, decimal
clock_frames:   .res 2
round_over:     .res 2          ; frames until the next round
banner:         .res 2
shown_banner:   .res 2
banner_frames:  .res 2
shake:          .res 2          ; frames left
shake_offset:   .res 2
scroll_buffer:  .res 2
next_spark:     .res 2
next_blast:     .res 2
oam_next:       .res 2
oam_used:       .res 2          ; in the last frame
sounds:         .res 6          ; a command for each player, and one for the round

        pair held
        pair pressed
        pair energy
        pair shown_health
        pair score              ; decimal, in tens
        pair speed_x
        pair speed_y
        pair facing             ; 0 or FLIP_X
        pair skin
        pair flap               ; 256ths of a wingbeat
        pair shielded
        pair nova_rays          ; still to be fired
        pair biting             ; frames left, as are the next three
        pair lunging
        pair flashing
        pair stunned

; Arguments and scratch.
at_x:           .res 2
at_y:           .res 2
aim_x:          .res 2
aim_y:          .res 2
pen_x:          .res 2
pen_y:          .res 2
pen_tile:       .res 2
pen_size:       .res 2
kind:           .res 2
moved:          .res 2
player:         .res 2
count:          .res 2
scratch:        .res 2

.bss
; Arrays that interleave the players: bit 1 of an index is the owner.
segment_x:      .res 4 * SEGMENTS
segment_y:      .res 4 * SEGMENTS
cooldown:       .res 4 * MOVES
shot_life:      .res 4 * SHOTS
shot_kind:      .res 4 * SHOTS
shot_x:         .res 4 * SHOTS
shot_y:         .res 4 * SHOTS
shot_speed_x:   .res 4 * SHOTS
shot_speed_y:   .res 4 * SHOTS
head_x = segment_x
head_y = segment_y

spark_life:     .res 2 * SPARKS
spark_tile:     .res 2 * SPARKS
spark_x:        .res 2 * SPARKS
spark_y:        .res 2 * SPARKS
spark_speed_x:  .res 2 * SPARKS
spark_speed_y:  .res 2 * SPARKS
blast_life:     .res 2 * BLASTS
blast_x:        .res 2 * BLASTS
blast_y:        .res 2 * BLASTS
lantern_x:      .res 2 * LANTERNS
lantern_y:      .res 2 * LANTERNS
petal_x:        .res 2 * PETALS ; 256ths of a pixel, so that they wrap
petal_y:        .res 2 * PETALS

; Copies of what the PPU gets in the next vertical blank.
MAP_ROW    = 64
PANEL_ROWS = 8
oam:            .res 512
oam_high:       .res 32
oam_extra:      .res 512        ; each sprite's two bits of oam_high, at its index in oam
panel:          .res MAP_ROW * PANEL_ROWS
pad_row:        .res MAP_ROW

; HDMA reads one of two buffers while the program fills the other.
SCROLL_BUFFER = 128
FAR_TABLE     = 32              ; a buffer starts with the near layer's table
band_scroll:    .res SCROLL_BUFFER      ; 256ths of a pixel, at each band's place in a buffer
scroll_tables:  .res 2 * SCROLL_BUFFER

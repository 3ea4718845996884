; The song, in D minor pentatonic. A track is pairs of a length, in sixteenths,
; and a note; it repeats at a length of 0.

OCTAVES = 5

; Notes C2 to A6 of the scale, and their pitches for a 32-sample wave.
.repeat OCTAVES, octave
    .repeat 6, step
        .ident(.sprintf("%c%d", .strat("CDFGAB", step), octave + 2)) = 6 * octave + step
    .endrepeat
.endrepeat

; The pitches of C, D, F, G, A and B flat (written B) in the sixth octave.
.macro scale shift
    .repeat OCTAVES, octave
        .byte <(4286 >> (4 - octave) >> shift), <(4811 >> (4 - octave) >> shift)
        .byte <(5722 >> (4 - octave) >> shift), <(6422 >> (4 - octave) >> shift)
        .byte <(7209 >> (4 - octave) >> shift), <(7638 >> (4 - octave) >> shift)
    .endrepeat
.endmacro

pitches_low:    scale 0
pitches_high:   scale 8

tracks_low:     .lobytes melody, zither, bass, drum, shaker
tracks_high:    .hibytes melody, zither, bass, drum, shaker

melody: .byte 6,D5, 2,F5, 4,A5, 2,G5, 2,F5,     3,G5, 3,A5, 10,D5
        .byte 6,F5, 2,G5, 4,D6, 2,C6, 2,A5,     3,G5, 3,F5, 10,G5
        .byte 6,A5, 2,C6, 4,D6, 2,F6, 2,D6,     3,C6, 3,D6, 10,A5
        .byte 4,B5, 2,A5, 2,G5, 4,F5, 4,G5,     3,A5, 3,C5, 10,D5
        .byte 2,D6, 2,D6, 2,C6, 2,A5, 8,D6,     2,F6, 2,D6, 2,C6, 2,A5, 8,C6
        .byte 6,D6, 6,B5, 4,F5,                 6,G5, 6,C6, 4,G5
        .byte 2,A5, 2,G5, 2,F5, 2,D5, 8,A5,     2,C6, 2,A5, 2,G5, 2,F5, 8,A5
        .byte 6,G5, 6,F5, 4,D5,                 4,C5, 12,D5
        .byte 0

.macro ripple low, middle, high, top
        .byte 2,low, 1,middle, 1,high, 2,top, 2,high, 2,middle, 2,top, 2,high, 2,middle
.endmacro

zither: ripple D4, F4, A4, D5
        ripple C4, F4, A4, C5
        ripple B3, D4, F4, B4
        ripple C4, D4, G4, C5
        .byte 0

.macro stride root, octave
        .byte 3,root, 3,root, 2,octave, 3,root, 3,root, 2,octave
.endmacro

bass:   stride D2, D3
        stride F2, F3
        stride B2, F2
        stride C3, G2
        .byte 0

drum:   .byte 4,F3, 2,D4, 2,F3, 3,F3, 1,F3, 4,D4
        .byte 4,F3, 2,D4, 2,F3, 2,F3, 2,D4, 1,D4, 1,D4, 2,A3
        .byte 0

shaker: .byte 2,C4, 1,C4, 1,C4
        .byte 0

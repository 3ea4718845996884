; Instruments and sound effects.

.enum Sample
        STRING
        FLUTE
        BASS
        RUMBLE
.endenum

; A voice's first seven registers, and how far its pitch slides each tick.
.macro patch sample, left, right, pitch, attack, decay, sustain, fade, slide_by
        .byte left, right, <pitch, >pitch, Sample::sample
        .byte $80 | decay << 4 | attack, sustain << 5 | fade, <(slide_by)
.endmacro

patches:
        ;     sample  left right pitch attack decay sustain fade slide
        patch FLUTE,   40,  46,     0,  11,    2,    5,     13,    0    ; melody
        patch STRING,  38,  20,     0,  15,    4,    3,     19,    0    ; zither
        patch BASS,    52,  52,     0,  14,    3,    4,     18,    0    ; bass
        patch FLUTE,   70,  70,     0,  15,    4,    1,     24,  -40    ; drum
        patch RUMBLE,   8,  14,     0,  15,    7,    0,     28,    0    ; shaker, on the noise source
        ; In the order of the Sound enumeration.
        patch RUMBLE,  44,  44, $0C00,  15,    3,    2,     23,  -90    ; fireball
        patch STRING,  34,  34, $1400,  15,    4,    2,     24, -128    ; fan
        patch RUMBLE,  44,  44, $0400,  10,    3,    2,     23,  110    ; lunge
        patch STRING,  40,  40, $0300,  14,    2,    3,     21,   90    ; nova
        patch FLUTE,   36,  36, $0A00,  12,    2,    3,     21,   60    ; wisp
        patch RUMBLE,  72,  72, $0280,  10,    1,    4,     20,   -5    ; roar
        patch RUMBLE,  66,  66, $0700,  15,    3,    2,     22,  -50    ; hit
        patch STRING,  30,  30, $2400,  15,    6,    1,     25,    0    ; block
        patch FLUTE,   36,  36, $1C28,  15,    3,    3,     20,    0    ; chime
        patch STRING,  56,  56, $025A,  15,    1,    4,     15,    0    ; gong
        patch RUMBLE,  84,  84, $0600,  15,    0,    5,     17,  -10    ; knockout

string_sample:  .incbin "string.brr"
flute_sample:   .incbin "flute.brr"
bass_sample:    .incbin "bass.brr"
rumble_sample:  .incbin "rumble.brr"

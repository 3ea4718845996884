; As much of an SPC700 assembler as the driver needs: "spc OPCODE, operands".
; An opcode's name gives its operands, destination first; its high byte says
; how they are encoded.

FORM_NONE   = $000
FORM_BYTE   = $100
FORM_WORD   = $200
FORM_BRANCH = $300
FORM_TWO    = $400

ADC_A_DPX    = FORM_BYTE | $94
ADC_A_IMM    = FORM_BYTE | $88
AND_A_IMM    = FORM_BYTE | $28
ASL_A        = FORM_NONE | $1C
BEQ_REL      = FORM_BRANCH | $F0
BCS_REL      = FORM_BRANCH | $B0
BMI_REL      = FORM_BRANCH | $30
BNE_REL      = FORM_BRANCH | $D0
BPL_REL      = FORM_BRANCH | $10
BRA_REL      = FORM_BRANCH | $2F
CALL_ABS     = FORM_WORD | $3F
CLRC         = FORM_NONE | $60
CMP_A_DPX    = FORM_BYTE | $74
CMP_A_IMM    = FORM_BYTE | $68
CMP_X_IMM    = FORM_BYTE | $C8
DEC_A        = FORM_NONE | $9C
DEC_DP       = FORM_BYTE | $8B
DEC_DPX      = FORM_BYTE | $9B
DEC_X        = FORM_NONE | $1D
INC_DP       = FORM_BYTE | $AB
INC_X        = FORM_NONE | $3D
INC_Y        = FORM_NONE | $FC
MOV_A_ABSX   = FORM_WORD | $F5
MOV_A_ABSY   = FORM_WORD | $F6
MOV_A_DP     = FORM_BYTE | $E4
MOV_A_DPX    = FORM_BYTE | $F4
MOV_A_IMM    = FORM_BYTE | $E8
MOV_A_INDY   = FORM_BYTE | $F7
MOV_A_X      = FORM_NONE | $7D
MOV_DP_A     = FORM_BYTE | $C4
MOV_DP_IMM   = FORM_TWO | $8F
MOV_DPX_A    = FORM_BYTE | $D4
MOV_DPX_Y    = FORM_BYTE | $DB
MOV_X_IMM    = FORM_BYTE | $CD
MOV_Y_A      = FORM_NONE | $FD
MOV_Y_DPX    = FORM_BYTE | $FB
MOV_Y_IMM    = FORM_BYTE | $8D
OR_A_DP      = FORM_BYTE | $04
OR_A_IMM     = FORM_BYTE | $08
POP_Y        = FORM_NONE | $EE
PUSH_A       = FORM_NONE | $2D
RET          = FORM_NONE | $6F
XCN_A        = FORM_NONE | $9F

.macro spc opcode, first, second
        .byte <opcode
    .if opcode & $F00 = FORM_BYTE
        .byte <(first)
    .elseif opcode & $F00 = FORM_WORD
        .word first
    .elseif opcode & $F00 = FORM_BRANCH
        .assert first - * - 1 >= -128 && first - * - 1 <= 127, error, "branch out of range"
        .byte <(first - * - 1)
    .elseif opcode & $F00 = FORM_TWO
        .byte <(second), first
    .endif
.endmacro

; The SPC700's registers.
CONTROL  = $F1
DSPADDR  = $F2
DSPDATA  = $F3
CPUIO0   = $F4
T0TARGET = $FA
T0OUT    = $FD

; The DSP's registers. The first two are a voice's.
VOLL   = $00
PITCHL = $02
MVOLL  = $0C
MVOLR  = $1C
EVOLL  = $2C
EVOLR  = $3C
KON    = $4C
KOFF   = $5C
FLG    = $6C
EFB    = $0D
PMON   = $2D
NON    = $3D
EON    = $4D
DIR    = $5D
ESA    = $6D
EDL    = $7D
FIR0   = $0F

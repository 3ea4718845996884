; The Super FX's ports, and enough of its instructions for these cartridges.
GSU_R = $3000
GSU_SFR = $3030
PBR = $3034
ROMBR = $3036
CFGR = $3037
SCBR = $3038
CLSR = $3039
SCMR = $303A
GSU_VCR = $303B
RAMBR = $303C
CBR = $303E
GSU_CACHE = $3100
GO = $20
RAN = $08
RON = $10

; An instruction is a list of bytes: `gsu TO+1, ADD+2` is R1 = R0 + R2.
.define gsu .byte
STOP = $00
NOOP = $01
CACHE = $02
BRA_ = $05
BPL_ = $0A
TO = $10
WITH = $20
STW = $30
LOOP = $3C
ALT1 = $3D
ALT2 = $3E
ALT3 = $3F
LDW = $40
PLOT = $4C
COLOR = $4E
ADD = $50
SUB = $60
MERGE = $70
AND_ = $70
SBK = $90
LINK = $90
JUMP = $90
FMULT = $9F
IBT = $A0
FROM = $B0
INCR = $D0
GETC = $DF
DECR = $E0
GETB = $EF
IWT = $F0
.define RPIX ALT1, PLOT
.define CMODE ALT1, COLOR
.define RAMB ALT2, GETC
.define ROMB ALT3, GETC
.define MOVE(to, from) WITH + from, TO + to
.define SET(to, value) IWT + to, <(value), >(value)

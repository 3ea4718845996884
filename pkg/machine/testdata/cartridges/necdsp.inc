; An assembler for the uPD7725 and the uPD96050. Labels are in the FIRMWARE segment, which follows the ROM in its file.
.enum SRC
    TRB
    ACCA
    ACCB
    TR
    DRNF = 9
    DR = 8
    RO = 6
    K = 13
    L
    MEM
.endenum
.enum DST
    NON
    ACCA
    ACCB
    TR
    DP
    RP
    DR
    K = 10
    L = 13
    TRB
    MEM
.endenum

; The other fields of OP.
OR_ = 1 << 16
ADD_ = 5 << 16
DEC_ = 8 << 16
P_BUS = 1 << 20
P_M = 2 << 20
ON_B = 1 << 15
DPINC = 1 << 13
RPDEC = 1 << 8

JZA = $8A
JNSA0 = $A0
JDPLN0 = $B1
JRQM = $BE
JMP_ = $100

.macro op to, from, rest
    .faraddr DST::to | SRC::from << 4 | (rest + 0)
.endmacro

.macro ld to, value
    .faraddr 3 << 22 | (value) << 6 | DST::to
.endmacro

.macro jp branch, target
    .faraddr 2 << 22 | branch << 13 | (target - firmware) / 3 << 2
.endmacro

.macro wait_for_console
    .local again
again:
    jp JRQM, again
.endmacro

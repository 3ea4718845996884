CCNT = $2200
SIE = $2201
SIC = $2202
CRV = $2203
CNV = $2205
CIV = $2207
SCNT = $2209
CIE = $220A
CIC = $220B
SNV = $220C
SIV = $220E
TMC = $2210
CTR = $2211
HCNT = $2212
VCNT = $2214
CXB = $2220
BMAPS = $2224
BMAP = $2225
SBWE = $2226
CBWE = $2227
SIWP = $2229
CIWP = $222A
DCNT = $2230
CDMA = $2231
SDA = $2232
DDA = $2235
DTC = $2238
BBF = $223F
BRF = $2240
MCNT = $2250
MA = $2251
MB = $2253
VBD = $2258
VDA = $2259
SFR = $2300
CFR = $2301
HCR = $2302
VCR = $2304
MR = $2306
OF = $230B
VDP = $230C

.macro start_sa1 entry
    poke SIWP, $FF
    poke SBWE, $80
    poke16 CRV, entry
    poke CCNT, 0
.endmacro

.macro sa1_native
    native $07FF
    poke CIWP, $FF
    poke CBWE, $80
.endmacro

.macro sa1_dma control, source, destination, size
    poke DCNT, control
    poke24 SDA, source
    poke16 DTC, size
    poke24 DDA, destination
    until_set CFR, $20
    poke CIC, $20
.endmacro

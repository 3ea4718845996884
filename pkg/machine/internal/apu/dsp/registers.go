package dsp

// The registers are eight rows of sixteen. Row n holds those of voice n, tap n of
// the echo's filter, and two global ones. The names are those of fullsnes.
const (
	rowSize    = 16
	columnMask = rowSize - 1
	registers  = voices * rowSize
)

// voiceRegs is one row.
type voiceRegs = [rowSize]uint8

func (s *State) voiceRegs(n uint) *voiceRegs { return (*voiceRegs)(s.regs[n%voices*rowSize:]) }

// The registers of a voice, within its row.
const (
	regVOLL   = 0x0
	regVOLR   = 0x1
	regPITCHL = 0x2
	regPITCHH = 0x3
	regSRCN   = 0x4
	regADSR1  = 0x5
	regADSR2  = 0x6
	regGAIN   = 0x7
	regENVX   = 0x8
	regOUTX   = 0x9
	regFIR    = 0xF // not the voice's, but laid out alike: one for each tap
)

// The global registers.
const (
	regMVOLL = 0x0C
	regMVOLR = 0x1C
	regEVOLL = 0x2C
	regEVOLR = 0x3C
	regKON   = 0x4C
	regKOFF  = 0x5C
	regFLG   = 0x6C
	regENDX  = 0x7C
	regEFB   = 0x0D
	regPMON  = 0x2D
	regNON   = 0x3D
	regEON   = 0x4D
	regDIR   = 0x5D
	regESA   = 0x6D
	regEDL   = 0x7D
)

// The fields of FLG.
const (
	flgNoiseRate    = 0x1F
	flgEchoReadOnly = 0x20
	flgMute         = 0x40
	flgReset        = 0x80
)

// The fields of ADSR1, ADSR2 and GAIN.
const (
	adsr1Attack     = 0x0F
	adsr1DecayShift = 4
	adsr1Decay      = 0x07 << adsr1DecayShift
	adsr1Enabled    = 0x80

	adsr2SustainRate  = 0x1F
	adsr2SustainShift = 5

	gainRate      = 0x1F
	gainModeShift = 5
	gainSlides    = 0x80 // otherwise the other bits are the level itself
)

// The bits that count in other registers.
const (
	pitchHighBits = 0x3F
	pmonVoices    = 0xFE // voice 0 has no voice before it
	edlBits       = 0x0F
)

// pageSize is the unit, in bytes, of DIR and ESA.
const pageSize = 256

package dsp

import "math"

// The registers of a voice, at 16 times its number.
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

const (
	voices    = 8
	registers = 128
	firTaps   = 8
	// steps is the number of steps, one for each SPC700 cycle, in a sample.
	steps = 32
)

// The sides of a stereo sample.
const (
	left = iota
	right
)

type stereo = [2]int16

// State is the whole state of the DSP.
type State struct {
	regs    [registers]uint8 `state:"regs"`
	step    uint8            `state:"step,max=31"`
	voices  [voices]voice    `state:"voices"`
	control control          `state:"control"`
	echo    echo             `state:"echo"`
}

type voice struct {
	// decoded holds the last twelve BRR samples, oldest first, doubled.
	decoded [12]int16 `state:"decoded"`
	// oldest is the third of the chip's own ring of twelve that decoded starts at.
	oldest uint8 `state:"oldest,max=2"`
	// position is the place in decoded, with 12 bits of fraction.
	position uint16 `state:"position,max=32767"`
	block    uint16 `state:"block"`
	// group is which four samples of the block come next.
	group    uint8    `state:"group,max=3"`
	starting uint8    `state:"starting,max=5"` // samples left of the key-on delay
	envelope envelope `state:"envelope"`

	// What one stage of a sample hands to a later one.
	srcn      uint8  `state:"srcn"`
	adsr1     uint8  `state:"adsr1"`
	nextBlock uint16 `state:"next_block"`
	pitch     uint16 `state:"pitch"`
	header    uint8  `state:"header"`
	nibbles   uint8  `state:"nibbles"`
	output    int16  `state:"output"`
	panned    stereo `state:"panned"`
	looped    bool   `state:"looped"`
	ended     bool   `state:"ended"`
	level     uint8  `state:"level"`
	outx      uint8  `state:"outx"`
	envx      uint8  `state:"envx"`
}

// control holds the global registers as the voices see them, and the generators
// that they share.
type control struct {
	pmon       uint8  `state:"pmon"`
	non        uint8  `state:"non"`
	eon        uint8  `state:"eon"`
	dir        uint8  `state:"dir"`
	kon        uint8  `state:"kon"`
	koff       uint8  `state:"koff"`
	konWritten uint8  `state:"kon_written"`
	counter    uint16 `state:"counter,max=30719"`
	noise      uint16 `state:"noise,max=32767"`
}

type echo struct {
	// history holds the last eight samples read, oldest first, halved.
	history  [firTaps]stereo `state:"history"`
	esa      uint8           `state:"esa"`
	edl      uint8           `state:"edl,max=15"`
	offset   uint16          `state:"offset,max=30719"`
	readOnly bool            `state:"read_only"`

	// What one step hands to a later one; each is zero once it is used.
	address  uint16 `state:"address"`
	filtered stereo `state:"filtered"`
	feedback stereo `state:"feedback"`
	mainLeft int16  `state:"main_left"`
}

func clamp16(v int32) int16 { return int16(max(min(v, math.MaxInt16), math.MinInt16)) }

// scale applies a signed volume of which 128 would be unity.
func scale(sample int16, volume uint8) int16 { return int16(int32(sample) * int32(int8(volume)) >> 7) }

func add(a, b int16) int16 { return clamp16(int32(a) + int32(b)) }

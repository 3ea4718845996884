package dsp

import "math"

const (
	voices    = 8
	allVoices = 1<<voices - 1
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
	decoded [ringSamples]int16 `state:"decoded"`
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

func word(low, high uint8) uint16 { return uint16(high)<<8 | uint16(low) }

// volumeBits is the fraction of a signed volume: 128 would be unity.
const volumeBits = 7

func scale(sample int16, volume uint8) int16 {
	return int16(int32(sample) * int32(int8(volume)) >> volumeBits)
}

func add(a, b int16) int16 { return clamp16(int32(a) + int32(b)) }

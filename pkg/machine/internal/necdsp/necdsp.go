// Package necdsp is NEC's uPD7725 and its larger sibling, the uPD96050: 16-bit
// signal processors that run a program of their own, an instruction a clock.
// Nintendo sold the first as the DSP-1 to DSP-4, and Seta the second as the ST010 and ST011.
package necdsp

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// The bits of SR.
const (
	srRQM = 0x8000 // the console is asked to read or write DR
	srDRS = 0x1000 // it has had the low byte of a word
	srDRC = 0x0400 // DR is 8 bits wide

	srWritable = 0x6F83
)

// accumulator is A or B with its flags.
type accumulator struct {
	value uint16 `state:"value"`
	c     bool   `state:"c"`
	z     bool   `state:"z"`
	ov0   bool   `state:"ov0"`
	ov1   bool   `state:"ov1"`
	s0    bool   `state:"s0"`
	s1    bool   `state:"s1"`
}

const maxStackLevels = 8

// registers are the processor without its memories.
type registers struct {
	a   accumulator `state:"a"`
	b   accumulator `state:"b"`
	pc  uint16      `state:"pc"`
	dp  uint16      `state:"dp"`
	rp  uint16      `state:"rp"`
	k   uint16      `state:"k"`
	l   uint16      `state:"l"`
	tr  uint16      `state:"tr"`
	trb uint16      `state:"trb"`
	dr  uint16      `state:"dr"`
	sr  uint16      `state:"sr"`
	so  uint16      `state:"so"`

	stack [maxStackLevels]uint16 `state:"stack"`
	sp    uint8                  `state:"sp"`
}

// State is all that the chip remembers, apart from its RAM.
type State struct {
	registers `state:""`
	// phase is how far the chip's oscillator is into its next clock.
	phase int64 `state:"phase,min=0,max=21477269"`
}

// DSP is one processor on its board.
type DSP struct {
	State

	program []uint32
	data    []uint16
	// ram holds little-endian words. The uPD96050's is the cartridge's battery RAM.
	ram     []byte
	battery bool
	// A register has as many bits as its memory needs.
	pcMask, rpMask, dpMask uint16
	spMask                 uint8

	wiring    wiring
	clock     clock.Domain
	reference bool
	// stores counts the writes to RAM.
	stores uint32
}

// New returns the chip that runs the image's firmware, at power-on. ram is the cartridge's.
func New(image *cart.Image, ram []byte, region clock.Region, reference bool) *DSP {
	firmware := image.Firmware
	d := &DSP{
		program: firmware.Program, data: firmware.Data, wiring: wiringOf(image), reference: reference,
		clock: clock.Domain{MasterHz: region.MasterHz(), Hz: firmware.Hz},
	}
	if d.battery = image.Board.Chip == cart.UPD96050; d.battery {
		d.ram, d.spMask = ram, maxStackLevels-1
	} else {
		const ramWords, stackLevels = 256, 4
		d.ram, d.spMask = make([]byte, 2*ramWords), stackLevels-1
	}
	d.pcMask, d.rpMask, d.dpMask = uint16(len(d.program)-1), uint16(len(d.data)-1), uint16(len(d.ram)/2-1)
	d.Reset(true)
	return d
}

// Section is the chip's state.
func (d *DSP) Section() state.Section {
	if d.battery {
		return state.NewSection("necdsp", state.Struct(&d.State))
	}
	return state.NewSection("necdsp", state.Struct(&d.State), state.Memory("ram", d.ram))
}

// Reset starts the program again. Only a power cycle clears the other registers.
func (d *DSP) Reset(power bool) {
	if power {
		if d.State = (State{}); !d.battery {
			clear(d.ram)
		}
	}
	d.a, d.b = accumulator{value: d.a.value}, accumulator{value: d.b.value}
	d.pc, d.sr, d.rp = 0, 0, d.rpMask
}

// RunUntil lets time pass up to end, which becomes time 0.
func (d *DSP) RunUntil(end int32) {
	clocks := int(d.clock.Advance(&d.phase, int64(end)))
	if d.reference {
		d.execute(clocks)
	} else {
		d.executeSkippingWaits(clocks)
	}
}

// Package apu is the console's sound unit: the SPC700 with its timers and
// ports, the DSP, and their RAM, on a clock of their own.
//
// cycle.go is the model, which reference mode runs. The files named fast_*.go reach
// the same state with less work. See docs/internals/sound.md.
package apu

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/dsp"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// ticksPerCycle is the resonator's ticks in a cycle of the SPC700.
const ticksPerCycle = 24

// resetSP is the stack pointer after a reset, just below the registers.
const resetSP = 0xEF

// State is all the state of the sound unit. It is whole after EndFrame.
type State struct {
	ram [aram.Size]uint8 `state:"ram"`
	cpu spc700.CPU       `state:"spc700"`
	dsp dsp.State        `state:"dsp"`

	// fraction is the part of a cycle that has passed, as clock.Domain keeps it.
	fraction int64 `state:"fraction,min=0,max=1073741823"`
	// owed is the whole cycles that have passed and the SPC700 has not run.
	owed int32 `state:"owed,min=-10,max=10"`

	test       uint8             `state:"test"`
	control    uint8             `state:"control"`
	dspAddress uint8             `state:"dspaddr"`
	fromCPU    [portCount]uint8  `state:"from_cpu"`
	toCPU      [portCount]uint8  `state:"to_cpu"`
	aux        [auxCount]uint8   `state:"auxio"`
	prescaler  uint8             `state:"prescaler,max=127"`
	timers     [timerCount]timer `state:"timers"`
}

// APU is the sound unit. It must not be copied.
type APU struct {
	State State

	cycles    clock.Domain // master clocks to SPC700 cycles
	reference bool
	dsp       *dsp.DSP

	fastPath
	reuse
	ram aram.Memory
}

// New returns a sound unit, powered on. domain ties the resonator to the master
// clock. In reference mode every part runs on every cycle.
func New(domain clock.Domain, reference bool) *APU {
	a := &APU{cycles: clock.Domain{MasterHz: domain.MasterHz * ticksPerCycle, Hz: domain.Hz}, reference: reference}
	a.ram.Bytes = &a.State.ram
	a.initFastPath()
	a.initReuse()
	a.dsp = dsp.New(&a.State.dsp, &a.ram)
	a.Power()
	return a
}

// Power turns the unit off and on. RAM is then zero.
func (a *APU) Power() {
	a.State = State{}
	a.Loaded()
	a.Reset()
}

// Reset is the reset button: RAM and most DSP registers keep their values.
func (a *APU) Reset() {
	a.EndFrame()
	s := &a.State
	s.cpu = spc700.CPU{Registers: spc700.Registers{PC: aram.ROMStart, SP: resetSP, PSW: spc700.FlagZ}}
	s.test, s.control, s.dspAddress, s.prescaler = testNormal, controlROM, 0, 0
	s.fromCPU, s.toCPU, s.aux, s.timers = [portCount]uint8{}, [portCount]uint8{}, [auxCount]uint8{}, [timerCount]timer{}
	a.dsp.Reset()
	a.Loaded()
}

// Loaded must follow any change to State from outside.
func (a *APU) Loaded() {
	a.following = nil
	a.beginHistory()
	a.restart()
}

// restart rebuilds what is derived from State.
func (a *APU) restart() {
	a.restartClock()
	a.watchROM()
	a.dsp.Loaded()
}

// BeginFrame empties the sample buffer. Unless audible, it stays empty, and
// work that only makes sound is left out.
func (a *APU) BeginFrame(audible bool) {
	if a.now != 0 {
		a.settle()
	}
	a.dsp.BeginFrame(audible)
	a.followOrRecord(audible)
}

// EndFrame leaves no work pending, which makes State whole.
func (a *APU) EndFrame() {
	if a.reference {
		a.runCycles()
		return
	}
	if a.following != nil {
		a.giveUp(a.here.clock) // the record ends later
	}
	a.runFast(false)
	record := a.recording
	a.settle()
	a.finishRecord(record)
}

// Samples is the sound from BeginFrame to EndFrame, left and right in turn.
func (a *APU) Samples() []int16 { return a.dsp.Samples() }

// RAM is the sound unit's memory itself, not a copy.
func (a *APU) RAM() []byte { return a.State.ram[:] }

// ReadPort is the main CPU's read of port n, 0 to 3.
func (a *APU) ReadPort(n int) uint8 {
	if a.following != nil {
		return a.heldPorts[0][n&(portCount-1)]
	}
	return a.State.toCPU[n&(portCount-1)]
}

// WritePort is the main CPU's write to port n, 0 to 3.
func (a *APU) WritePort(n int, value uint8) {
	n &= portCount - 1
	if a.following != nil && a.followWrite(n, value) || a.State.fromCPU[n] == value {
		return
	}
	a.beginHistory()
	a.changePort(n, value)
}

func (a *APU) changePort(n int, value uint8) {
	a.noteWrite(n, value)
	if a.reference {
		a.finishPortRead()
	} else {
		a.finishPortReadFast()
	}
	a.State.fromCPU[n&(portCount-1)] = value
}

// Run lets time pass.
func (a *APU) Run(masterClocks int) {
	if a.following != nil {
		a.follow(a.here.clock + int64(masterClocks))
		return
	}
	a.here.clock += int64(masterClocks)
	a.State.fraction += int64(masterClocks) * a.cycles.Hz
	if a.reference {
		a.runCycles()
	} else if a.hasReached(a.deferred.Writes) {
		a.runFast(true)
	}
}

// Package apu is the console's sound unit: the SPC700 with its timers and
// ports, the DSP, and their RAM, on a clock of their own. See docs/sound.md.
package apu

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/dsp"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// ticksPerCycle is the resonator's ticks in a cycle of the SPC700.
const ticksPerCycle = 24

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
	fromCPU    [4]uint8          `state:"from_cpu"`
	toCPU      [4]uint8          `state:"to_cpu"`
	aux        [2]uint8          `state:"auxio"`
	prescaler  uint8             `state:"prescaler,max=127"`
	timers     [timerCount]timer `state:"timers"`
}

// APU is the sound unit. It must not be copied.
type APU struct {
	State State

	cycles    clock.Domain // master clocks to SPC700 cycles
	reference bool
	// now is the SPC700's time, in cycles since everything was last up to date.
	now       int
	timerTime int            // the time that the timers have reached
	outlook   spc700.Outlook // of the deferred instruction, if any
	sprinter  spc700.Sprinter

	// What a polling loop may be waiting for, and when it last looked.
	timerReads [timerCount]int
	endxRead   int
	endxSeen   uint8

	dsp *dsp.DSP
	ram aram.Memory
}

// New returns a sound unit, powered on. domain ties the resonator to the master
// clock. In reference mode every part runs on every cycle.
func New(domain clock.Domain, reference bool) *APU {
	a := &APU{cycles: clock.Domain{MasterHz: domain.MasterHz * ticksPerCycle, Hz: domain.Hz}, reference: reference}
	a.ram.Bytes, a.ram.ROM = &a.State.ram, ipl
	a.sprinter = spc700.Sprinter{CPU: &a.State.cpu, RAM: &a.ram, Bus: (*sprintBus)(a)}
	a.ram.Mark(aram.WatchRegisters, regTEST, 1, true)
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
	s.cpu = spc700.CPU{Registers: spc700.Registers{PC: aram.ROMStart, SP: 0xEF, PSW: spc700.FlagZ}}
	s.test, s.control, s.dspAddress, s.prescaler = testNormal, controlROM, 0, 0
	s.fromCPU, s.toCPU, s.aux, s.timers = [4]uint8{}, [4]uint8{}, [2]uint8{}, [timerCount]timer{}
	a.dsp.Reset()
	a.Loaded()
}

// Loaded must follow any change to State from outside.
func (a *APU) Loaded() {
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
}

// EndFrame brings the DSP and the timers up to date, which makes State whole.
func (a *APU) EndFrame() {
	a.runOwed(false)
	a.settle()
}

func (a *APU) settle() {
	a.runTimers()
	a.dsp.Settle(a.now)
	a.restartClock()
}

func (a *APU) restartClock() {
	a.outlook = spc700.Outlook{}
	a.sprinter.Latch = a.State.dspAddress
	a.now, a.timerTime, a.endxRead, a.timerReads = 0, 0, 0, [timerCount]int{}
	a.ram.Forget()
	a.sprinter.Disturb()
}

// Samples is the sound from BeginFrame to EndFrame, left and right in turn.
func (a *APU) Samples() []int16 { return a.dsp.Samples() }

// RAM is the sound unit's memory itself, not a copy.
func (a *APU) RAM() []byte { return a.State.ram[:] }

// ReadPort is the main CPU's read of port n, 0 to 3.
func (a *APU) ReadPort(n int) uint8 { return a.State.toCPU[n&3] }

// WritePort is the main CPU's write to port n, 0 to 3.
func (a *APU) WritePort(n int, value uint8) {
	s := &a.State
	if s.fromCPU[n&3] == value {
		return
	}
	if a.hasReached(a.outlook.Reads - 1) {
		a.runOwed(false)
		a.finishPortRead()
	}
	s.fromCPU[n&3] = value
	a.sprinter.Disturb()
}

// Run lets time pass.
func (a *APU) Run(masterClocks int) {
	a.State.fraction += int64(masterClocks) * a.cycles.Hz
	if a.hasReached(a.outlook.Writes) {
		a.runOwed(true)
	}
}

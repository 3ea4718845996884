// Package dsp is the S-DSP, exact to each of the 32 steps of a sample.
//
// It is ten units with a clock each: the control unit, eight voices and the
// echo. Data flows one way through them, so each runs only when something needs
// its results or is about to change its inputs, and then runs in bulk. The
// control unit is never behind a voice, and no voice is behind the echo.
package dsp

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// slots is a power of two above the number of samples in an aram.Span.
const slots = 1024

// maxSamples bounds the samples kept for one frame.
const maxSamples = 8192

// DSP runs a State. Its methods take the SPC700's time: cycles since the last Settle.
type DSP struct {
	*State
	ram *aram.Memory

	// Each unit has nothing left to do before its time, which modulo 32 is a step's number.
	controlTime int
	voiceTime   [voices]int
	echoTime    int
	origin      int // the step at the SPC700's time zero

	// What passes between units, by slot.
	firstCounter int          // the rate counter in slot 0
	noises       [slots]int16 // only while some voice plays noise
	outputs      [voices][slots]int16
	panned       [voices][slots]stereo

	scouts  [voices]scout
	scratch scratch
	blocks  blockCache

	guarded [3]span
	audible bool
	samples []int16
}

// slot numbers the sample that a step works on. Voice 0 starts one at step 30.
func slot(time int) uint { return uint(time+2) / steps % slots }

// New returns a DSP that runs state. Call Reset or Loaded next.
func New(state *State, ram *aram.Memory) *DSP {
	return &DSP{State: state, ram: ram, audible: true, samples: make([]int16, 0, 2*maxSamples)}
}

// Reset is the reset line. The DSP must be settled.
func (d *DSP) Reset() {
	const noiseSeed = 0x4000
	d.regs[regFLG] = flgReset | flgMute | flgEchoReadOnly
	d.step = 0
	d.control.counter, d.control.noise = 0, noiseSeed
	d.echo = echo{history: d.echo.history, esa: d.echo.esa, edl: d.echo.edl, readOnly: true}
	d.Loaded()
}

// Loaded starts the clocks from State, with the SPC700's time at zero.
func (d *DSP) Loaded() {
	d.origin = int(d.step)
	d.controlTime, d.echoTime = d.origin, d.origin
	now := slot(d.origin)
	d.firstCounter = int(d.control.counter) + int(slot(d.origin-1))
	d.noises[now] = int16(d.control.noise * 2)
	for n := range d.voices {
		d.voiceTime[n], d.scouts[n] = d.origin, scout{}
		d.outputs[n][now], d.panned[n][now] = d.voices[n].output, d.voices[n].panned
	}
	d.guardEcho()
}

// CatchUp runs every unit up to the SPC700's time.
func (d *DSP) CatchUp(now int) {
	d.runControl(d.origin + now)
	d.runEcho(d.origin + now)
}

// Settle catches up, which makes State whole, and takes now as the new time zero.
func (d *DSP) Settle(now int) {
	d.CatchUp(now)
	d.step = uint8((d.origin + now) % steps)
	d.Loaded()
}

// BeginFrame drops the samples made so far. Unless audible, no more are made.
// The DSP must be settled.
func (d *DSP) BeginFrame(audible bool) { d.audible, d.samples = audible, d.samples[:0] }

// Samples returns the sound since BeginFrame, left and right in turn.
func (d *DSP) Samples() []int16 { return d.samples }

// ENDX is the address of the register of voices that have ended or looped.
const ENDX = regENDX

// IsStatus reports whether a register is one that the DSP itself changes.
func IsStatus(address uint8) bool {
	return address&0xE == regENVX || address%registers == regENDX
}

// Read returns a register.
func (d *DSP) Read(address uint8, now int) uint8 {
	address %= registers
	switch time := d.origin + now; {
	case address == regENDX:
		d.runControl(time)
		d.updateENDX(time)
	case IsStatus(address):
		d.runControl(time)
		d.runVoice(uint(address>>4), time)
	}
	return d.regs[address]
}

// Write sets a register, once the units that use it have seen the old value for
// as long as they should. It reports whether that may have changed anything.
func (d *DSP) Write(address, value uint8, now int) bool {
	address %= registers
	column, time := address&0xF, d.origin+now
	isStatus := IsStatus(address)
	if d.regs[address] == value && !isStatus && address != regKON {
		return false
	}
	d.runControl(time)
	switch {
	case column <= regGAIN:
		d.runVoice(uint(address>>4), time)
	case isStatus:
		return d.writeStatus(address, value, time)
	case address == regKON:
		d.control.konWritten = value
	case address == regKOFF, address == regPMON, address == regNON, address == regEON, address == regDIR:
		// Only the control unit reads these.
	default:
		d.runEcho(time)
	}
	d.regs[address] = value
	if address == regFLG || address == regESA || address == regEDL {
		d.guardEcho()
	}
	return true
}

// writeStatus writes ENVX, OUTX or ENDX. A new value for these waits two steps
// in a buffer that all voices share, and a write lands in that buffer too.
func (d *DSP) writeStatus(address, value uint8, time int) bool {
	if address == regENDX {
		d.updateENDX(time)
		for n := range d.voices {
			d.voices[n].ended = false
		}
		changed := d.regs[regENDX] != 0
		d.regs[regENDX] = 0
		return changed
	}
	d.runVoices(allVoices, time)
	for n := range d.voices {
		if address&0xF == regENVX {
			d.voices[n].envx = value
		} else {
			d.voices[n].outx = value
		}
	}
	d.regs[address] = value
	return true
}

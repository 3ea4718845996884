package dsp

// A clock for each unit. The fast path does not run the DSP step by step. It
// treats it as ten units: the control unit, eight voices and the echo. Each lags
// behind the SPC700 until something needs its results or is about to change its
// inputs, and then catches up in one go.
//
// This is exact because data flows one way, from the control unit through the
// voices to the echo, and what one unit hands to the next is kept for every
// sample. The control unit is never behind a voice, and no voice is behind the
// echo. A late unit reads RAM through the journal, as it was at the unit's time.
//
// The exported methods here take the SPC700's time: cycles since the last Settle.

// slots is a power of two above the number of samples in aram.MaxLag.
const slots = 1024

// fastPath is what the DSP keeps beside State in order to run late.
type fastPath struct {
	// Each unit has nothing left to do before its time, which modulo 32 is a step's number.
	controlTime int
	voiceTime   [voices]int
	echoTime    int
	origin      int // the step at the SPC700's time zero

	// What one unit hands to the next, by slot.
	firstCounter int          // the rate counter in slot 0
	noises       [slots]int16 // only while some voice plays noise
	outputs      [voices][slots]int16
	panned       [voices][slots]stereo

	predictors [voices]endPredictor
	scratch    scratch
	blocks     blockCache
	echoRanges [3]ramRange
}

// slot numbers the sample that a step works on. Voice 0 starts one at stepKeys.
func slot(time int) uint { return uint(time+steps-stepKeys) / steps % slots }

// Loaded starts the clocks from State, with the SPC700's time at zero.
func (d *DSP) Loaded() {
	d.origin = int(d.step)
	d.controlTime, d.echoTime = d.origin, d.origin
	now := slot(d.origin)
	d.firstCounter = int(d.control.counter) + int(slot(d.origin-1))
	d.noises[now] = noiseSample(d.control.noise)
	for n := range d.voices {
		d.voiceTime[n], d.predictors[n] = d.origin, endPredictor{}
		d.outputs[n][now], d.panned[n][now] = d.voices[n].output, d.voices[n].panned
	}
	d.watchEcho()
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

// ENDX is the address of the register of voices that have ended or looped.
const ENDX = regENDX

// IsStatus reports whether a register is one that the DSP itself changes.
func IsStatus(address uint8) bool {
	return address&columnMask&^1 == regENVX || address%registers == regENDX // OUTX follows ENVX
}

// ReadAt is Read, once the units that set the register have caught up.
func (d *DSP) ReadAt(address uint8, now int) uint8 {
	address %= registers
	switch time := d.origin + now; {
	case address == regENDX:
		d.runControl(time)
		d.updateENDX(time)
	case IsStatus(address):
		d.runControl(time)
		d.runVoice(uint(address/rowSize), time)
	}
	return d.Read(address)
}

// WriteAt is Write, once the units that use the register have seen the old value
// for as long as they should. It reports whether it may have changed anything.
func (d *DSP) WriteAt(address, value uint8, now int) bool {
	address %= registers
	time, isStatus := d.origin+now, IsStatus(address)
	if d.regs[address] == value && !isStatus && address != regKON {
		return false
	}
	d.runControl(time)
	switch {
	case address&columnMask <= regGAIN:
		d.runVoice(uint(address/rowSize), time)
		d.regs[address] = value
		return true
	case address == regENDX:
		d.updateENDX(time)
		changed := d.regs[regENDX] != 0
		d.clearENDX()
		return changed
	case isStatus:
		d.runVoices(allVoices, time)
	case address == regKON, address == regKOFF, address == regPMON, address == regNON, address == regEON, address == regDIR:
		// Only the control unit reads these.
	default:
		d.runEcho(time)
	}
	d.Write(address, value)
	if address == regFLG || address == regESA || address == regEDL {
		d.watchEcho()
	}
	return true
}

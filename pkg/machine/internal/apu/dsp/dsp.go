// Package dsp is the S-DSP, exact to each of the 32 steps of a sample.
//
// The model is Step, Read and Write, and reference mode runs nothing else. The
// files named fast_*.go reach the same state with less work.
package dsp

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// maxSamples bounds the samples kept for one frame.
const maxSamples = 8192

// DSP runs a State.
type DSP struct {
	*State
	ram     *aram.Memory
	audible bool
	samples []int16

	fastPath
}

// New returns a DSP that runs state. Call Reset or Loaded next.
func New(state *State, ram *aram.Memory) *DSP {
	return &DSP{State: state, ram: ram, audible: true, samples: make([]int16, 0, 2*maxSamples)}
}

// Reset is the reset line. The DSP must be up to date.
func (d *DSP) Reset() {
	d.regs[regFLG] = flgReset | flgMute | flgEchoReadOnly
	d.step = 0
	d.control.counter, d.control.noise = 0, noiseSeed
	d.echo = echo{history: d.echo.history, esa: d.echo.esa, edl: d.echo.edl, readOnly: true}
	d.Loaded()
}

// BeginFrame drops the samples made so far. Unless audible, no more are made.
// The DSP must be up to date.
func (d *DSP) BeginFrame(audible bool) { d.audible, d.samples = audible, d.samples[:0] }

// Samples returns the sound since BeginFrame, left and right in turn.
func (d *DSP) Samples() []int16 { return d.samples }

// Step runs the next of a sample's 32 steps. One passes in each cycle of the SPC700.
func (d *DSP) Step() {
	step := int(d.step % steps)
	d.controlStep(step)
	for _, due := range stagesAt[step] {
		d.voiceStage(due.voice, due.stage)
	}
	d.echoStep(step)
	d.step = uint8((step + 1) % steps)
}

// Read returns a register.
func (s *State) Read(address uint8) uint8 { return s.regs[address%registers] }

// Write sets a register. A new value for ENVX, OUTX or ENDX waits two steps in a
// buffer that all voices share, and a write lands in that buffer too.
func (s *State) Write(address, value uint8) {
	address %= registers
	s.regs[address] = value
	switch {
	case address == regKON:
		s.control.konWritten = value
	case address == regENDX:
		s.clearENDX()
	case address&columnMask == regENVX:
		for n := range s.voices {
			s.voices[n].envx = value
		}
	case address&columnMask == regOUTX:
		for n := range s.voices {
			s.voices[n].outx = value
		}
	}
}

// clearENDX is the effect of writing any value to ENDX.
func (s *State) clearENDX() {
	s.regs[regENDX] = 0
	for n := range s.voices {
		s.voices[n].ended = false
	}
}

func (d *DSP) readWord(address uint16) uint16 {
	return word(d.ram.Bytes[address], d.ram.Bytes[address+1])
}

func (d *DSP) emit(sample stereo) {
	if d.audible && len(d.samples) < cap(d.samples) {
		d.samples = append(d.samples, sample[left], sample[right])
	}
}

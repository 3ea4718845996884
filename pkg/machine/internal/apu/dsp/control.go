package dsp

// The control unit latches the global registers for the voices once a sample,
// and runs the counter and the noise that they share. These are its steps.
const (
	stepPMON    = 27
	stepNON     = 28 // also EON and DIR
	stepKONDone = 29
	stepKeys    = 30 // also the counter and the noise
)

func (s *State) controlStep(step int) {
	switch step {
	case stepPMON:
		s.latchPMON()
	case stepNON:
		s.latchNON()
	case stepKONDone:
		s.clearKON()
	case stepKeys:
		s.latchKeys()
		s.countSample()
	}
}

func (s *State) latchPMON() { s.control.pmon = s.regs[regPMON] & pmonVoices }

func (s *State) latchNON() {
	s.control.non, s.control.eon, s.control.dir = s.regs[regNON], s.regs[regEON], s.regs[regDIR]
}

// clearKON drops the keys that the voices have seen, so that each acts once.
func (s *State) clearKON() {
	if c := &s.control; c.latchesKeys() {
		c.konWritten &^= c.kon
	}
}

func (s *State) latchKeys() {
	if c := &s.control; c.latchesKeys() {
		c.kon, c.koff = c.konWritten, s.regs[regKOFF]
	}
}

func (s *State) countSample() {
	c := &s.control
	c.counter = (c.counter + counterPeriod - 1) % counterPeriod
	if ticks(s.regs[regFLG]&flgNoiseRate, c.counter) {
		c.noise = nextNoise(c.noise)
	}
}

// pollsKeys reports whether KON and KOFF act in a sample: every second one.
func pollsKeys(counter uint16) bool { return counter&1 == 0 }

// latchesKeys reports whether they act in the coming sample.
func (c *control) latchesKeys() bool { return !pollsKeys(c.counter) }

// modulates reports whether voice n's pitch follows the voice before it.
func (c *control) modulates(n uint) bool { return n > 0 && c.pmon>>n&1 != 0 }

// The noise is a shift register of 15 bits, fed with the XOR of its lowest two.
const (
	noiseTopBit = 14
	noiseSeed   = 1 << noiseTopBit
)

func nextNoise(noise uint16) uint16  { return noise>>1 | (noise^noise>>1)&1<<noiseTopBit }
func noiseSample(noise uint16) int16 { return int16(noise * 2) }

package dsp

// voiceOutputs is each voice's latest sample, after its volumes.
func (s *State) voiceOutputs() (panned [voices]stereo) {
	for n := range panned {
		panned[n] = s.voices[n].panned
	}
	return panned
}

// mixLeft makes the left half of the output, and both halves of the echo's next entry.
func (s *State) mixLeft(panned *[voices]stereo) {
	e := &s.echo
	e.mainLeft = s.mainOutput(panned, left)
	for side := range e.feedback {
		e.feedback[side] = add(mix(panned, s.control.eon, side), scale(e.filtered[side], s.regs[regEFB])) &^ 1
	}
}

// mixRight makes the right half, and returns the finished sample.
func (s *State) mixRight(panned *[voices]stereo) (sample stereo) {
	e := &s.echo
	if s.regs[regFLG]&flgMute == 0 {
		sample = stereo{e.mainLeft, s.mainOutput(panned, right)}
	}
	e.mainLeft, e.filtered = 0, stereo{}
	return sample
}

func (s *State) mainOutput(panned *[voices]stereo, side int) int16 {
	return add(scale(mix(panned, allVoices, side), s.regs[regMVOLL+side*rowSize]),
		scale(s.echo.filtered[side], s.regs[regEVOLL+side*rowSize]))
}

// mix adds up a set of voices, saturating after each.
func mix(panned *[voices]stereo, set uint8, side int) (sum int16) {
	for n := range panned {
		if set>>n&1 != 0 {
			sum = add(sum, panned[n][side])
		}
	}
	return sum
}

package dsp

// The steps at which the echo and the mixer work.
const (
	stepReadLeft = 22 + iota
	stepReadRight
	stepFilter
	stepFilterEnd
	stepMixLeft
	stepMixRight
	stepPrepareWrite
	stepWriteLeft
	stepWriteRight
)

// The echo's buffer is a ring in RAM, with an entry for each sample.
const (
	echoSampleSize = 2
	echoEntrySize  = 2 * echoSampleSize
	echoUnit       = 2048 // bytes for each count of EDL
)

// tapBits is the fraction of a filter tap. The history is halved, so 128 would be unity.
const tapBits = volumeBits - 1

// The filter's taps are spread over four steps. These are the first taps of the last three.
const tapAtReadRight, tapAtFilter, tapAtFilterEnd, lastTap = 1, 3, 6, firTaps - 1

func (d *DSP) echoStep(step int) {
	e := &d.echo
	switch step {
	case stepReadLeft:
		d.readLeft(d.readWord(e.nextAddress()))
	case stepReadRight:
		d.readRight(d.readWord(e.address + echoSampleSize))
	case stepFilter:
		d.addTaps(tapAtFilter, tapAtFilterEnd)
	case stepFilterEnd:
		d.addTaps(tapAtFilterEnd, lastTap)
		for side := range e.filtered { // only the last tap saturates
			e.filtered[side] = add(e.filtered[side], d.tap(lastTap, side)) &^ 1
		}
	case stepMixLeft:
		panned := d.voiceOutputs()
		d.mixLeft(&panned)
	case stepMixRight:
		panned := d.voiceOutputs()
		d.emit(d.mixRight(&panned))
	case stepPrepareWrite:
		e.readOnly = d.regs[regFLG]&flgEchoReadOnly != 0
	case stepWriteLeft:
		d.advanceRing()
		d.writeEcho(e.address, e.feedback[left])
		e.readOnly = d.regs[regFLG]&flgEchoReadOnly != 0
	case stepWriteRight:
		d.writeEcho(e.address+echoSampleSize, e.feedback[right])
		e.address, e.feedback = 0, stereo{}
	}
}

// nextAddress is the entry that the coming sample reads and then writes.
func (e *echo) nextAddress() uint16 { return uint16(e.esa)*pageSize + e.offset }

// halved is a word of the ring as the filter's history keeps it.
func halved(stored uint16) int16 { return int16(stored) >> 1 }

func (s *State) readLeft(stored uint16) {
	e := &s.echo
	copy(e.history[:], e.history[1:])
	e.address, e.filtered = e.nextAddress(), stereo{}
	e.history[lastTap] = stereo{left: halved(stored)}
	s.addTaps(0, tapAtReadRight)
}

func (s *State) readRight(stored uint16) {
	s.echo.history[lastTap][right] = halved(stored)
	s.addTaps(tapAtReadRight, tapAtFilter)
}

func (s *State) tap(tap, side int) int16 {
	return int16(int32(s.echo.history[tap][side]) * int32(int8(s.regs[tap*rowSize|regFIR])) >> tapBits)
}

func (s *State) addTaps(from, to int) {
	for tap := from; tap < to; tap++ {
		s.echo.filtered[left] += s.tap(tap, left)
		s.echo.filtered[right] += s.tap(tap, right)
	}
}

// advanceRing moves on by an entry. A new EDL counts only at the ring's start.
func (s *State) advanceRing() {
	e := &s.echo
	e.esa = s.regs[regESA]
	if e.offset == 0 {
		e.edl = s.regs[regEDL] & edlBits
	}
	if e.offset += echoEntrySize; e.offset >= uint16(e.edl)*echoUnit {
		e.offset = 0
	}
}

func (d *DSP) writeEcho(address uint16, sample int16) {
	if !d.echo.readOnly {
		d.ram.Bytes[address], d.ram.Bytes[address+1] = uint8(sample), uint8(sample>>8)
	}
}

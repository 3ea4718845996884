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

const (
	echoEntrySize = 4
	echoUnit      = 2048 // bytes for each count of EDL
)

// runEcho runs the voices and then the echo, up to until.
func (d *DSP) runEcho(until int) {
	if d.echoTime >= until {
		return
	}
	d.runVoices(allVoices, until)
	for d.echoTime < until {
		if step := d.echoTime % steps; step < stepReadLeft {
			d.echoTime = min(d.echoTime+stepReadLeft-step, until)
			continue
		}
		if d.echoTime%steps == stepReadLeft && until-d.echoTime > steps && d.runSteadyEcho(until) {
			continue
		}
		d.echoStep(d.echoTime)
		d.echoTime++
	}
}

func (d *DSP) echoStep(time int) {
	e := &d.echo
	switch time % steps {
	case stepReadLeft:
		copy(e.history[:], e.history[1:])
		e.address, e.filtered = uint16(e.esa)<<8+e.offset, stereo{}
		e.history[firTaps-1] = stereo{left: d.readEcho(e.address, time)}
		d.addTaps(0, 1)
	case stepReadRight:
		e.history[firTaps-1][right] = d.readEcho(e.address+2, time)
		d.addTaps(1, 3)
	case stepFilter:
		d.addTaps(3, 6)
	case stepFilterEnd:
		d.addTaps(6, 7)
		for side := range e.filtered { // only the last tap saturates
			e.filtered[side] = add(e.filtered[side], d.tap(firTaps-1, side)) &^ 1
		}
	case stepMixLeft:
		e.mainLeft = d.mainOutput(left, slot(time))
		for side := range e.feedback {
			e.feedback[side] = add(d.mix(d.control.eon, side, slot(time)), scale(e.filtered[side], d.regs[regEFB])) &^ 1
		}
	case stepMixRight:
		d.emit(stereo{e.mainLeft, d.mainOutput(right, slot(time))})
		e.mainLeft, e.filtered = 0, stereo{}
	case stepPrepareWrite:
		e.readOnly = d.regs[regFLG]&flgEchoReadOnly != 0
	case stepWriteLeft:
		e.esa = d.regs[regESA]
		if e.offset == 0 {
			e.edl = d.regs[regEDL] & 0xF
		}
		if e.offset += echoEntrySize; e.offset >= uint16(e.edl)*echoUnit {
			e.offset = 0
		}
		d.writeEcho(e.address, e.feedback[left])
		e.readOnly = d.regs[regFLG]&flgEchoReadOnly != 0
	case stepWriteRight:
		d.writeEcho(e.address+2, e.feedback[right])
		e.address, e.feedback = 0, stereo{}
	}
}

func (d *DSP) tap(tap, side int) int16 {
	return int16(int32(d.echo.history[tap][side]) * int32(int8(d.regs[tap<<4|regFIR])) >> 6)
}

func (d *DSP) addTaps(from, to int) {
	for tap := from; tap < to; tap++ {
		d.echo.filtered[left] += d.tap(tap, left)
		d.echo.filtered[right] += d.tap(tap, right)
	}
}

// mix adds up a set of voices, saturating after each.
func (d *DSP) mix(set uint8, side int, slot uint) (sum int16) {
	for n := range voices {
		if set>>n&1 != 0 {
			sum = add(sum, d.panned[n][slot][side])
		}
	}
	return sum
}

func (d *DSP) mainOutput(side int, slot uint) int16 {
	return add(scale(d.mix(allVoices, side, slot), d.regs[regMVOLL+side<<4]),
		scale(d.echo.filtered[side], d.regs[regEVOLL+side<<4]))
}

func (d *DSP) emit(sample stereo) {
	if d.regs[regFLG]&flgMute != 0 {
		sample = stereo{}
	}
	if d.audible && len(d.samples) < cap(d.samples) {
		d.samples = append(d.samples, sample[left], sample[right])
	}
}

func (d *DSP) readEcho(address uint16, time int) int16 {
	time -= d.origin
	return (int16(d.ram.At(address, time)) | int16(d.ram.At(address+1, time))<<8) >> 1
}

// writeEcho goes round the journal: everyone who touches a guarded byte first
// brings the echo up to date, so nobody can ask for its past.
func (d *DSP) writeEcho(address uint16, sample int16) {
	if !d.echo.readOnly {
		d.ram.Bytes[address], d.ram.Bytes[address+1] = uint8(sample), uint8(sample>>8)
	}
}

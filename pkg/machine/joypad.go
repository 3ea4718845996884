package machine

// The automatic read starts on the first multiple of 256 master clocks that is
// 130 or more into vertical blank, and lasts 33 steps of 128 (anomie's timing notes).
const (
	autoReadEarliest = 130
	autoReadGrid     = 256
	autoReadStep     = 128
	autoReadSteps    = 33
)

// The first of those steps.
const (
	stepLatch = iota
	stepUnlatch
	stepFirstBit
)

// joypadState is the console's side of the controller ports, and the automatic reader.
type joypadState struct {
	stepAt     int32     `state:"step_at,min=0"`
	results    [4]uint16 `state:"joy"`
	shifters   [2]uint16 `state:"shifter"` // inside the standard pads
	step       uint8     `state:"step"`    // the next one
	wrio       uint8     `state:"wrio"`
	reading    bool      `state:"reading"`
	strobe     bool      `state:"strobe"`
	autoStrobe bool      `state:"auto_strobe"`
}

// latchPin is the pin that gates the PPU's counter latch.
func (j *joypadState) latchPin() bool { return j.wrio&0x80 != 0 }

func (b *bus) writeWRIO(value uint8) {
	j := &b.io.joypad
	wasHigh := j.latchPin()
	j.wrio = value
	if wasHigh && !j.latchPin() {
		b.ppu.Latch(int(b.cpu.Now))
	}
	b.ppu.SetLatchPin(j.latchPin())
}

func (b *bus) planAutoRead() {
	j := &b.io.joypad
	b.cpu.InvalidateIdleLoop()
	j.step, j.stepAt = 0, autoReadEarliest+(-int32(b.io.beam.lineStart)-autoReadEarliest)&(autoReadGrid-1)
}

// readingChangesAt is when HVBJOY's bit for the automatic read can next change by itself.
func (j *joypadState) readingChangesAt() int32 {
	if j.reading && j.stepAt != never {
		return j.stepAt + (autoReadSteps-int32(j.step))*autoReadStep
	}
	return j.stepAt
}

func (b *bus) autoReadEnabled() bool { return b.io.interrupts.nmitimen&enableAutoRead != 0 }

// stepAutoRead raises the latch, and lets it fall. Then each bit takes two steps:
// one clocks the pads, and the next shifts what they gave into JOY1-JOY4.
func (b *bus) stepAutoRead() {
	j := &b.io.joypad
	j.reading = j.step < autoReadSteps && (b.autoReadEnabled() || j.step == stepUnlatch)
	if starting := j.reading && j.step == stepLatch; starting || j.latched() {
		b.driveLatch(j.strobe, starting)
	}
	switch {
	case j.step == stepUnlatch:
		j.results = [4]uint16{}
	case j.step%2 == 1:
		for port, lines := range b.autoLines {
			j.results[port] = j.results[port]<<1 | uint16(lines&data1)
			j.results[portCount+port] = j.results[portCount+port]<<1 | uint16(lines&data2/data2)
		}
	case j.step >= stepFirstBit && j.reading:
		for port := range b.autoLines {
			b.autoLines[port] = b.clockPort(port)
		}
	}
	if !j.reading {
		j.stepAt = never
		return
	}
	j.step++
	j.stepAt += autoReadStep
}

// switchAutoRead follows a write to NMITIMEN. Until the latch falls, the enable bit
// drives it (blip-autojoy-latches-joypad-test). A read outlives a gap in the bit that is
// over by its first clock pulse, and no later one (blip-autojoy-timing-test, blip-autojoy-test).
func (b *bus) switchAutoRead() {
	switch j := &b.io.joypad; {
	case !j.reading:
	case j.step == stepUnlatch:
		b.driveLatch(j.strobe, b.autoReadEnabled())
	case j.step > stepFirstBit && !b.autoReadEnabled():
		j.reading, j.stepAt = false, never
	}
}

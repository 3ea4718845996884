package machine

// The automatic read starts on the first multiple of 256 master clocks that is
// 130 or more into vertical blank, and lasts 33 steps of 128 (anomie's timing notes).
const (
	autoReadEarliest = 130
	autoReadGrid     = 256
	autoReadStep     = 128
	autoReadSteps    = 33
)

// joypadState is the console's side of the controller ports, and the automatic reader.
type joypadState struct {
	stepAt     int32     `state:"step_at,min=0"`
	results    [4]uint16 `state:"joy"`
	shifters   [2]uint16 `state:"shifter"` // inside the standard pads
	step       uint8     `state:"step"`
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
	j.step, j.stepAt = 0, autoReadEarliest+(-int32(b.io.beam.lineStart)-autoReadEarliest)&(autoReadGrid-1)
}

func (b *bus) stepAutoRead() {
	j := &b.io.joypad
	b.cpu.InvalidateIdleLoop()
	j.reading = j.step < autoReadSteps && b.io.interrupts.nmitimen&enableAutoRead != 0
	if starting := j.reading && j.step == 0; starting || j.latched() {
		b.driveLatch(j.strobe, starting)
	}
	switch {
	case !j.reading:
		j.stepAt = never
		return
	case j.step == 1:
		j.results = [4]uint16{}
	case j.step > 0 && j.step%2 == 0:
		for port := range portCount {
			lines := b.clockPort(port)
			j.results[port] = j.results[port]<<1 | uint16(lines&data1)
			j.results[portCount+port] = j.results[portCount+port]<<1 | uint16(lines&data2/data2)
		}
	}
	j.step++
	j.stepAt += autoReadStep
}

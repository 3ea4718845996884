package machine

// The automatic read starts on the first multiple of 256 master clocks that is
// 130 or more into vertical blank, and lasts 33 steps of 128 (anomie's timing notes).
const (
	autoReadEarliest = 130
	autoReadGrid     = 256
	autoReadStep     = 128
	autoReadSteps    = 33
)

// padButtons are the bits of an input that a pad reports; the last four identify it as a pad.
const padButtons = 0xfff0

// joypadState is two standard pads, their port, and the automatic reader.
type joypadState struct {
	stepAt     int32     `state:"step_at,min=0"`
	results    [4]uint16 `state:"joy"`
	shifters   [2]uint16 `state:"shifter"` // inside the pads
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

// strobePads drives the latch line, which either the program or the automatic reader can hold high.
func (b *bus) strobePads(program, automatic bool) {
	j := &b.io.joypad
	if j.strobe || j.autoStrobe || program || automatic {
		j.shifters = b.pads
	}
	j.strobe, j.autoStrobe = program, automatic
}

// clockPad shifts one bit out of a pad. After the sixteenth, a pad gives ones.
func (b *bus) clockPad(port int) uint8 {
	j := &b.io.joypad
	if j.strobe || j.autoStrobe {
		return uint8(b.pads[port] >> 15)
	}
	bit := j.shifters[port] >> 15
	j.shifters[port] = j.shifters[port]<<1 | 1
	return uint8(bit)
}

func (b *bus) planAutoRead() {
	j := &b.io.joypad
	j.step, j.stepAt = 0, autoReadEarliest+(-int32(b.io.beam.lineStart)-autoReadEarliest)&(autoReadGrid-1)
}

func (b *bus) stepAutoRead() {
	j := &b.io.joypad
	b.cpu.InvalidateIdleLoop()
	j.reading = j.step < autoReadSteps && b.io.interrupts.nmitimen&enableAutoRead != 0
	b.strobePads(j.strobe, j.reading && j.step == 0)
	switch {
	case !j.reading:
		j.stepAt = never
		return
	case j.step == 1:
		j.results = [4]uint16{}
	case j.step > 0 && j.step%2 == 0:
		for port := range b.pads {
			j.results[port] = j.results[port]<<1 | uint16(b.clockPad(port))
		}
	}
	j.step++
	j.stepAt += autoReadStep
}

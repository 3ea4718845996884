package apu

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/clock"
)

var ntsc = clock.Domain{MasterHz: clock.NTSC.MasterHz(), Hz: clock.SoundHz}

// frameClocks is the length of an NTSC frame.
const frameClocks = 262 * clock.LineClocks

// Where the generated programs keep things.
const (
	codeStart   = 0x0400
	directory   = 0x2000
	sampleStart = 0x2100
	sampleSize  = 0x0200
	sampleCount = 8
	echoStart   = 0x8000
)

// The DSP's registers, as a program names them.
const (
	volL, volR, pitchL, pitchH, srcn, adsr1, adsr2, gain, envx, outx = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	mvolL, mvolR, evolL, evolR, kon, koff, flg, endx                 = 0x0C, 0x1C, 0x2C, 0x3C, 0x4C, 0x5C, 0x6C, 0x7C
	efb, pmon, non, eon, dir, esa, edl, fir                          = 0x0D, 0x2D, 0x3D, 0x4D, 0x5D, 0x6D, 0x7D, 0x0F
)

// code is an SPC700 program being written.
type code []uint8

func (c *code) emit(bytes ...uint8)         { *c = append(*c, bytes...) }
func (c *code) poke(address, value uint8)   { c.emit(0x8F, value, address) }
func (c *code) setDSP(register, v uint8)    { c.poke(regDSPADDR, register); c.poke(regDSPDATA, v) }
func (c *code) delay(turns uint8)           { c.emit(0x8D, turns, 0xFE, 0xFE) }
func (c *code) awaitTimer(n uint8)          { c.emit(0xE4, regT0OUT+n, 0xF0, 0xFC) }
func (c *code) jump(offset int)             { c.absolute(0x5F, uint16(codeStart+offset)) }
func (c *code) absolute(op uint8, a uint16) { c.emit(op, uint8(a), uint8(a>>8)) }

// foldA adds A into a byte of RAM and a port, so that any wrong read shows.
func (c *code) foldA() { c.emit(0x84, 0x20, 0x3C, 0xC4, 0x20, 0xC4, regCPUIO0) }

// start returns a sound unit about to run code in the given RAM.
func start(ram []uint8, program code, reference bool) *APU {
	a := New(ntsc, reference)
	copy(a.RAM(), ram)
	copy(a.RAM()[codeStart:], program)
	a.State.cpu.PC = codeStart
	a.Loaded()
	return a
}

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice          { return dice{rand.New(rand.NewPCG(seed, 0))} }
func (d dice) byte() uint8              { return uint8(d.Uint32()) }
func (d dice) oneIn(n int) bool         { return d.IntN(n) == 0 }
func (d dice) pick(from ...uint8) uint8 { return from[d.IntN(len(from))] }

// ram is random bytes with a directory of well-formed samples.
func (d dice) ram() []uint8 {
	ram := make([]uint8, 1<<16)
	for i := range ram {
		ram[i] = d.byte()
	}
	for n := range sampleCount {
		at, blocks := sampleStart+n*sampleSize, 1+d.IntN(sampleSize/9)
		loop := at + 9*d.IntN(blocks)
		copy(ram[directory+4*n:], []uint8{uint8(at), uint8(at >> 8), uint8(loop), uint8(loop >> 8)})
		for block := range blocks {
			ram[at+9*block] &^= 1
		}
		ram[at+9*(blocks-1)] |= d.pick(1, 3, 3)
	}
	return ram
}

// music starts eight voices with echo, and the timers.
func (d dice) music(c *code) {
	c.poke(regT0DIV, 16)
	c.poke(regT0DIV+1, d.pick(1, 3, 40))
	c.poke(regT0DIV+2, d.byte())
	c.poke(regCONTROL, controlTimers)
	for n := range uint8(8) {
		for register, value := range []uint8{d.byte(), d.byte(), d.byte(), d.pick(4, 8, 12, 16, 24), n, d.byte() | 0x8C, d.byte() & 0xEF} {
			c.setDSP(n<<4|uint8(register), value)
		}
		c.setDSP(n<<4|fir, d.byte())
	}
	for _, register := range []uint8{mvolL, mvolR, evolL, evolR, efb, eon} {
		c.setDSP(register, d.byte())
	}
	c.setDSP(dir, directory>>8)
	c.setDSP(esa, echoStart>>8)
	c.setDSP(edl, d.pick(0, 1, 2))
	c.delay(20)
	c.setDSP(flg, 0)
	c.setDSP(kon, 0xFF)
}

// contested is an address that the DSP is likely to be using.
func (d dice) contested() uint16 {
	switch d.IntN(5) {
	case 0:
		return uint16(directory + d.IntN(4*sampleCount))
	case 1:
		return uint16(echoStart + d.IntN(4))
	case 2:
		return uint16(echoStart + d.IntN(0x800))
	case 3:
		return uint16(d.IntN(4))
	}
	return uint16(sampleStart + d.IntN(sampleCount)*sampleSize + d.IntN(64))
}

// driver is music that is then meddled with in every way that a program can.
func (d dice) driver() code {
	var c code
	d.music(&c)
	loop, calm := len(c), d.IntN(4)
	for range 1 + d.IntN(100) {
		d.meddle(&c)
		if d.IntN(4) < calm {
			c.delay(d.byte())
		}
	}
	c.jump(loop)
	return c
}

func (d dice) meddle(c *code) {
	voice := d.byte() & 0x70
	switch d.IntN(18) {
	case 0, 1, 2:
		c.setDSP(voice|d.pick(volL, volR, pitchL, pitchH, adsr1, adsr2, gain, fir), d.pick(0, d.byte(), d.byte()))
	case 3:
		c.setDSP(voice|srcn, d.pick(0, 1, 2, 3, d.byte()))
		c.setDSP(voice|gain, d.byte())
		c.setDSP(voice|adsr1, d.byte())
	case 4, 5:
		c.setDSP(d.pick(kon, kon, koff), d.pick(0, 1<<(voice>>4), d.byte()))
	case 6:
		c.setDSP(d.pick(pmon, non, eon, efb, evolL, evolR, mvolL, koff), d.pick(0, 0, d.byte()))
	case 7:
		c.setDSP(flg, d.pick(0, 0x20, d.byte()&0x3F, d.byte()&0x3F, d.byte()))
	case 8:
		if d.oneIn(2) {
			c.setDSP(edl, d.pick(0, 0, 1, 2))
		} else {
			c.setDSP(esa, d.pick(echoStart>>8, echoStart>>8, sampleStart>>8, directory>>8, 0xFF, 0))
		}
	case 9:
		c.setDSP(d.pick(voice|envx, voice|outx, endx, dir), d.pick(directory>>8, d.byte()))
	case 10:
		c.poke(regDSPADDR, d.pick(voice|envx, voice|outx, endx))
		c.emit(0xE4, regDSPDATA)
		c.foldA()
	case 11:
		c.absolute(d.pick(0xC5, 0xAC), d.contested()) // MOV !a,A or INC !a
	case 12:
		c.absolute(0xE5, d.contested())
		c.foldA()
	case 13:
		c.awaitTimer(d.pick(0, 1, 2))
		c.foldA()
	case 14: // wait for a port to change, or for a timer
		c.emit(0xF8, regCPUIO0, 0xE4, regT0OUT+d.pick(0, 1, 2), 0xD0, 0x04, 0x3E, regCPUIO0, 0xF0, 0xF8)
		c.foldA()
	case 15:
		c.poke(regT0DIV+d.pick(0, 1, 2), d.pick(1, 2, 5, 17))
	case 16: // collect and clear ENDX for a while
		c.poke(regDSPADDR, endx)
		c.emit(0xCD, d.byte()%16+1)
		loop := len(*c)
		c.emit(0xE4, regDSPDATA, 0xC4, d.pick(regDSPDATA, regDSPDATA, 0x21))
		c.foldA()
		c.delay(d.byte())
		c.emit(0x1D, 0xD0, uint8(loop-len(*c)-3))
	case 17: // until a timer ticks, make writes that cancel out, and watch ENDX
		loop, contested := len(*c), d.contested()
		c.absolute(0xAC, contested)
		c.poke(regDSPADDR, voice|volL)
		c.delay(d.pick(1, 9))
		c.absolute(0x8C, contested)
		c.poke(regDSPADDR, endx)
		c.emit(0xE4, regDSPDATA, 0xC4, d.pick(regDSPDATA, regDSPDATA, 0x21), 0x60, 0x84, 0x22, 0xC4, d.pick(0x22, 0x23))
		c.emit(0xE4, regT0OUT+d.pick(0, 1))
		c.emit(0xF0, uint8(loop-len(*c)-2))
	}
}

// chaos is random instructions that favour the registers and seldom halt.
func (d dice) chaos() code {
	var c code
	d.music(&c)
	for range 2000 {
		opcode := d.byte()
		leaves := opcode&0xF == 1 || opcode&0xF == 0xF && (opcode < 0x80 || opcode > 0xE0)
		if leaves && !d.oneIn(30) {
			continue
		}
		register := func() uint8 { return d.pick(d.byte(), 0xEF+d.byte()%17, 0xF2+d.byte()%14) }
		c.emit(opcode, register(), d.pick(0, 0, register()))
	}
	c.jump(0)
	return c
}

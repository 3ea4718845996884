package machine

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// firmware is a uPD7725's or a uPD96050's program, under construction.
type firmware []uint32

// The fields of its instructions that the tests name.
const (
	fromTRB, fromA, fromB, fromTR, fromDP, fromRP, fromDR, fromDRNF, fromSR, fromK, fromL = 0, 1, 2, 3, 4, 5, 8, 9, 10, 13, 14
	toA, toB, toTR, toDP, toRP, toDR, toSR, toSOM, toK, toL, toTRB, toMEM                 = 1, 2, 3, 4, 5, 6, 7, 9, 10, 13, 14, 15

	dspRT, dspPBus, dspOnB, dspDPINC = 1 << 22, 1 << 20, 1 << 15, 1 << 13
	dspADD, dspADC, dspDEC           = 5 << 16, 7 << 16, 8 << 16
	dspDPHShift                      = 9

	dspJMPSO, dspJNCA, dspJNZA, dspJRQM, dspJMP, dspCALL = 0, 0x80, 0x88, 0xBE, 0x100, 0x140

	dspRQM = 0x80 // in the byte of SR that the console reads
)

func (f *firmware) op(words ...uint32)        { *f = append(*f, words...) }
func (f *firmware) move(to, from uint32)      { f.op(from<<4 | to) }
func (f *firmware) load(to uint32, value int) { f.op(3<<22 | uint32(uint16(value))<<6 | to) }
func (f *firmware) waitForConsole()           { f.jump(dspJRQM, len(*f)) }
func (f *firmware) send(from uint32)          { f.move(toDR, from); f.waitForConsole() }
func (f *firmware) receive(to uint32)         { f.move(0, fromDR); f.waitForConsole(); f.move(to, fromDRNF) }

func (f *firmware) jump(brch uint32, target int) {
	if brch >= dspJMP {
		brch |= uint32(target >> 13)
	}
	f.op(2<<22 | brch<<13 | uint32(target&0x7ff<<2|target>>11&3))
}

// dspBoard is a cartridge with one of the processors.
type dspBoard struct {
	header                            probe.Header
	dr, sr                            uint32
	programWords, dataWords, ramWords int
	// ports are the addresses at which fullsnes and bsnes agree that the chip answers.
	firstBank, banks, first, size int
}

var (
	upd7725  = dspBoard{probe.Header{Title: "DSP", MapMode: 0x20, Chipset: 3, ROMSize: 1 << 20}, 0x308000, 0x30c000, 2048, 1024, 256, 0x30, 16, 0x8000, 0x8000}
	upd96050 = dspBoard{probe.Header{Title: "ST010", MapMode: 0x30, Chipset: 0xf6, Subtype: 1, ROMSize: 1 << 20}, 0x600000, 0x600001, 16384, 2048, 2048, 0x60, 16, 0, 0x4000}
)

func (b dspBoard) file(r *rand.Rand, f firmware) []byte {
	file := make([]byte, 0, 3*b.programWords+1)
	for _, word := range append(f, make(firmware, b.programWords-len(f))...) {
		file = binary.LittleEndian.AppendUint32(file, word)[:len(file)+3]
	}
	for range b.dataWords {
		file = binary.LittleEndian.AppendUint16(file, uint16(edgyNumber(r, 16)))
	}
	return file
}

// edgyNumber is often at or beside 0 or the sign bit, where flags change.
func edgyNumber(r *rand.Rand, bits int) uint32 {
	n := r.Uint32()
	if r.IntN(3) == 0 {
		n = n&(1<<(bits-1)) + uint32(r.IntN(5)) - 2
	}
	return n & (1<<bits - 1)
}

func (b dspBoard) sendWord(c *probe.Cartridge, word uint32) {
	c.Write(b.dr, byte(word))
	c.Write(b.dr, byte(word>>8))
}

// programCases fills a firmware with random programs. Each is given random registers,
// and reports all of them, the flags and a sum of the RAM.
func (b dspBoard) programCases(r *rand.Rand) *probe.Cartridge {
	const runs, longestProgram, mostPrograms = 2, 64, 400
	registers := [][2]uint32{{toA, fromA}, {toB, fromB}, {toTR, fromTR}, {toTRB, fromTRB}, {toDP, fromDP}, {toRP, fromRP}, {toK, fromK}, {toL, fromL}}
	f := firmware{0}
	setUp := len(f)
	for _, register := range registers {
		f.receive(register[0])
	}
	f.op(dspRT)
	report := len(f)
	f.move(toDR, fromSR)
	f.load(toSR, 0)
	f.waitForConsole()
	for _, register := range registers {
		f.send(register[1])
	}
	const flagWords = 3
	for word := range uint32(flagWords) {
		f.load(toDP, 0)
		for flag := range uint32(4) {
			f.jump(dspJNCA+4*(4*word+flag), len(f)+2)
			f.op(1 << flag << dspDPHShift)
		}
		f.send(fromDP)
	}
	b.sumRAM(&f)
	f.send(fromA)
	f.op(dspRT)

	c := probe.New(b.header)
	results := c.Routine(func() {
		c.Delay(600) // a program may raise RQM before it is done
		c.ReadPort(b.dr, 2*(1+len(registers)+flagWords))
		c.Wait(b.sr, dspRQM, dspRQM)
		c.ReadPort(b.dr, 2)
	})
	start := firmware{}
	start.jump(dspJMP, len(f))
	f[0] = start[0]
	for n := 0; n < mostPrograms && len(f)+longestProgram < b.programWords; n++ {
		if upperHalf := 1 << 13; len(f) < upperHalf && len(f)+longestProgram > upperHalf { // no conditional jump crosses it
			f = append(f, make(firmware, upperHalf-len(f))...)
		}
		first := len(f) + runs + 1
		for range runs {
			f.jump(dspCALL, first)
		}
		length := 4 + r.IntN(20)
		f.jump(dspJMP, first+length+2)
		f.jump(dspCALL, setUp)
		b.randomProgram(r, &f, length)
		f.jump(dspJMP, report)
		for run := range runs {
			c.Case("program %06x, run %d", f[first+1:first+1+length], run)
			for range registers {
				b.sendWord(c, edgyNumber(r, 16))
			}
			results()
		}
	}
	f.jump(dspJMP, len(f))
	c.Appended = b.file(r, f)
	return c
}

func (b dspBoard) sumRAM(f *firmware) {
	const jncb = dspJNCA + 4
	f.load(toB, b.ramWords-1)
	f.op(dspDEC|dspOnB|fromB<<4|toDP, dspADD)
	f.jump(jncb, len(*f)-2)
}

// randomProgram adds length instructions. It only jumps forward, so it ends, and it nests one call at most.
func (b dspBoard) randomProgram(r *rand.Rand, f *firmware, length int) {
	const dpl, pAndSource = 3 << 13, 3<<20 | 15<<4
	end := len(*f) + length
	// operation is any OP but for two that bsnes does otherwise than fullsnes. It loses the carry of SBB and
	// ADC with $FFFF, and the top of the uPD96050's DP when the low four bits step.
	operation := func(function uint32) uint32 {
		op := r.Uint32()>>10&^(15<<16) | function<<16
		if function == 6 || function == 7 {
			op -= 2 << 16
		}
		if b.ramWords > upd7725.ramWords {
			op &^= dpl
		}
		return op
	}
	landing := 0 // no jump may land inside a pair
	for len(*f) < end {
		switch n, room, paired := r.IntN(24), end-len(*f), landing <= len(*f); {
		case n == 0 && room >= 3 && paired:
			f.jump(dspCALL, len(*f)+2)
			f.jump(dspJMP, len(*f)+2)
			f.op(dspRT | operation(r.Uint32N(16)))
		case n < 3 && room >= 2 && paired:
			f.load(toTR, int(min(edgyNumber(r, 16), 0xfffe)))
			f.op(operation(0)&^pAndSource | (6+r.Uint32N(2))<<16 | dspPBus | fromTR<<4)
		case n < 5 && room >= 2 && paired:
			f.load(toDP, r.IntN(256))
			f.op(operation(r.Uint32N(16)) | r.Uint32()&dpl)
		case n < 8:
			target := len(*f) + 1 + r.IntN(min(room, 3))
			f.jump(pick(r, 0x80+2*r.Uint32N(0x20), 0x80+r.Uint32N(0x40)), target)
			landing = max(landing, target)
		case n < 10:
			f.load(r.Uint32N(16), int(edgyNumber(r, 16)))
		case n < 15: // sums in a row, for OV1 and S1
			f.op(operation(4 + r.Uint32N(6)))
		default:
			f.op(operation(r.Uint32N(16)))
		}
	}
}

func everyDSPBoard() []dspBoard {
	with := func(mode, chipset byte, romSize, ramSize, firstBank, banks, first, size int) dspBoard {
		b := upd7725
		b.header = probe.Header{Title: "DSP", MapMode: mode, Chipset: chipset, ROMSize: romSize, RAMSize: ramSize}
		b.firstBank, b.banks, b.first, b.size = firstBank, banks, first, size
		b.dr = uint32(firstBank<<16 | first)
		b.sr = b.dr + uint32(size/2)
		return b
	}
	st011 := upd96050
	st011.header.Title, st011.header.ROMSize = "2DAN MORITA SHOUGI", 512<<10
	return []dspBoard{
		upd96050, st011, upd7725,
		with(0x20, 5, 1<<20, 32<<10, 0x20, 32, 0x8000, 0x8000),
		with(0x30, 5, 1<<20, 8<<10, 0x20, 32, 0x8000, 0x8000),
		with(0x20, 5, 2<<20, 8<<10, 0x60, 16, 0x0000, 0x8000),
		with(0x21, 3, 1<<20, 0, 0x00, 32, 0x6000, 0x2000),
		with(0x31, 5, 512<<10, 2<<10, 0x00, 32, 0x6000, 0x2000),
	}
}

// dspBoardCases reads and writes all over a board's ports, with a firmware that
// takes each word for its next SR, and answers with a running sum.
func dspBoardCases(r *rand.Rand) *probe.Cartridge {
	b := pick(r, everyDSPBoard()...)
	var f firmware
	f.move(toDR, fromA)
	f.waitForConsole()
	f.op(dspADD | dspPBus | fromDRNF<<4 | toSR)
	f.op(dspADC|dspDPINC|toMEM|fromA<<4, dspPBus|dspADD|fromA<<4)
	f.jump(dspJMP, 0)
	c := probe.New(b.header)
	for i := range 100 {
		c.Case("%+v: traffic %d", b.header, i)
		for range 12 {
			address := uint32(r.IntN(2)<<23 | (b.firstBank+r.IntN(b.banks))<<16 | b.first + r.IntN(b.size))
			if r.IntN(2) == 0 {
				c.Write(address, randomByte(r))
			} else {
				c.Read(address, 1)
			}
		}
		if b.header.RAMSize > 0 {
			battery := map[bool]uint32{false: 0x700000, true: 0x306000}[b.header.MapMode&1 != 0] + uint32(i)
			c.Write(battery, randomByte(r))
			c.Read(battery, 1)
		}
		if b.ramWords > upd7725.ramWords {
			c.Read(0x680000, 32)
		}
	}
	c.Appended = b.file(r, f)
	return c
}

// dspClockCases times a loop of a given length, which the uPD96050 enters through SO.
func dspClockCases(r *rand.Rand) *probe.Cartridge {
	b := pick(r, everyDSPBoard()[:3]...)
	var f firmware
	f.receive(toA)
	loop := 0x100
	if b.programWords > upd7725.programWords {
		loop = 0x2100
		f.load(toSOM, loop)
		f.jump(dspJMPSO, 0)
	}
	f.jump(dspJMP, loop)
	f = append(f, make(firmware, loop-len(f))...)
	f.op(dspDEC)
	f.jump(dspJNZA, loop)
	f.jump(dspJMP, 0)
	c := probe.New(b.header)
	for range 20 {
		turns := 1 + r.IntN(20_000)
		c.Case("%s: %d turns", b.header.Title, turns)
		b.sendWord(c, uint32(turns))
		c.Time(b.sr, dspRQM, dspRQM)
	}
	c.Appended = b.file(r, f)
	return c
}

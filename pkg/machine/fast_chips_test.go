package machine

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// These tests aim random programs at the fast paths between the CPU and a
// coprocessor. Each program folds what it sees, and when, into a running sum.

const (
	opADC, opASL, opCLC, opDEX, opBNE, opJSR, opRTS = 0x6d, 0x0a, 0x18, 0xca, 0xd0, 0x20, 0x60
	opPHA, opPLA, opPHP, opREP, opSEP, opXCE        = 0x48, 0x68, 0x08, 0xc2, 0xe2, 0xfb
	opLDAConstant, opLDXConstant, opTCD, opTCS      = 0xa9, 0xa2, 0x5b, 0x1b
	opORA                                           = 0x0d

	chipEntry, sharedHandler = 0xe000, 0xf7e0 // the handler runs into the vectors' page
	sum, resume, ticks       = 0x0100, 0x0102, 0x0104
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (p program) native() program { return p.op(opCLC, opXCE, opREP, 0x30) }

func (p program) store(address, value uint16) program {
	return p.at(opLDAConstant, value).at(opSTA, address)
}

func (p program) fold() program { return p.at(opADC, sum).op(opASL).at(opADC, sum).at(opSTA, sum) }

func (p program) delay(turns int) program {
	return p.at(opLDXConstant, uint16(1+turns)).op(opDEX).back(opBNE, 1)
}

func startSA1(consoleIRQs byte) program {
	return program{}.poke(0x2229, 0xff).poke(0x2226, 0x80).poke(0x2201, consoleIRQs).poke(0x2203, 0, chipEntry>>8).poke(0x2200, 0)
}

func twoProcessorCartridge(board cart.Board, console, chip, handler program) *Cartridge {
	rom := make([]byte, 32<<10)
	copy(rom, console)
	copy(rom[chipEntry-0x8000:], chip)
	copy(rom[sharedHandler-0x8000:], handler)
	binary.LittleEndian.PutUint16(rom[0x7fee:], sharedHandler)
	binary.LittleEndian.PutUint16(rom[0x7ffc:], 0x8000)
	return newCartridge(&cart.Image{Board: board, ROM: rom, DumpSize: len(rom), RAMSize: 32 << 10})
}

func eachSeed(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	seeds := uint64(6)
	if fixtures.Long() {
		seeds = 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			test(t, rand.New(rand.NewPCG(seed, 0)))
		})
	}
}

func polledValue(r *rand.Rand) uint16 {
	return pick[uint16](r, 0, 0, 1, 0x20, 0x20, 0x40, 0x80, 0x0100, 0x4000, 0x8020, 0xffff)
}

// randomPoll is a loop that waits for address. Some have an effect that no turn may be skipped past.
func randomPoll(r *rand.Rand, address uint16) program {
	narrow, low := pick[byte](r, 0, 0x10, 0x20, 0x30), pick[uint16](r, 0, 0, 1)
	constant := func(p program, opcode byte) program {
		if narrow&0x20 != 0 {
			return p.op(opcode, byte(polledValue(r)))
		}
		return p.at(opcode, polledValue(r))
	}
	load := pick[byte](r, opcodeLDA, opcodeLDA, opcodeLDA, opcodeLDX, opcodeLDY, opcodeBIT, opcodeCMP, opORA)
	loop := pick(r, program{}.at(load, address), program{load - directForm, byte(address + low)})
	if load&1 != 0 && r.IntN(3) == 0 {
		loop = program{}.at(load+longForm, address).op(0x80)
	}
	if load == opcodeLDA || r.IntN(8) == 0 {
		loop = pick(r, loop, constant(loop, opcodeANDConstant))
		loop = pick(r, loop, constant(loop, opcodeBITConstant), constant(loop, opcodeCMPConstant))
	}
	if r.IntN(3) == 0 {
		const opTAX, opROL, opXBA, opSTADirect = 0xaa, 0x2a, 0xeb, 0x85
		loop = loop.op(pick(r, program{opINX}, program{opTAX}, program{opROL}, program{opXBA}, program{opNOP}, program{opTCD},
			program{opSEI, opCLI}, program{opSTADirect, 4}, program{}.at(opORA, ticks), program{opBEQ, 1, opNOP})...)
	}
	branch := pick[byte](r, onZero, onZero, onNegative, onCarry, onOverflow) | branchPattern | pick[byte](r, 0, branchIfSet)
	return program{}.at(opLDAConstant, address&0xff00-low).op(opTCD).at(opLDAConstant, polledValue(r)).
		op(opSEP, narrow).op(loop.back(branch, len(loop))...).op(opPHP, opPHP, opREP, 0x30).fold().op(opPLA).fold()
}

// pollingConsole runs random polls. Its interrupt handler abandons one now and then, as many never end.
func pollingConsole(r *rand.Rand, start program, prepare func() program, addresses ...uint16) (console, handler program) {
	const opLDAStack, opJMPIndirect, opINCAbsolute = 0xa3, 0x6c, 0xee
	console = start.poke(0x4207, randomByte(r), 0).poke(regNMITIMEN, enableHIRQ).native()
	first := 0x8000 + uint16(len(console))
	for len(console) < 0x3000 {
		next := prepare().op(opCLI).op(randomPoll(r, pick(r, addresses...))...)
		const storeSize = 6
		console = console.store(resume, 0x8000+uint16(len(console)+storeSize+len(next))).op(next...)
	}
	abandon := program{}.at(opLDAConstant, 0x01ff).op(opTCS).at(opJMPIndirect, resume)
	handler = program{opREP, 0x30, opPHA}.fold().op(opLDAStack, 3).fold().at(opLDA, regRDNMI).
		at(opLDA, 0x3030).store(0x2201, 0xff80).at(opINCAbsolute, ticks).at(opLDA, ticks).at(opcodeANDConstant, 3)
	return console.at(opJMPAbsolute, first), handler.op(opBNE, byte(len(abandon))).op(abandon...).op(opPLA, opRTI)
}

func TestRandomPollsOfTheSA1(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		console, handler := pollingConsole(r, startSA1(0x80), func() program { return nil }, 0x3000, 0x3001, 0x6000, 0x2300)
		chip := program{}.poke(0x222a, 0xff).native()
		for len(chip) < 0x1000 {
			chip = chip.delay(r.IntN(1<<r.IntN(7))).store(pick[uint16](r, 0, 0, 1, 0x6000, 0x6000, 0x2209), polledValue(r)&^0x40)
		}
		newModes(t, twoProcessorCartridge(sa1Board, console, chip.at(opJMPAbsolute, chipEntry+7), handler), Options{}).run(t, 3, 0, 0)
	})
}

// busySA1 keeps at its arithmetic and both RAMs, and now and then does what rarely gives.
func busySA1(r *rand.Rand, cells []uint16, rarely func() program) program {
	const opLDALong, opSTALong, opINCAbsolute = 0xaf, 0x8f, 0xee
	chip := program{}.poke(0x222a, 0xff).native().at(opLDAConstant, 0x07ff).op(opTCS)
	first := chipEntry + uint16(len(chip))
	for len(chip) < 0x1400 {
		pixel := uint16(r.IntN(12))
		chip = chip.op(pick(r,
			program{}.delay(r.IntN(1<<r.IntN(10))),
			program{}.at(opLDA, pick(r, cells...)).fold(),
			program{}.at(opINCAbsolute, pick(r, cells...)+0x10),
			program{}.at(opSTA, 0x2250+uint16(r.IntN(5))).at(opSTA, 0x2253).at(opLDA, 0x2306+uint16(r.IntN(6))).fold(),
			program{}.at(opLDALong, pixel).op(0x60, opASL).at(opSTALong, pixel+uint16(r.IntN(2))*0x100).op(0x60),
			rarely())...)
	}
	return chip.at(opJMPAbsolute, first)
}

func sa1Disturbance(r *rand.Rand) program {
	copyROM := program{}.poke(0x2230, pick[byte](r, 0x80, 0x84)).poke(0x2232, randomByte(r), 0x80, 0).poke(0x2238, randomByte(r), 0).poke(0x2235, 0, 0, 0x40)
	convert := program{}.poke(0x2230, 0xb0, 0x02).poke(0x2235, 0, 0x36).delay(0).poke(0x2231, 0x80)
	action := pick(r, nil, program{}.poke(0x2209, randomByte(r)&0x8f), program{}.poke(0x2227, randomByte(r)), copyROM, convert)
	return program{opSEP, 0x20}.op(action...).op(opREP, 0x20)
}

func TestLongPollsOfABusySA1(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		cells := []uint16{0x3000, 0x3001, 0x6000, 0x2300}
		console := startSA1(pick[byte](r, 0, 0x80)).poke(0x4209, randomByte(r), 0).poke(regNMITIMEN, enableVIRQ).native().op(opCLI)
		first := 0x8000 + uint16(len(console))
		for len(console) < 0x1000 {
			// It waits for any change, so no store may be missed.
			cell, narrow := pick(r, cells...), pick[byte](r, 0, 0x20)
			console = console.op(opSEP, narrow).at(opLDA, cell).at(opcodeCMP, cell).back(opBEQ, 3).op(opREP, 0x20).at(opLDA, cell).fold()
		}
		chip := busySA1(r, cells[:3], func() program {
			cell := pick[uint16](r, 0, 1, 2, 0x3000, 0x6000, 0x6001)
			return pick(r, sa1Disturbance(r), program{}.at(opSTA, cell), program{}.at(opLDA, cell).store(cell, 1).delay(r.IntN(3)).store(cell, 0))
		})
		handler := program{opREP, 0x30, opPHA}.fold().at(opLDA, regRDNMI).store(0x2202, 0x80).op(opPLA, opRTI)
		newModes(t, twoProcessorCartridge(sa1Board, console.at(opJMPAbsolute, first), chip, handler), Options{}).run(t, 5, 0, 0)
	})
}

func TestRandomUseOfABusySA1sRAM(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		cells := []uint16{0x3000, 0x3001, 0x3010, 0x30ff, 0x6000, 0x6001, 0x6010, 0x60ff}
		console := startSA1(pick[byte](r, 0, 0x80)).native()
		first := 0x8000 + uint16(len(console))
		for len(console) < 0x3000 {
			narrow, cell := pick[byte](r, 0, 0x20), pick(r, cells...)
			switch n := r.IntN(60); {
			case n < 1:
				console = console.op(opSEP, 0x20).poke(pick[uint16](r, 0x2226, 0x2229), pick[byte](r, 0xff, 0xff, 0x7e)).op(opREP, 0x20)
			case n < 3:
				console = console.op(pick[byte](r, opCLI, opSEI))
			default:
				console = console.op(opSEP, narrow).at(pick[byte](r, opLDA, opSTA), cell).op(opREP, 0x20).fold()
			}
		}
		chip := busySA1(r, cells, func() program { return pick(r, sa1Disturbance(r), program{}.at(opSTA, pick(r, cells...))) })
		handler := program{opREP, 0x30, opPHA}.fold().store(0x2202, 0x80).op(opPLA, opRTI)
		newModes(t, twoProcessorCartridge(sa1Board, console.at(opJMPAbsolute, first), chip, handler), Options{}).run(t, 4, 0, 0)
	})
}

func TestRandomPollsOfTheSuperFX(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		const with15, to13, addR1, alt1, incR1, loop, nop, stop = 0x2f, 0x1d, 0x51, 0x3d, 0xd1, 0x3c, 0x01, 0x00
		start := program{}.poke(0x3100, with15, to13, alt1, addR1, incR1, loop, nop, stop, nop).poke(0x310f, nop).
			poke(0x3037, pick[byte](r, 0, 0x80)).poke(0x3039, randomByte(r))
		console, handler := pollingConsole(r, start, func() program {
			return program{}.store(0x3018, uint16(1+r.IntN(200))).store(0x301e, 0)
		}, 0x3030, 0x3030, 0x3030, 0x3031)
		newModes(t, twoProcessorCartridge(gsuBoard, console, nil, handler), Options{}).run(t, 3, 0, 0)
	})
}

func TestRandomUseOfAnIdleSA1sRAM(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		const opSTZ, cfr, hcr = 0x9c, 0x2301, 0x2302
		cells := []uint16{0x3000, 0x3002, 0x3004, 0x37fe, 0x6000, 0x6002, 0x6802, 0x7000}
		// The chip waits in one loop after another, each of which watches a few of the cells.
		chip := program{}.poke(0x222a, 0xff).poke(0x2225, pick[byte](r, 0, 0, 0x80)).native().at(opLDAConstant, 0x07ff).op(opTCS)
		first := chipEntry + uint16(len(chip))
		for range 40 {
			watched := []uint16{pick(r, cells...), pick(r, cells...)}
			wait := pick(r, program{}, program{}.at(opJSR, sharedHandler), program{}.at(opLDA, cfr), program{}.store(pick(r, cells...), 0)).
				at(opLDA, watched[0]).at(opORA, watched[1])
			chip = chip.op(wait.back(opBEQ, len(wait))...).fold().at(opLDA, hcr).fold().at(opSTZ, watched[0]).at(opSTZ, watched[1])
		}
		console := startSA1(0).native()
		for len(console) < 0x3000 {
			switch n := r.IntN(40); {
			case n < 1:
				console = console.op(opSEP, 0x20).poke(pick[uint16](r, 0x2200, 0x2224), byte(r.IntN(2))).op(opREP, 0x20)
			case n < 2:
				console = console.op(opSEP, 0x20).poke(0x2229, pick[byte](r, 0xff, 0xff, 0xfe)).op(opREP, 0x20)
			case n < 12:
				console = console.delay(r.IntN(20))
			case n < 22:
				console = console.at(opLDA, pick(r, cells...)).fold()
			default:
				console = console.store(pick(r, cells...), pick[uint16](r, 0, 0, 0, 0x0100, 1))
			}
		}
		console = console.op(opSEP, 0x30).at(opJMPAbsolute, 0x8000)
		newModes(t, twoProcessorCartridge(sa1Board, console, chip.at(opJMPAbsolute, first), program{opRTS}), Options{}).run(t, 3, 0, 0)
	})
}

// The opcodes of poll loops. A load is named by its absolute form.
const (
	opcodeLDA, opcodeLDX, opcodeLDY, opcodeBIT, opcodeCMP = 0xad, 0xae, 0xac, 0x2c, 0xcd

	opcodeANDConstant, opcodeBITConstant, opcodeCMPConstant = 0x29, 0x89, 0xc9

	// directForm and longForm are the distances from a load's absolute opcode to its others.
	directForm, longForm = 0x08, 0x02

	branchPattern, branchIfSet              = 0x10, 0x20
	onNegative, onOverflow, onCarry, onZero = 0x00, 0x40, 0x80, 0xc0
)

// countedReads counts the reads of a chip that were not skipped.
type countedReads struct {
	cart.Chip
	reads int
}

func (c *countedReads) Read(address uint32, open uint8) uint8 {
	if uint16(address) < 0x8000 && address>>16 == 0 {
		c.reads++
	}
	return c.Chip.Read(address, open)
}

func TestPollsOfBothCoprocessorsAreSkipped(t *testing.T) {
	for _, name := range []string{"sa1-swarm", "gsu-zoom"} {
		reads := func(options Options) int {
			m := powerOn(t, testCartridge(t, name), options)
			counted := &countedReads{Chip: m.bus.slot.sockets[0].Chip}
			m.bus.slot.sockets[0].Chip = counted
			for range 6 {
				m.RunSilentFrame(0, 0)
			}
			return counted.reads
		}
		if fast, all := reads(Options{}), reads(Options{Reference: true}); 3*fast > all {
			t.Errorf("%s: %d of %d reads were made", name, fast, all)
		}
	}
}

package machine

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// The Cx4's ports and instructions that the tests name.
const (
	cx4RAM, cx4DMA, cx4Preload, cx4Base, cx4Locks, cx4Page, cx4Start = 0x6000, 0x7f40, 0x7f48, 0x7f49, 0x7f4c, 0x7f4d, 0x7f4f
	cx4Waits, cx4NoIRQ, cx4Halt, cx4Suspend, cx4Resume, cx4Status    = 0x7f50, 0x7f51, 0x7f53, 0x7f55, 0x7f5d, 0x7f5e
	cx4Vectors, cx4Registers                                         = 0x7f60, 0x7f80
	cx4Busy                                                          = 0x40

	cx4JMP, cx4Finish, cx4Skip, cx4Call, cx4Ret, cx4Far   = 0x0800, 0x1c00, 0x2400, 0x2800, 0x3c00, 0x0200
	cx4Load, cx4SetPage, cx4Add, cx4Sub, cx4Xor, cx4Store = 0x6000, 0x7c00, 0x8000, 0x9000, 0xa800, 0xe000
	cx4Stop, cx4Immediate, cx4R0, cx4ExtPtr               = 0xfc00, 0x0400, 0x60, 0x13

	// cx4Pages is where the programs are, and cx4Table where the data is.
	cx4Pages, cx4Table = 0x208000, 0x1f8000
)

type cx4Cartridge struct {
	*probe.Cartridge
	pages int
}

func newCx4Cartridge(r *rand.Rand) *cx4Cartridge {
	c := &cx4Cartridge{Cartridge: probe.New(probe.Header{Title: "CX4", MapMode: 0x20, Chipset: 0xf3, Subtype: 0x10, ROMSize: 2 << 20})}
	c.Put(c.Offset(cx4Table), randomBytes(r, 32<<10))
	c.Write(cx4Base, threeBytes(cx4Pages)...)
	return c
}

func threeBytes(value uint32) []byte { return binary.LittleEndian.AppendUint32(nil, value)[:3] }

// addPage returns the number by which the chip finds the page. Numbers skip the lower halves of the banks.
func (c *cx4Cartridge) addPage(code []uint16) uint16 {
	page := c.nextPage()
	data, _ := binary.Append(nil, binary.LittleEndian, code)
	c.Put(c.Offset(cx4Pages+uint32(page)*512), data)
	c.pages++
	return page
}

func (c *cx4Cartridge) nextPage() uint16 { return uint16(c.pages/64*128 + c.pages%64) }

func (c *cx4Cartridge) choosePage(page uint16) { c.Write(cx4Page, byte(page), byte(page>>8)) }

// timed makes a routine that writes to a port, and times the work that this begins.
func (c *cx4Cartridge) timed(port uint32) func(value byte) {
	const opLDAImmediate = 0xa9
	call := c.Routine(func() {
		c.Code(program{}.at(opSTA, uint16(port))...)
		c.Time(cx4Status, cx4Busy, 0)
	})
	return func(value byte) { c.Code(opLDAImmediate, value); call() }
}

// cx4ProgramCases runs random programs on random registers. Each reports all of them and the flags.
func cx4ProgramCases(r *rand.Rand) *probe.Cartridge {
	c := newCx4Cartridge(r)
	start, move := c.timed(cx4Start), c.timed(cx4DMA+7)
	c.Write(cx4DMA, append(threeBytes(cx4Table), 0x00, 0x0c, 0x00, 0x60)...)
	move(0)
	for i := range 500 {
		var code []uint16
		for _, register := range []uint16{0x02, 0x03, 0x08, 0x0c, 0x13, 0x1c, 0x60, 0x61, 0x62, 0x63} {
			code = append(cx4Constant(code, edgyNumber(r, 24)), cx4Store|register)
		}
		code = cx4Constant(code, edgyNumber(r, 24))
		from := len(code)
		code = randomCx4Program(r, code, 2+r.IntN(24))
		c.Case("program %04x from %#x", code[from:], from)
		c.choosePage(c.addPage(cx4Report(code)))
		c.Write(cx4Waits, randomByte(r))
		start(0)
		c.ReadByDMA(cx4Registers, 48, false)
		if i%50 == 49 {
			c.Case("the RAM")
			c.ReadByDMA(cx4RAM, 3<<10, false)
		}
	}
	return c.Cartridge
}

// cx4Constant loads A.
func cx4Constant(code []uint16, value uint32) []uint16 {
	const times256 = 0x200
	return append(code, cx4Load|cx4Immediate|uint16(value>>16),
		cx4Add|cx4Immediate|times256|uint16(value>>8&0xff), cx4Add|cx4Immediate|times256|uint16(value&0xff))
}

// cx4Report copies A, the other registers and C, Z and N to R4 and up, and stops.
func cx4Report(code []uint16) []uint16 {
	code = append(code, cx4Store|cx4R0+4)
	for i, register := range []uint16{0x01, 0x02, 0x03, 0x08, 0x0c, 0x13, 0x1c, 0x28} {
		code = append(code, cx4Load|register, cx4Store|cx4R0+5+uint16(i))
	}
	for flag := uint16(1); flag < 4; flag++ {
		code = append(code, cx4Load|cx4Immediate, cx4Skip|flag<<8, cx4Load|cx4Immediate|1, cx4Store|cx4R0+12+flag)
	}
	return append(code, cx4Stop)
}

// randomCx4Program adds about length instructions, which only jump forward.
func randomCx4Program(r *rand.Rand, code []uint16, length int) []uint16 {
	for end := len(code) + length; len(code) < end; {
		// V is only looked at after a sum, since bsnes sets it after a difference as if that were one.
		condition, flag := uint16(r.IntN(4)), uint16(1+r.IntN(3))
		if r.IntN(8) == 0 {
			code, condition, flag = append(code, cx4Add|uint16(r.IntN(4)<<8|0x50+r.IntN(20))), 4, 0
		}
		here := uint16(len(code))
		switch n := r.IntN(24); {
		case n < 2:
			code = append(code, cx4JMP+condition<<10|here+2, randomCx4Instruction(r))
		case n < 3:
			code = append(code, cx4Call+condition<<10|here+2, cx4JMP|here+4, randomCx4Instruction(r), cx4Ret)
		case n < 5:
			code = append(code, cx4Skip|flag<<8|uint16(r.IntN(2)), randomCx4Instruction(r))
		case n < 7: // a byte of the cartridge, whose access goes on beside some other instructions
			address := pick[uint32](r, cx4Table, cx4Table|0x800000, 0x700000, cx4RAM) + uint32(r.IntN(64))
			code = append(cx4Constant(code, address), cx4Store|cx4ExtPtr, pick[uint16](r, 0x612e, 0x612f, 0xe12f))
			for range r.IntN(5) {
				code = append(code, pick[uint16](r, 0, 0x4000, cx4Xor|0x03))
			}
			code = append(code, cx4Finish)
		default:
			code = append(code, randomCx4Instruction(r))
		}
	}
	return code
}

// randomCx4Instruction is any that neither jumps, stops nor uses the cartridge.
func randomCx4Instruction(r *rand.Rand) uint16 {
	const mh, pc, cartROM, cartRAM = 0x01, 0x20, 0x2e, 0x2f
	for {
		op := uint16(r.Uint32())
		if r.IntN(4) > 0 && op&cx4Immediate == 0 {
			op = op&0xff00 | pick(r, cx4R0+uint16(r.IntN(4)), 0x50+uint16(r.IntN(48)), pick[uint16](r, 0x01, 0x02, 0x03, 0x08, 0x0c, 0x13, 0x1c, 0x28))
		}
		switch low, code := op&0x7f, op&0xfc00; {
		case code >= cx4JMP && code <= cx4Ret && code != 0x2000, code == cx4Stop:
		case code&cx4Immediate == 0 && (low == cartROM || low == cartRAM), code == cx4Store && low == pc:
		case code == cx4Store && low == mh: // bsnes keeps only 8 bits of it, and no reference says that it can be written
		case code&cx4Immediate == 0 && low == 0: // A to fullsnes, and 0 to bsnes
		case op&0xff00 == cx4Load|0x300: // bsnes takes any operand of the far page for one of R0 to R15, and fullsnes does not
			return op&0xff0f | cx4R0
		default:
			return op
		}
	}
}

// cx4UnitCases tries the ports, DMA and the cache, and times them and the instructions.
func cx4UnitCases(r *rand.Rand) *probe.Cartridge {
	c := newCx4Cartridge(r)
	start, move, preload := c.timed(cx4Start), c.timed(cx4DMA+7), c.timed(cx4Preload)
	c.Write(cx4Vectors, randomBytes(r, 32)...)
	c.Case("at power-on")
	c.Read(cx4DMA, 0xc0)
	for _, address := range []uint32{0x6c00, 0x6f50, 0x7c00, 0x7f3f, 0x3f6f50, 0x408000, 0xc08000, 0x600000, 0x700000, 0x780000, 0xf00000} {
		c.Read(address, 1)
	}
	lockedOut := c.Routine(func() {
		c.Write(cx4DMA, append(threeBytes(cx4Table), 0x00, 0x08, 0x00, 0x60, 0x00)...)
		for _, address := range []uint32{cx4Status, cx4Table, 0x00ffea, 0x80ffef, 0x00ffc0, 0x01ffea} {
			c.Read(address, 1)
		}
		c.Time(cx4Status, cx4Busy, 0)
	})
	// A ring of pages, each of which counts in R1, and goes on to another until R0 runs out.
	const ring = 4
	for page := range uint16(ring) {
		code := make([]uint16, 256)
		copy(code, []uint16{
			cx4Load | cx4R0 + 1, cx4Add | cx4Immediate | 0x100 | page, cx4Store | cx4R0 + 1, cx4SetPage | uint16(r.IntN(ring)), cx4SetPage | 0x100,
			cx4Load | cx4R0, cx4Sub | cx4Immediate | 1, cx4Store | cx4R0, cx4Skip | 0x200, cx4Stop,
			pick[uint16](r, cx4JMP|cx4Far, cx4Call|cx4Far, cx4JMP|0xf0),
		})
		c.addPage(code)
	}
	// The handler, at the vector's address of 0, counts and returns with interrupts off.
	const opPLA, opORA, opPHA, opSEI, interrupts = 0x68, 0x09, 0x48, 0x78, 0x10
	for range 150 {
		waits := randomByte(r)
		c.Write(cx4Waits, waits)
		switch r.IntN(6) {
		case 0:
			c.Case("ports")
			for range 8 {
				port := pick[uint32](r, cx4DMA+uint32(r.IntN(7)), cx4Page, cx4Page+1, cx4NoIRQ, cx4Waits+2, cx4Status, cx4Vectors+uint32(r.IntN(0xa0)), cx4RAM+uint32(r.IntN(0xc00)))
				c.Write(uint32(r.IntN(2)<<23|r.IntN(0x40)<<16)|port, randomByte(r))
			}
			c.Read(cx4DMA, 0xc0)
			c.Write(0, opINC, interrupts, opPLA, opORA, 0x04, opPHA, opRTI)
			c.Code(opCLI, opNOP, opNOP, opSEI)
			c.Read(interrupts, 1)
		case 1:
			ends := pick(r, [2]uint32{cx4Table, cx4RAM}, [2]uint32{cx4Table, 0x700000}, [2]uint32{0x700000, cx4RAM}, [2]uint32{cx4RAM, 0x700000})
			from, to, length := ends[0]+uint32(r.IntN(256)), ends[1]+uint32(r.IntN(256)), r.IntN(0x800)
			c.Case("DMA of %d from %06x to %06x, waits %02x", length, from, to, waits)
			c.Write(cx4DMA, append(threeBytes(from), byte(length), byte(length>>8), byte(to), byte(to>>8))...)
			move(byte(to >> 16))
			c.Read(to, 8)
			c.Read(to+uint32(max(length-4, 0)), 8)
			c.Read(cx4DMA, 8)
		case 2:
			c.Case("the console is locked out, waits %02x", waits)
			lockedOut()
		case 3:
			page, locks, turns := uint16(r.IntN(ring)), byte(r.IntN(4)&r.IntN(4)), byte(1+r.IntN(6))
			c.Case("from page %d, locks %d, %d turns, waits %02x", page, locks, turns, waits)
			c.Write(cx4Locks, locks)
			if r.IntN(2) == 0 {
				c.choosePage(uint16(r.IntN(ring)))
				preload(randomByte(r))
				c.Read(cx4Preload, 1)
			}
			c.Write(cx4Registers, turns, 0, 0)
			c.choosePage(page)
			start(0)
			c.Read(cx4Registers, 6)
			c.Read(cx4Preload, 0x18)
			c.Write(cx4Locks, 0)
		case 4:
			port := cx4Suspend + pick[uint32](r, 0, 3, 4, 5, 6, 7) // a refresh could hide a shorter one
			c.Case("suspended by %04x", port)
			c.Routine(func() {
				c.Write(port, 0)
				c.Read(cx4Status, 1)
				c.Delay(300)
				c.Read(cx4Status, 1)
				c.Write(cx4Resume, 0)
				c.Read(cx4Status, 1)
			})()
		default:
			// R15 counts the turns, so the program must leave it alone.
			code := randomCx4Program(r, []uint16{cx4Load | cx4Immediate, cx4Store | cx4R0 + 15}, 1+r.IntN(10))
			for i, op := range code[2:] {
				if op>>12 >= 0xe && op&15 == 15 && op != 0xe12f {
					code[2+i] = 0
				}
			}
			c.Case("256 turns of %04x, waits %02x", code[2:], waits)
			code = append(code, cx4Load|cx4R0+15, cx4Add|cx4Immediate|1, cx4Store|cx4R0+15, cx4Sub|0x5e, cx4Skip|0x201, cx4JMP|2, cx4Stop)
			c.choosePage(c.addPage(code))
			start(0)
		}
	}
	return c.Cartridge
}

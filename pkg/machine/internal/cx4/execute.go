package cx4

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The top six bits of an instruction. Where bit 0 of these is free, it says that
// the low byte is the operand itself, and not a register's number.
const (
	opJMP      = 0x08 >> 2
	opJZ       = 0x0C >> 2
	opJC       = 0x10 >> 2
	opJS       = 0x14 >> 2
	opJV       = 0x18 >> 2
	opFINISH   = 0x1C >> 2
	opSKIP     = 0x24 >> 2
	opCALL     = 0x28 >> 2
	opCALLZ    = 0x2C >> 2
	opCALLC    = 0x30 >> 2
	opCALLS    = 0x34 >> 2
	opCALLV    = 0x38 >> 2
	opRET      = 0x3C >> 2
	opINC      = 0x40 >> 2
	opCMPR     = 0x48 >> 2 // the operand less A
	opCMP      = 0x50 >> 2
	opEXTEND   = 0x58 >> 2
	opLOAD     = 0x60 >> 2
	opREADRAM  = 0x68 >> 2
	opREADROM  = 0x70 >> 2
	opSETPAGE  = 0x7C >> 2
	opADD      = 0x80 >> 2
	opSUBR     = 0x88 >> 2
	opSUB      = 0x90 >> 2
	opSMUL     = 0x98 >> 2
	opXNOR     = 0xA0 >> 2
	opXOR      = 0xA8 >> 2
	opAND      = 0xB0 >> 2
	opOR       = 0xB8 >> 2
	opSHR      = 0xC0 >> 2
	opSAR      = 0xC8 >> 2
	opROR      = 0xD0 >> 2
	opSHL      = 0xD8 >> 2
	opSTORE    = 0xE0 >> 2
	opWRITERAM = 0xE8 >> 2
	opXCHG     = 0xF0 >> 2
	opCLEAR    = 0xF8 >> 2
	opSTOP     = 0xFC >> 2

	immediate = 1
)

// instruction is a word of the program.
type instruction uint16

func (op instruction) code() uint8  { return uint8(op >> 10) }
func (op instruction) middle() uint { return uint(op >> 8 & 3) }

// jumpStall is the cycles that a jump, a call or a return takes beyond the first.
const jumpStall = 2

// execute runs instructions until one stalls or stops the chip, and returns the cycles that are left.
func (c *Cx4) execute(cycles int32) int32 {
	if !c.findPage() {
		c.stop()
	}
	for ; cycles > 0 && c.stall == 0 && c.running; cycles-- {
		op := instruction(c.cache.pages[c.cache.current&1].words[c.pc])
		c.advance()
		c.passAccess(1)

		switch op.code() {
		case opJMP, opCALL:
			c.jump(op, true)
		case opJZ, opCALLZ:
			c.jump(op, c.z)
		case opJC, opCALLC:
			c.jump(op, c.c)
		case opJS, opCALLS:
			c.jump(op, c.n)
		case opJV, opCALLV:
			c.jump(op, c.v)
		case opRET:
			c.ret()
		case opSKIP:
			if [...]bool{c.v, c.c, c.z, c.n}[op.middle()] == (op&1 != 0) {
				c.advance()
				c.stall++
			}
		case opSTOP:
			c.stop()
		case opFINISH:
			c.stall += c.access.left
		case opINC:
			c.extPtr = (c.extPtr + 1) & wordMask

		case opCMPR, opCMPR | immediate:
			c.subtract(c.operand(op), c.shiftedA(op))
		case opCMP, opCMP | immediate:
			c.subtract(c.shiftedA(op), c.operand(op))
		case opADD, opADD | immediate:
			c.a = c.add(c.shiftedA(op), c.operand(op), 0)
		case opSUBR, opSUBR | immediate:
			c.a = c.subtract(c.operand(op), c.shiftedA(op))
		case opSUB, opSUB | immediate:
			c.a = c.subtract(c.shiftedA(op), c.operand(op))
		case opSMUL, opSMUL | immediate:
			product := int64(signed(c.a)) * int64(signed(c.operand(op)))
			c.mh, c.ml = uint32(product>>24)&wordMask, uint32(product)&wordMask
		case opXNOR, opXNOR | immediate:
			c.setA(^(c.shiftedA(op) ^ c.operand(op)))
		case opXOR, opXOR | immediate:
			c.setA(c.shiftedA(op) ^ c.operand(op))
		case opAND, opAND | immediate:
			c.setA(c.shiftedA(op) & c.operand(op))
		case opOR, opOR | immediate:
			c.setA(c.shiftedA(op) | c.operand(op))
		case opSHR, opSHR | immediate:
			c.setA(c.a >> c.distance(op))
		case opSAR, opSAR | immediate:
			c.setA(uint32(signed(c.a) >> c.distance(op)))
		case opROR, opROR | immediate:
			by := c.distance(op)
			c.setA(c.a>>by | c.a<<(24-by))
		case opSHL, opSHL | immediate:
			c.setA(c.a << c.distance(op))
		case opEXTEND:
			c.extendSign(op)

		case opLOAD, opLOAD | immediate:
			c.loadRegister(op)
		case opSTORE:
			c.storeRegister(op)
		case opXCHG:
			c.a, c.r[op&15] = c.r[op&15], c.a
		case opSETPAGE:
			if op.middle() < 2 {
				c.farPage = uint16(cart.WithByte(uint32(c.farPage), op.middle(), uint8(op))) & pageMask
			}
		case opCLEAR:
			c.a, c.farPage, c.ramData, c.ramPtr = 0, 0, 0, 0
		case opREADROM:
			c.romData = c.dataROM[c.a%dataROMWords]
		case opREADROM | immediate:
			c.romData = c.dataROM[op%dataROMWords]
		case opREADRAM, opREADRAM | immediate:
			if op.middle() < 3 {
				c.ramData = cart.WithByte(c.ramData, op.middle(), *c.ramByte(op))
			}
		case opWRITERAM, opWRITERAM | immediate:
			if op.middle() < 3 {
				*c.ramByte(op) = uint8(c.ramData >> (8 * op.middle()))
			}
		}
	}
	return cycles
}

func (c *Cx4) jump(op instruction, taken bool) {
	const far = 1 << 9
	if !taken {
		return
	}
	if op.code() >= opCALL {
		copy(c.stack[1:], c.stack[:])
		c.stack[0] = uint32(c.page)<<8 | uint32(c.pc)
	}
	if c.pc = uint8(op); op&far != 0 {
		c.page = c.farPage
	}
	c.stall += jumpStall
}

func (c *Cx4) ret() {
	c.page, c.pc = uint16(c.stack[0]>>8)&pageMask, uint8(c.stack[0])
	copy(c.stack[:], c.stack[1:])
	c.stack[stackLevels-1] = 0
	c.stall += jumpStall
}

// ramByte is at A, or at ram_ptr plus the immediate. The last KiB of the 4 that can be addressed repeats the third.
func (c *Cx4) ramByte(op instruction) *byte {
	address := c.a
	if op.code()&immediate != 0 {
		address = c.ramPtr + uint32(uint8(op))
	}
	if address &= 0xFFF; address >= ramSize {
		address -= 1 << 10
	}
	return &c.ram[address]
}

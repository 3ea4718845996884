package spc700

// programs lists the cycles of each opcode, from its fetch on.
var programs [256][maxCycles]cycle

func init() {
	defineArithmetic()
	defineShifts()
	defineBits()
	defineMoves()
	defineFlow()
	defineRest()
	decodeAll()
}

func define(opcode int, p program) {
	p = program{fetch(func(c *CPU, in uint8) { c.opcode = in })}.and(p...)
	for i := range p {
		p[i].more = i == 0 || i < len(p)-1
	}
	copy(programs[opcode][:], p)
}

// operandModes are the modes of columns 4 to 7, by the opcode's low five bits.
var operandModes = map[int]program{
	0x04: direct, 0x05: absolute, 0x06: pointerX, 0x07: indirectX,
	0x14: directX, 0x15: absoluteX, 0x16: absoluteY, 0x17: indirectY,
}

func defineOperandModes(row int, build func(mode program) program) {
	for column := range 0x20 {
		if mode, ok := operandModes[column]; ok {
			define(row|column, build(mode))
		}
	}
}

func defineArithmetic() {
	const compareRow = 0x60
	for i, op := range []binaryOp{(*CPU).or, (*CPU).and, (*CPU).eor, (*CPU).cmp, (*CPU).adc, (*CPU).sbc} {
		row := i << 5
		defineOperandModes(row, func(mode program) program { return reading(mode, regA, op) })
		inMemory := func(mode program) program { return combining(mode, op) }
		if row == compareRow {
			inMemory = comparing
		}
		define(row|0x08, immediate(regA, op))
		define(row|0x09, inMemory(directDirect))
		define(row|0x18, inMemory(directImmediate))
		define(row|0x19, inMemory(pointerPointer))
	}
	define(0xC8, immediate(regX, (*CPU).cmp))
	define(0x3E, reading(direct, regX, (*CPU).cmp))
	define(0x1E, reading(absolute, regX, (*CPU).cmp))
	define(0xAD, immediate(regY, (*CPU).cmp))
	define(0x7E, reading(direct, regY, (*CPU).cmp))
	define(0x5E, reading(absolute, regY, (*CPU).cmp))

	define(0x1A, steppingWord(0xFFFF))
	define(0x3A, steppingWord(1))
	define(0x5A, readingWord((*CPU).cmpw))
	define(0x7A, readingWord((*CPU).addw, idle(nil)))
	define(0x9A, readingWord((*CPU).subw, idle(nil)))
	define(0xCF, implied(7, (*CPU).mul))
	define(0x9E, implied(10, (*CPU).div))
	define(0xDF, implied(1, (*CPU).daa))
	define(0xBE, implied(1, (*CPU).das))
}

func defineShifts() {
	for i, op := range []unaryOp{(*CPU).asl, (*CPU).rol, (*CPU).lsr, (*CPU).ror, (*CPU).dec, (*CPU).inc} {
		row := i << 5
		define(row|0x0B, modifying(direct, op))
		define(row|0x0C, modifying(absolute, op))
		define(row|0x1B, modifying(directX, op))
		define(row|0x1C, changing(regA, op))
	}
	define(0x1D, changing(regX, (*CPU).dec))
	define(0x3D, changing(regX, (*CPU).inc))
	define(0xDC, changing(regY, (*CPU).dec))
	define(0xFC, changing(regY, (*CPU).inc))
	define(0x9F, implied(3, func(c *CPU) { c.A = c.xcn(c.A) }))
}

func defineBits() {
	for n := range 8 {
		row, bit := n<<5, uint8(1)<<n
		define(row|0x02, modifying(direct, func(_ *CPU, v uint8) uint8 { return v | bit }))  // SET1
		define(row|0x12, modifying(direct, func(_ *CPU, v uint8) uint8 { return v &^ bit })) // CLR1
		define(row|0x03, onData(direct, func(c *CPU) bool { return c.data&bit != 0 }))       // BBS
		define(row|0x13, onData(direct, func(c *CPU) bool { return c.data&bit == 0 }))       // BBC
	}
	define(0x0E, testingBits(func(v, a uint8) uint8 { return v | a }))
	define(0x4E, testingBits(func(v, a uint8) uint8 { return v &^ a }))
	define(0x0A, carryWithBit(func(c, bit uint8) uint8 { return c | bit }, idle(nil)))
	define(0x2A, carryWithBit(func(c, bit uint8) uint8 { return c | ^bit }, idle(nil)))
	define(0x4A, carryWithBit(func(c, bit uint8) uint8 { return c & bit }))
	define(0x6A, carryWithBit(func(c, bit uint8) uint8 { return c &^ bit }))
	define(0x8A, carryWithBit(func(c, bit uint8) uint8 { return c ^ bit }, idle(nil)))
	define(0xAA, carryWithBit(func(_, bit uint8) uint8 { return bit }))
	define(0xCA, absoluteBit.and(read(func(c *CPU, in uint8) { // MOV1 m.b,C
		c.data = in&^(1<<c.operand) | c.PSW&FlagC<<c.operand
	}), idle(nil), write(regData, nil)))
	define(0xEA, modifying(absoluteBit, func(c *CPU, v uint8) uint8 { return v ^ 1<<c.operand })) // NOT1
}

func defineMoves() {
	load := (*CPU).load
	defineOperandModes(0xE0, func(mode program) program { return reading(mode, regA, load) })
	define(0xE8, immediate(regA, load))
	define(0xCD, immediate(regX, load))
	define(0xF8, reading(direct, regX, load))
	define(0xF9, reading(directY, regX, load))
	define(0xE9, reading(absolute, regX, load))
	define(0x8D, immediate(regY, load))
	define(0xEB, reading(direct, regY, load))
	define(0xFB, reading(directX, regY, load))
	define(0xEC, reading(absolute, regY, load))
	define(0xBA, readingWord((*CPU).movw, idle(nil)))

	defineOperandModes(0xC0, func(mode program) program { return storing(mode, regA) })
	define(0xD7, storing(indirectYStore, regA))
	define(0xD8, storing(direct, regX))
	define(0xD9, storing(directY, regX))
	define(0xC9, storing(absolute, regX))
	define(0xCB, storing(direct, regY))
	define(0xDB, storing(directX, regY))
	define(0xCC, storing(absolute, regY))
	define(0xDA, direct.and(read(nil), write(regA, nextDirect), write(regY, nil)))
	define(0x8F, storing(program{fetch(keepData), fetch(toDirect)}, regData))
	define(0xFA, direct.and(read(keepData), fetch(toDirect), write(regData, nil)))

	incrementX := func(c *CPU, _ uint8) { c.X++ }
	define(0xAF, pointerX.and(idle(incrementX), write(regA, nil)))
	define(0xBF, reading(pointerX, regA, load).and(idle(incrementX)))

	define(0x5D, moving(regX, regA))
	define(0x7D, moving(regA, regX))
	define(0xDD, moving(regA, regY))
	define(0xFD, moving(regY, regA))
	define(0x9D, moving(regX, regSP))
	define(0xBD, implied(0, func(c *CPU) { c.SP = c.X }))
	for i, r := range []register{regPSW, regA, regX, regY} {
		define(i<<5|0x0D, pushing(r))
		define(i<<5|0x8E, pulling(r))
	}
}

// branchFlags are the flags that the conditional branches test, by the opcode's top two bits.
var branchFlags = [4]uint8{FlagN, FlagV, FlagC, FlagZ}

func defineFlow() {
	for i, flag := range branchFlags {
		define(i<<6|0x10, onFlag(flag, 0))
		define(i<<6|0x30, onFlag(flag, flag))
	}
	define(0x2F, onFlag(0, 0))
	define(0x2E, onData(direct, differsFromA))
	define(0xDE, onData(directX, differsFromA))
	define(0x6E, branching(modifying(direct, func(_ *CPU, v uint8) uint8 { return v - 1 }),
		func(c *CPU) bool { return c.data != 0 }))
	define(0xFE, branching(implied(1, func(c *CPU) { c.Y-- }), func(c *CPU) bool { return c.Y != 0 }))

	define(0x5F, program{fetch(keepData), fetch(toPC)})
	define(0x1F, absoluteX.and(read(keepLow), read(toPC)))
	define(0x3F, absolute.and(idle(nil), pushPCH, pushPCL, idle(nil), idle(jump)))
	define(0x4F, program{fetch(func(c *CPU, in uint8) { c.address = word(in, 0xFF) }), idle(nil), pushPCH, pushPCL, idle(jump)})
	for n := range 16 {
		define(n<<4|0x01, tableCall(uint16(n)))
	}
	define(0x0F, breaking())
	define(0x6F, program{peek(nil), idle(nil), pull(keepData), pull(toPC)})
	define(0x7F, pulling(regPSW).and(pull(keepData), pull(toPC)))
}

// flagInstructions clear some flags and then toggle some.
var flagInstructions = []struct {
	opcode, idles int
	off, toggle   uint8
}{
	{0x00, 0, 0, 0},             // NOP
	{0x20, 0, FlagP, 0},         // CLRP
	{0x40, 0, FlagP, FlagP},     // SETP
	{0x60, 0, FlagC, 0},         // CLRC
	{0x80, 0, FlagC, FlagC},     // SETC
	{0xA0, 1, FlagI, FlagI},     // EI
	{0xC0, 1, FlagI, 0},         // DI
	{0xE0, 0, FlagV | FlagH, 0}, // CLRV
	{0xED, 1, 0, FlagC},         // NOTC
}

func defineRest() {
	for _, f := range flagInstructions {
		define(f.opcode, flagging(f.idles, f.off, f.toggle))
	}
	define(opcodeSLEEP, halting())
	define(opcodeSTOP, halting())
}

const opcodeSLEEP, opcodeSTOP = 0xEF, 0xFF

package spc700

// The opcodes form eight rows of 32. In the regular columns the row chooses the
// operation, and the column the addressing mode.
const (
	rowShift = 5
	rowSize  = 1 << rowShift

	compareRow = 0x60
	storeRow   = 0xC0
	loadRow    = 0xE0
)

// programs lists the cycles of each opcode, from its fetch on.
var programs [256][maxCycles]cycle

func init() {
	defineArithmetic()
	defineShifts()
	defineBits()
	defineMoves()
	defineFlow()
	defineRest()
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
	for column := range rowSize {
		if mode, ok := operandModes[column]; ok {
			define(row|column, build(mode))
		}
	}
}

func defineArithmetic() {
	for i, op := range []binaryOp{(*CPU).or, (*CPU).and, (*CPU).eor, (*CPU).cmp, (*CPU).adc, (*CPU).sbc} {
		row := i << rowShift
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
	define(0xC8, immediate(regX, (*CPU).cmp))         // CMP X,#i
	define(0x3E, reading(direct, regX, (*CPU).cmp))   // CMP X,d
	define(0x1E, reading(absolute, regX, (*CPU).cmp)) // CMP X,!a
	define(0xAD, immediate(regY, (*CPU).cmp))         // CMP Y,#i
	define(0x7E, reading(direct, regY, (*CPU).cmp))   // CMP Y,d
	define(0x5E, reading(absolute, regY, (*CPU).cmp)) // CMP Y,!a

	define(0x1A, steppingWord(0xFFFF))                // DECW d
	define(0x3A, steppingWord(1))                     // INCW d
	define(0x5A, readingWord((*CPU).cmpw))            // CMPW YA,d
	define(0x7A, readingWord((*CPU).addw, idle(nil))) // ADDW YA,d
	define(0x9A, readingWord((*CPU).subw, idle(nil))) // SUBW YA,d
	define(0xCF, implied(7, (*CPU).mul))              // MUL YA
	define(0x9E, implied(10, (*CPU).div))             // DIV YA,X
	define(0xDF, implied(1, (*CPU).daa))              // DAA
	define(0xBE, implied(1, (*CPU).das))              // DAS
}

func defineShifts() {
	for i, op := range []unaryOp{(*CPU).asl, (*CPU).rol, (*CPU).lsr, (*CPU).ror, (*CPU).dec, (*CPU).inc} {
		row := i << rowShift
		define(row|0x0B, modifying(direct, op))
		define(row|0x0C, modifying(absolute, op))
		define(row|0x1B, modifying(directX, op))
		define(row|0x1C, changing(regA, op))
	}
	define(0x1D, changing(regX, (*CPU).dec))                    // DEC X
	define(0x3D, changing(regX, (*CPU).inc))                    // INC X
	define(0xDC, changing(regY, (*CPU).dec))                    // DEC Y
	define(0xFC, changing(regY, (*CPU).inc))                    // INC Y
	define(0x9F, implied(3, func(c *CPU) { c.A = c.xcn(c.A) })) // XCN
}

func defineBits() {
	for n := range 8 {
		row, bit := n<<rowShift, uint8(1)<<n
		define(row|0x02, modifying(direct, func(_ *CPU, v uint8) uint8 { return v | bit }))  // SET1
		define(row|0x12, modifying(direct, func(_ *CPU, v uint8) uint8 { return v &^ bit })) // CLR1
		define(row|0x03, onData(direct, func(c *CPU) bool { return c.data&bit != 0 }))       // BBS
		define(row|0x13, onData(direct, func(c *CPU) bool { return c.data&bit == 0 }))       // BBC
	}
	define(0x0E, testingBits(func(v, a uint8) uint8 { return v | a }))                  // TSET1 !a
	define(0x4E, testingBits(func(v, a uint8) uint8 { return v &^ a }))                 // TCLR1 !a
	define(0x0A, carryWithBit(func(c, bit uint8) uint8 { return c | bit }, idle(nil)))  // OR1 C,m.b
	define(0x2A, carryWithBit(func(c, bit uint8) uint8 { return c | ^bit }, idle(nil))) // OR1 C,/m.b
	define(0x4A, carryWithBit(func(c, bit uint8) uint8 { return c & bit }))             // AND1 C,m.b
	define(0x6A, carryWithBit(func(c, bit uint8) uint8 { return c &^ bit }))            // AND1 C,/m.b
	define(0x8A, carryWithBit(func(c, bit uint8) uint8 { return c ^ bit }, idle(nil)))  // EOR1 C,m.b
	define(0xAA, carryWithBit(func(_, bit uint8) uint8 { return bit }))                 // MOV1 C,m.b
	define(0xCA, absoluteBit.and(read(func(c *CPU, in uint8) {                          // MOV1 m.b,C
		c.data = in&^(1<<c.operand) | c.PSW&FlagC<<c.operand
	}), idle(nil), write(regData, nil)))
	define(0xEA, modifying(absoluteBit, func(c *CPU, v uint8) uint8 { return v ^ 1<<c.operand })) // NOT1
}

func defineMoves() {
	load := (*CPU).load
	defineOperandModes(loadRow, func(mode program) program { return reading(mode, regA, load) })
	define(0xE8, immediate(regA, load))               // MOV A,#i
	define(0xCD, immediate(regX, load))               // MOV X,#i
	define(0xF8, reading(direct, regX, load))         // MOV X,d
	define(0xF9, reading(directY, regX, load))        // MOV X,d+Y
	define(0xE9, reading(absolute, regX, load))       // MOV X,!a
	define(0x8D, immediate(regY, load))               // MOV Y,#i
	define(0xEB, reading(direct, regY, load))         // MOV Y,d
	define(0xFB, reading(directX, regY, load))        // MOV Y,d+X
	define(0xEC, reading(absolute, regY, load))       // MOV Y,!a
	define(0xBA, readingWord((*CPU).movw, idle(nil))) // MOVW YA,d

	defineOperandModes(storeRow, func(mode program) program { return storing(mode, regA) })
	define(0xD7, storing(indirectYStore, regA))                                    // MOV [d]+Y,A
	define(0xD8, storing(direct, regX))                                            // MOV d,X
	define(0xD9, storing(directY, regX))                                           // MOV d+Y,X
	define(0xC9, storing(absolute, regX))                                          // MOV !a,X
	define(0xCB, storing(direct, regY))                                            // MOV d,Y
	define(0xDB, storing(directX, regY))                                           // MOV d+X,Y
	define(0xCC, storing(absolute, regY))                                          // MOV !a,Y
	define(0xDA, direct.and(read(nil), write(regA, nextDirect), write(regY, nil))) // MOVW d,YA
	define(0x8F, storing(program{fetch(keepData), fetch(toDirect)}, regData))      // MOV d,#i
	define(0xFA, direct.and(read(keepData), fetch(toDirect), write(regData, nil))) // MOV d,d

	incrementX := func(c *CPU, _ uint8) { c.X++ }
	define(0xAF, pointerX.and(idle(incrementX), write(regA, nil)))    // MOV (X)+,A
	define(0xBF, reading(pointerX, regA, load).and(idle(incrementX))) // MOV A,(X)+

	define(0x5D, moving(regX, regA))                      // MOV X,A
	define(0x7D, moving(regA, regX))                      // MOV A,X
	define(0xDD, moving(regA, regY))                      // MOV A,Y
	define(0xFD, moving(regY, regA))                      // MOV Y,A
	define(0x9D, moving(regX, regSP))                     // MOV X,SP
	define(0xBD, implied(0, func(c *CPU) { c.SP = c.X })) // MOV SP,X
	for i, r := range []register{regPSW, regA, regX, regY} {
		define(i<<rowShift|0x0D, pushing(r)) // PUSH
		define(i<<rowShift|0x8E, pulling(r)) // POP
	}
}

// branchFlags are the flags that the conditional branches test, by the opcode's top two bits.
var branchFlags = [4]uint8{FlagN, FlagV, FlagC, FlagZ}

func defineFlow() {
	for i, flag := range branchFlags {
		define(i<<6|0x10, onFlag(flag, 0))    // BPL, BVC, BCC, BNE
		define(i<<6|0x30, onFlag(flag, flag)) // BMI, BVS, BCS, BEQ
	}
	define(0x2F, onFlag(0, 0))                                                              // BRA
	define(0x2E, onData(direct, differsFromA))                                              // CBNE d
	define(0xDE, onData(directX, differsFromA))                                             // CBNE d+X
	define(0x6E, branching(modifying(direct, func(_ *CPU, v uint8) uint8 { return v - 1 }), // DBNZ d
		func(c *CPU) bool { return c.data != 0 }))
	define(0xFE, branching(implied(1, func(c *CPU) { c.Y-- }), func(c *CPU) bool { return c.Y != 0 })) // DBNZ Y

	define(0x5F, program{fetch(keepData), fetch(toPC)})                                                                              // JMP !a
	define(0x1F, absoluteX.and(read(keepLow), read(toPC)))                                                                           // JMP [!a+X]
	define(0x3F, absolute.and(idle(nil), pushPCH, pushPCL, idle(nil), idle(jump)))                                                   // CALL
	define(0x4F, program{fetch(func(c *CPU, in uint8) { c.address = word(in, callPage) }), idle(nil), pushPCH, pushPCL, idle(jump)}) // PCALL
	for n := range 16 {
		define(n<<4|0x01, tableCall(uint16(n))) // TCALL n
	}
	define(0x0F, breaking())                                                // BRK
	define(0x6F, program{peek(nil), idle(nil), pull(keepData), pull(toPC)}) // RET
	define(0x7F, pulling(regPSW).and(pull(keepData), pull(toPC)))           // RETI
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

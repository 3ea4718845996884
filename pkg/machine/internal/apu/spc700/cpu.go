// Package spc700 is the sound processor's core. The model runs one bus cycle at a
// time, so it can stop anywhere. The files named fast_*.go run whole instructions
// where that gives the same result.
package spc700

// The bits of PSW.
const (
	FlagC = 1 << iota
	FlagZ
	FlagI
	FlagH
	FlagB
	FlagP
	FlagV
	FlagN
)

// Registers is what a program sees of the processor.
type Registers struct {
	PC  uint16 `state:"pc"`
	A   uint8  `state:"a"`
	X   uint8  `state:"x"`
	Y   uint8  `state:"y"`
	SP  uint8  `state:"sp"`
	PSW uint8  `state:"psw"`
}

// CPU is the whole state of the processor.
type CPU struct {
	Registers `state:""`
	progress  `state:"progress"`
}

// progress is the instruction under way. It is all zero between instructions.
type progress struct {
	opcode  uint8  `state:"opcode"`
	step    uint8  `state:"step,max=15"`
	address uint16 `state:"address"`
	data    uint8  `state:"data"`
	operand uint8  `state:"operand"`
}

// Kind is what a cycle does on the bus.
type Kind uint8

// The kinds of cycle.
const (
	Idle Kind = iota
	Read
	Write
)

// Next describes the coming cycle without running it.
func (c *CPU) Next() (Kind, uint16) {
	next := c.cycle()
	switch next.at {
	case atAddress:
		return next.kind, c.address
	case atPush:
		return next.kind, stackPage | uint16(c.SP)
	case atPull:
		return next.kind, stackPage | uint16(c.SP+1)
	}
	return next.kind, c.PC
}

// Output is the byte that the coming cycle writes. That cycle must be a Write.
func (c *CPU) Output() uint8 { return c.cycle().out(c) }

// Complete runs the coming cycle. For a Read, in is the byte on the bus.
func (c *CPU) Complete(in uint8) {
	this := c.cycle()
	switch this.at {
	case atFetch:
		c.PC++
	case atPush:
		c.SP--
	case atPull:
		c.SP++
	}
	c.step++
	if this.then != nil {
		this.then(c, in)
	}
	if !this.more {
		c.finish()
	}
}

// BetweenInstructions reports whether the coming cycle fetches an opcode.
func (c *CPU) BetweenInstructions() bool { return c.progress == progress{} }

// Halted reports whether the processor is at the start of the two cycles that
// SLEEP and STOP repeat for ever: a read at PC and an idle one.
func (c *CPU) Halted() bool {
	return c.step == 1 && (c.opcode == opcodeSLEEP || c.opcode == opcodeSTOP)
}

const (
	stackPage = 0x100
	// pageShift moves FlagP to bit 8 of an address.
	pageShift = 3
)

func (c *CPU) cycle() *cycle { return &programs[c.opcode][c.step%maxCycles] }
func (c *CPU) finish()       { c.progress = progress{} }

// direct is the address of a byte of the direct page, which P selects.
func (c *CPU) direct(offset uint8) uint16 { return uint16(c.PSW&FlagP)<<pageShift | uint16(offset) }

func word(low, high uint8) uint16 { return uint16(high)<<8 | uint16(low) }

package spc700

import "slices"

// maxCycles is a power of two above the longest instruction, DIV.
const maxCycles = 16

// A cycle is one bus cycle of an instruction and the work that follows it.
type cycle struct {
	kind Kind
	at   source
	more bool // the instruction goes on
	out  func(*CPU) uint8
	then action
}

type (
	program []cycle
	action  func(c *CPU, in uint8)
	// A register is named by the function that finds it.
	register func(*CPU) *uint8
)

// source is where a cycle's address comes from.
type source uint8

const (
	atPC    source = iota
	atFetch        // PC, which then advances
	atAddress
	atPush
	atPull
)

func fetch(then action) cycle { return cycle{kind: Read, at: atFetch, then: then} }
func peek(then action) cycle  { return cycle{kind: Read, at: atPC, then: then} }
func read(then action) cycle  { return cycle{kind: Read, at: atAddress, then: then} }
func pull(then action) cycle  { return cycle{kind: Read, at: atPull, then: then} }
func idle(then action) cycle  { return cycle{kind: Idle, then: then} }

func write(from register, then action) cycle {
	return cycle{kind: Write, at: atAddress, out: func(c *CPU) uint8 { return *from(c) }, then: then}
}

func push(out func(*CPU) uint8) cycle { return cycle{kind: Write, at: atPush, out: out} }

func (p program) and(more ...cycle) program { return slices.Concat(p, more) }

func regA(c *CPU) *uint8    { return &c.A }
func regX(c *CPU) *uint8    { return &c.X }
func regY(c *CPU) *uint8    { return &c.Y }
func regSP(c *CPU) *uint8   { return &c.SP }
func regPSW(c *CPU) *uint8  { return &c.PSW }
func regData(c *CPU) *uint8 { return &c.data }

func keepData(c *CPU, in uint8)    { c.data = in }
func keepOperand(c *CPU, in uint8) { c.operand = in }
func toDirect(c *CPU, in uint8)    { c.address = c.direct(in) }
func toAbsolute(c *CPU, in uint8)  { c.address = word(c.data, in) }
func toPC(c *CPU, in uint8)        { c.PC = word(c.data, in) }
func nextDirect(c *CPU, _ uint8)   { c.address = c.direct(uint8(c.address) + 1) }
func addY(c *CPU, _ uint8)         { c.address += uint16(c.Y) }
func addX(c *CPU, _ uint8)         { c.address += uint16(c.X) }
func branch(c *CPU, _ uint8)       { c.PC += uint16(int8(c.operand)) }

// keepLowDirect and keepLow take the first byte of a word and move to the second.
func keepLowDirect(c *CPU, in uint8) { c.data = in; nextDirect(c, 0) }
func keepLow(c *CPU, in uint8)       { c.data = in; c.address++ }

// The second operand byte of a one-bit instruction holds the top of a 13-bit
// address and the bit's number.
const bitAddressHigh, bitNumberShift = 0x1F, 5

// The addressing modes: the cycles that leave the operand's address in c.address.
var (
	direct    = program{fetch(toDirect)}
	directX   = program{fetch(func(c *CPU, in uint8) { toDirect(c, in+c.X) }), idle(nil)}
	directY   = program{fetch(func(c *CPU, in uint8) { toDirect(c, in+c.Y) }), idle(nil)}
	absolute  = program{fetch(keepData), fetch(toAbsolute)}
	absoluteX = absolute.and(idle(addX))
	absoluteY = absolute.and(idle(addY))
	pointerX  = program{peek(func(c *CPU, _ uint8) { toDirect(c, c.X) })}
	indirectX = directX.and(read(keepLowDirect), read(toAbsolute))
	// [d]+Y spends its idle cycle before the pointer for a read, and after it for a store.
	indirectY = direct.and(idle(nil), read(keepLowDirect),
		read(func(c *CPU, in uint8) { c.address = word(c.data, in) + uint16(c.Y) }))
	indirectYStore = direct.and(read(keepLowDirect), read(toAbsolute), idle(addY))
	// absoluteBit also leaves the bit's number in c.operand.
	absoluteBit = program{fetch(keepData), fetch(func(c *CPU, in uint8) {
		c.address, c.operand = word(c.data, in&bitAddressHigh), in>>bitNumberShift
	})}
)

// The modes with two operands in memory also leave the source byte in c.operand.
var (
	directDirect    = direct.and(read(keepOperand), fetch(toDirect))
	directImmediate = program{fetch(keepOperand), fetch(toDirect)}
	pointerPointer  = program{
		peek(func(c *CPU, _ uint8) { toDirect(c, c.Y) }),
		read(func(c *CPU, in uint8) { c.operand = in; toDirect(c, c.X) }),
	}
)

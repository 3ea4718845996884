package w65816

//go:generate go run ./gen

// The fast path is a second, faster way to run the instructions that games run
// most, in native mode. It takes a whole instruction in one step: it finds the
// operands and adds up the cycles without changing anything, and goes ahead only
// if every access is to plain memory and the last cycle ends before the horizon.
// That is exact because nothing can then happen between the cycles. Otherwise it
// stops, and the interpreter runs that instruction cycle by cycle.
//
// It is generated, with a case for each register width, because it must be one
// function without calls for Go to keep the clock and PC in registers.

const longestInstruction = 4

// widthKey is the part of the fast path's case number above the opcode.
func (c *CPU) widthKey() uint32 { return uint32(c.m.key | c.x.key<<1) }

// callJumped ends a jump of the fast path on a processor that has CPU.Jumped.
func (c *CPU) callJumped(back bool) {
	if c.Jumped(); back {
		c.jumpedBack()
	}
}

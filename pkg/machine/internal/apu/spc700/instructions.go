package spc700

// Each function here builds the cycles that follow the opcode's fetch, for one
// family of instructions.

func into(r register, op binaryOp) action {
	return func(c *CPU, in uint8) { p := r(c); *p = op(c, *p, in) }
}

func immediate(r register, op binaryOp) program { return program{fetch(into(r, op))} }

func reading(mode program, r register, op binaryOp) program { return mode.and(read(into(r, op))) }

// storing reads its target first, which clears a timer.
func storing(mode program, r register) program { return mode.and(read(nil), write(r, nil)) }

func modifying(mode program, op unaryOp) program {
	return mode.and(read(func(c *CPU, in uint8) { c.data = op(c, in) }), write(regData, nil))
}

func combining(mode program, op binaryOp) program {
	return modifying(mode, func(c *CPU, in uint8) uint8 { return op(c, in, c.operand) })
}

func comparing(mode program) program {
	return mode.and(read(func(c *CPU, in uint8) { c.cmp(in, c.operand) }), idle(nil))
}

// implied reads the next byte without taking it, then idles.
func implied(idles int, work func(*CPU)) program {
	p := program{peek(func(c *CPU, _ uint8) { work(c) })}
	for range idles {
		p = p.and(idle(nil))
	}
	return p
}

func changing(r register, op unaryOp) program {
	return implied(0, func(c *CPU) { *r(c) = op(c, *r(c)) })
}

func moving(to, from register) program {
	return implied(0, func(c *CPU) { *to(c) = c.test(*from(c)) })
}

func flagging(idles int, off, toggle uint8) program {
	return implied(idles, func(c *CPU) { c.PSW = c.PSW&^off ^ toggle })
}

// branching fetches the offset, and ends there unless the branch is taken.
func branching(before program, taken func(*CPU) bool) program {
	return before.and(fetch(func(c *CPU, in uint8) {
		c.operand = in
		if !taken(c) {
			c.finish()
		}
	}), idle(nil), idle(branch))
}

func onFlag(flag, want uint8) program {
	return branching(nil, func(c *CPU) bool { return c.PSW&flag == want })
}

func onData(mode program, taken func(*CPU) bool) program {
	return branching(mode.and(read(keepData), idle(nil)), taken)
}

func differsFromA(c *CPU) bool { return c.data != c.A }

func pushing(r register) program {
	return program{peek(nil), push(func(c *CPU) uint8 { return *r(c) }), idle(nil)}
}

func pulling(r register) program {
	return program{peek(nil), idle(nil), pull(func(c *CPU, in uint8) { *r(c) = in })}
}

var (
	pushPCH = push(func(c *CPU) uint8 { return uint8(c.PC >> 8) })
	pushPCL = push(func(c *CPU) uint8 { return uint8(c.PC) })
	pushPSW = push(func(c *CPU) uint8 { return c.PSW })
)

func jump(c *CPU, _ uint8) { c.PC = c.address }

// firstVector serves TCALL 0 and BRK; the other TCALLs count down from it.
const firstVector = 0xFFDE

// callPage is the page that PCALL jumps into.
const callPage = 0xFF

func tableCall(n uint16) program {
	return program{peek(nil), idle(nil), pushPCH, pushPCL,
		idle(func(c *CPU, _ uint8) { c.address = firstVector - 2*n }), read(keepLow), read(toPC)}
}

func breaking() program {
	return program{peek(nil), pushPCH, pushPCL, pushPSW, idle(func(c *CPU, _ uint8) {
		c.address, c.PSW = firstVector, c.PSW&^FlagI|FlagB
	}), read(keepLow), read(toPC)}
}

// halting is SLEEP and STOP. Nothing in the console can wake the processor.
func halting() program {
	return program{peek(nil), idle(func(c *CPU, _ uint8) { c.step = 1 }), idle(nil)}
}

func readingWord(op func(c *CPU, low, high uint8), between ...cycle) program {
	return direct.and(read(keepLowDirect)).and(between...).and(read(func(c *CPU, in uint8) { op(c, c.data, in) }))
}

// steppingWord is INCW and DECW: it writes the low byte before it reads the high.
func steppingWord(by uint16) program {
	return direct.and(
		read(func(c *CPU, in uint8) {
			sum := uint16(in) + by
			c.data, c.operand = uint8(sum), uint8(sum>>8)
		}),
		write(regData, nextDirect),
		read(func(c *CPU, in uint8) {
			low := c.data
			c.data = in + c.operand
			c.testWord(low, c.data)
		}),
		write(regData, nil))
}

// testingBits is TSET1 and TCLR1, which read their target twice.
func testingBits(change func(value, a uint8) uint8) program {
	return absolute.and(read(func(c *CPU, in uint8) {
		c.test(c.A - in)
		c.data = change(in, c.A)
	}), read(nil), write(regData, nil))
}

// carryWithBit sets C from bit 0 of op's result.
func carryWithBit(op func(carry, bit uint8) uint8, after ...cycle) program {
	return absoluteBit.and(read(func(c *CPU, in uint8) {
		c.PSW = c.PSW&^FlagC | op(c.PSW, in>>(c.operand&7))&FlagC
	})).and(after...)
}

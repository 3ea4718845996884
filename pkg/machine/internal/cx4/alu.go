package cx4

func signed(value uint32) int32 { return int32(value<<8) >> 8 }

// shiftedA is A times 1, 2, $100 or $10000.
func (c *Cx4) shiftedA(op instruction) uint32 {
	return c.a << ("\x00\x01\x08\x10"[op.middle()] & 31) & wordMask
}

// distance is how far a shift goes: five bits of its operand, and nowhere if that is more than a word.
func (c *Cx4) distance(op instruction) uint32 {
	if by := c.operand(op) & 31; by <= 24 {
		return by
	}
	return 0
}

func (c *Cx4) setA(value uint32) {
	c.a = value & wordMask
	c.n, c.z = c.a&signBit != 0, c.a == 0
}

func (c *Cx4) add(x, y, carry uint32) uint32 {
	sum := x + y + carry
	c.c, c.v = sum > wordMask, ^(x^y)&(x^sum)&signBit != 0
	sum &= wordMask
	c.n, c.z = sum&signBit != 0, sum == 0
	return sum
}

// subtract clears the carry on a borrow.
func (c *Cx4) subtract(x, y uint32) uint32 { return c.add(x, ^y&wordMask, 1) }

func (c *Cx4) extendSign(op instruction) {
	const fromByte, fromWord = 1, 2
	switch op.middle() {
	case fromByte:
		c.setA(uint32(int8(c.a)))
	case fromWord:
		c.setA(uint32(int16(c.a)))
	}
}

package w65816

// flag sets N and Z from a result, and returns it cut to its width.
func (c *CPU) flag(value uint16, w width) uint16 {
	value &= w.mask
	c.Zero, c.Negative = value == 0, value&w.sign != 0
	return value
}

func (c *CPU) lda(value uint16) { c.setA(c.flag(value, c.m)) }
func (c *CPU) ldx(value uint16) { c.X = c.flag(value, c.x) }
func (c *CPU) ldy(value uint16) { c.Y = c.flag(value, c.x) }

func (c *CPU) ora(value uint16) { c.lda(c.A | value) }
func (c *CPU) and(value uint16) { c.lda(c.A & value) }
func (c *CPU) eor(value uint16) { c.lda(c.A ^ value) }

func (c *CPU) compare(register, value uint16, w width) {
	register &= w.mask
	c.Carry = register >= value
	c.flag(register-value, w)
}

func (c *CPU) cmp(value uint16) { c.compare(c.A, value, c.m) }
func (c *CPU) cpx(value uint16) { c.compare(c.X, value, c.x) }
func (c *CPU) cpy(value uint16) { c.compare(c.Y, value, c.x) }

func (c *CPU) bit(value uint16) {
	c.Negative, c.Overflow = value&c.m.sign != 0, value&(c.m.sign>>1) != 0
	c.test(value)
}

// test is all that BIT does to an immediate operand.
func (c *CPU) test(value uint16) { c.Zero = c.A&value == 0 }

func (c *CPU) tsb(value uint16) uint16 {
	c.test(value)
	return value | c.A
}

func (c *CPU) trb(value uint16) uint16 {
	c.test(value)
	return value &^ c.A
}

func (c *CPU) inc(value uint16) uint16 { return c.flag(value+1, c.m) }
func (c *CPU) dec(value uint16) uint16 { return c.flag(value-1, c.m) }

func (c *CPU) asl(value uint16) uint16 {
	c.Carry = value&c.m.sign != 0
	return c.flag(value<<1, c.m)
}

func (c *CPU) lsr(value uint16) uint16 {
	c.Carry = value&1 != 0
	return c.flag(value>>1, c.m)
}

func (c *CPU) rol(value uint16) uint16 {
	result := value<<1 | uint16(bitOf(c.Carry))
	c.Carry = value&c.m.sign != 0
	return c.flag(result, c.m)
}

func (c *CPU) ror(value uint16) uint16 {
	result := value>>1 | uint16(bitOf(c.Carry))*c.m.sign
	c.Carry = value&1 != 0
	return c.flag(result, c.m)
}

func (c *CPU) adc(value uint16) {
	if c.Decimal {
		c.addDecimal(value, false)
		return
	}
	c.addBinary(value)
}

func (c *CPU) sbc(value uint16) {
	if c.Decimal {
		c.addDecimal(^value&c.m.mask, true)
		return
	}
	c.addBinary(^value & c.m.mask)
}

func (c *CPU) addBinary(value uint16) {
	sum := uint32(c.A&c.m.mask) + uint32(value) + uint32(bitOf(c.Carry))
	c.Carry = sum > uint32(c.m.mask)
	c.Overflow = c.overflows(value, uint16(sum))
	c.lda(uint16(sum))
}

func (c *CPU) overflows(value, sum uint16) bool { return (c.A^sum)&(value^sum)&c.m.sign != 0 }

// addDecimal adds a digit at a time. V comes from the top digit before it is
// corrected, and digits above 9 carry as they do in the chip.
func (c *CPU) addDecimal(value uint16, subtract bool) {
	var sum uint16
	for shift := 0; c.m.mask>>shift != 0; shift += 4 {
		digit := c.A>>shift&15 + value>>shift&15 + uint16(bitOf(c.Carry))
		c.Overflow = c.overflows(value, digit<<shift)
		if subtract {
			if c.Carry = digit > 15; !c.Carry {
				digit -= 6
			}
		} else if c.Carry = digit > 9; c.Carry {
			digit += 6
		}
		sum |= digit & 15 << shift
	}
	c.lda(sum)
}

func (c *CPU) xba() {
	c.idle()
	c.idle()
	c.A = c.A<<8 | c.A>>8
	c.flag(c.A, byteWide)
}

func bitOf(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

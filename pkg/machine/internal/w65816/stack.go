package w65816

// In emulation mode the 6502's instructions wrap the stack in page 1 on every
// byte. The 65C816's own run freely, and confine S only when they end.

const stackPage = 0x0100

func (c *CPU) confineStack() {
	if c.Emulation {
		c.S = stackPage | c.S&0xff
	}
}

func (c *CPU) pushFree(value uint8) {
	c.write(uint32(c.S), value)
	c.S--
}

func (c *CPU) pullFree() uint8 {
	c.S++
	return c.read(uint32(c.S))
}

func (c *CPU) push(value uint8) {
	c.pushFree(value)
	c.confineStack()
}

func (c *CPU) pull() uint8 {
	c.S++
	c.confineStack()
	return c.read(uint32(c.S))
}

func (c *CPU) pushWord(value uint16) {
	c.push(uint8(value >> 8))
	c.push(uint8(value))
}

func (c *CPU) pullWord() uint16 {
	if c.Emulation {
		low := c.pull()
		return word(low, c.pull())
	}
	return c.pullWordFree()
}

func (c *CPU) pullWordFree() uint16 {
	c.S += 2
	return c.readWord(uint32(c.S-1) | inBank0)
}

// pushLastWord ends one of the 65C816's own instructions with a push.
func (c *CPU) pushLastWord(value uint16) {
	c.pushFree(uint8(value >> 8))
	c.push(uint8(value))
}

func (c *CPU) pushRegister(value uint16, short bool) {
	c.idle()
	if !short {
		c.push(uint8(value >> 8))
	}
	c.push(uint8(value))
}

func (c *CPU) pullRegister(short bool) uint16 {
	c.idleTwice()
	if short {
		return uint16(c.pull())
	}
	return c.pullWordFree()
}

func (c *CPU) idleTwice() {
	c.idle()
	c.idle()
}

func (c *CPU) pushByte(value uint8) { c.pushRegister(uint16(value), true) }

func (c *CPU) plp() { c.setStatus(uint8(c.pullRegister(true))) }

func (c *CPU) plb() {
	c.idleTwice()
	c.DB = uint8(c.flag(uint16(c.pullFree()), byteWide))
	c.confineStack()
}

func (c *CPU) phd() {
	c.idle()
	c.pushLastWord(c.D)
}

func (c *CPU) pld() {
	c.D = c.flag(c.pullRegister(false), wordWide)
	c.confineStack()
}

func (c *CPU) per() {
	offset := c.fetchWord()
	c.idle()
	c.pushLastWord(c.PC + offset)
}

func (c *CPU) setStack(value uint16) {
	c.finalIdle()
	c.S = value
	c.confineStack()
}

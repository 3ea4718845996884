package w65816

func (c *CPU) branch(taken bool) {
	offset := int8(c.fetch())
	if !taken {
		return
	}
	target := c.PC + uint16(offset)
	if c.Emulation && (target^c.PC)>>8 != 0 {
		c.idle()
	}
	c.idle()
	c.PC = target
	if offset < 0 {
		c.jumpedBack()
	}
}

func (c *CPU) brl() {
	offset := c.fetchWord()
	c.idle()
	c.jump(c.PC + offset)
}

func (c *CPU) jump(target uint16) {
	back := target < c.PC
	c.PC = target
	if back {
		c.jumpedBack()
	}
}

func (c *CPU) jumpLong(target uint32) {
	c.PB = uint8(target >> 16)
	c.jump(uint16(target))
}

// indexedVector reads the target of JMP and JSR (a,X), from the program bank.
func (c *CPU) indexedVector(base uint16) uint16 {
	c.idle()
	return c.readPair(long(c.PB, base+c.X), long(c.PB, base+c.X+1))
}

func (c *CPU) jsr() {
	target := c.fetchWord()
	c.idle()
	c.pushWord(c.PC - 1)
	c.PC = target
}

func (c *CPU) jsrIndexed() {
	low := c.fetch()
	c.pushFree(uint8(c.PC >> 8))
	c.pushFree(uint8(c.PC))
	c.PC = c.indexedVector(word(low, c.fetch()))
	c.confineStack()
}

func (c *CPU) jsl() {
	target := c.fetchWord()
	c.pushFree(c.PB)
	c.idle()
	bank := c.fetch()
	c.pushLastWord(c.PC - 1)
	c.PB, c.PC = bank, target
}

func (c *CPU) rts() {
	c.idleTwice()
	c.PC = c.pullWord() + 1
	c.idle()
}

func (c *CPU) rtl() {
	c.idleTwice()
	c.PC = c.pullWordFree() + 1
	c.PB = c.pullFree()
	c.confineStack()
}

// move is one byte of MVN (step 1) or MVP (step -1). The instruction repeats
// itself by backing up, so interrupts fall between bytes.
func (c *CPU) move(step int16) {
	banks := c.fetchWord()
	c.DB = uint8(banks)
	c.write(long(c.DB, c.Y), c.read(long(uint8(banks>>8), c.X)))
	c.idleTwice()
	c.X = (c.X + uint16(step)) & c.x.mask
	c.Y = (c.Y + uint16(step)) & c.x.mask
	if c.A--; c.A != 0xffff {
		c.PC -= 3
	}
}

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
	c.branchTo(target)
	if offset < 0 {
		c.jumpedBack()
	}
}

func (c *CPU) brl() {
	offset := c.fetchWord()
	c.idle()
	c.branchTo(c.PC + offset)
	if int16(offset) < 0 {
		c.jumpedBack()
	}
}

func (c *CPU) branchTo(target uint16) {
	if c.PC = target; target&1 != 0 {
		c.waitForROM()
	}
}

func (c *CPU) jump(target uint16) {
	back := target < c.PC
	c.land(target)
	if back {
		c.jumpedBack()
	}
}

// land is the end of a jump, call or return.
func (c *CPU) land(target uint16) {
	c.PC = target
	c.waitForROM()
}

func (c *CPU) waitForROM() {
	if c.JumpedToROM != nil && inSA1ROM(c.programCounter()) {
		c.JumpedToROM()
	}
}

func inSA1ROM(address uint32) bool { return address >= 0xc00000 || address&0x408000 == 0x8000 }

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
	c.land(target)
}

func (c *CPU) jsrIndexed() {
	low := c.fetch()
	c.pushFree(uint8(c.PC >> 8))
	c.pushFree(uint8(c.PC))
	c.land(c.indexedVector(word(low, c.fetch())))
	c.confineStack()
}

func (c *CPU) jsl() {
	target := c.fetchWord()
	c.pushFree(c.PB)
	c.idle()
	bank := c.fetch()
	c.pushLastWord(c.PC - 1)
	c.PB = bank
	c.land(target)
}

func (c *CPU) rts() {
	c.idleTwice()
	target := c.pullWord() + 1
	c.idle()
	c.land(target)
}

func (c *CPU) rtl() {
	c.idleTwice()
	target := c.pullWordFree() + 1
	c.PB = c.pullFree()
	c.land(target)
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

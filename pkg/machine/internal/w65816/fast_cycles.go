package w65816

// Each of these is one or two of the bus cycles in cycles.go, done without the
// Bus where the horizon allows. fast_horizon.go says why that is exact.

func (c *CPU) idle() {
	if end := c.Now + c.idleCost; end < c.horizon {
		c.Now = end
		c.Cycles++
		return
	}
	c.busIdle()
}

// finalIdle is the second cycle of a one-byte instruction. It becomes a read
// of the next opcode when an interrupt is about to be taken (test_irq4200).
func (c *CPU) finalIdle() {
	if end := c.Now + c.idleCost; end < c.horizon {
		c.Now = end
		c.Cycles++
		return
	}
	c.busFinalIdle()
}

func (c *CPU) read(address uint32) uint8 {
	data, cost := c.ReadPage(address)
	if end := c.Now + cost; end < c.horizon {
		value := data[address&pageMask]
		c.Now, c.MDR = end, value
		c.Cycles++
		return value
	}
	return c.busRead(address)
}

func (c *CPU) write(address uint32, value uint8) {
	data, cost := c.WritePage(address)
	if end := c.Now + cost; end < c.horizon {
		cell := &data[address&pageMask]
		c.loop.changed |= uint32(*cell ^ value)
		*cell, c.Now, c.MDR = value, end, value
		c.Cycles++
		return
	}
	c.busWrite(address, value)
}

// readWord is two read cycles, in one step when both fall in a page and before the horizon.
func (c *CPU) readWord(address uint32) uint16 {
	data, cost := c.ReadPage(address)
	if i, end := address&pageMask, c.Now+2*cost; end < c.horizon && i < pageMask {
		low, high := data[i], data[i+1]
		c.Now, c.MDR = end, high
		c.Cycles += 2
		return word(low, high)
	}
	return c.readPair(address, following(address))
}

func (c *CPU) writeWord(address uint32, value uint16) {
	data, cost := c.WritePage(address)
	if i, end := address&pageMask, c.Now+2*cost; end < c.horizon && i < pageMask {
		low, high := uint8(value), uint8(value>>8)
		c.loop.changed |= uint32(word(data[i], data[i+1]) ^ value)
		data[i], data[i+1] = low, high
		c.Now, c.MDR = end, high
		c.Cycles += 2
		return
	}
	c.writePair(address, value)
}

func (c *CPU) fetchWord() uint16 {
	address := c.programCounter()
	c.PC += 2
	data, cost := c.ReadPage(address)
	if i, end := address&pageMask, c.Now+2*cost; end < c.horizon && i < pageMask {
		low, high := data[i], data[i+1]
		c.Now, c.MDR = end, high
		c.Cycles += 2
		return word(low, high)
	}
	return c.readPair(address, long(c.PB, c.PC-1))
}

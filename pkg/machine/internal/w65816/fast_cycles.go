package w65816

// Each of these is one or two of the bus cycles in cycles.go, done without the
// Bus where the horizon allows. fast_horizon.go says why that is exact.

func (c *CPU) idle() {
	if end := c.Now + c.idleCost; end < c.horizon {
		c.Now = end
		return
	}
	c.busIdle()
}

// finalIdle is the second cycle of a one-byte instruction. It becomes a read
// of the next opcode when an interrupt is about to be taken (test_irq4200).
func (c *CPU) finalIdle() {
	if end := c.Now + c.idleCost; end < c.horizon {
		c.Now = end
		return
	}
	c.busFinalIdle()
}

func (c *CPU) read(address uint32) uint8 {
	p := &c.reads[pageOf(address)]
	if end := c.Now + p.cost; end < c.horizon {
		value := p.data[address&pageMask]
		c.Now, c.MDR = end, value
		return value
	}
	return c.busRead(address)
}

func (c *CPU) write(address uint32, value uint8) {
	p := &c.writes[pageOf(address)]
	if end := c.Now + p.cost; end < c.horizon {
		cell := &p.data[address&pageMask]
		c.loop.changed |= *cell ^ value
		*cell, c.Now, c.MDR = value, end, value
		return
	}
	c.busWrite(address, value)
}

// readWord is two read cycles, in one step when both fall in a page and before the horizon.
func (c *CPU) readWord(address uint32) uint16 {
	p, i := &c.reads[pageOf(address)], address&pageMask
	if end := c.Now + 2*p.cost; end < c.horizon && i < pageMask {
		low, high := p.data[i], p.data[i+1]
		c.Now, c.MDR = end, high
		return word(low, high)
	}
	return c.readPair(address, following(address))
}

func (c *CPU) writeWord(address uint32, value uint16) {
	p, i := &c.writes[pageOf(address)], address&pageMask
	if end := c.Now + 2*p.cost; end < c.horizon && i < pageMask {
		low, high := uint8(value), uint8(value>>8)
		c.loop.changed |= (p.data[i] ^ low) | (p.data[i+1] ^ high)
		p.data[i], p.data[i+1] = low, high
		c.Now, c.MDR = end, high
		return
	}
	c.writePair(address, value)
}

func (c *CPU) fetchWord() uint16 {
	address := c.programCounter()
	c.PC += 2
	p, i := &c.reads[pageOf(address)], address&pageMask
	if end := c.Now + 2*p.cost; end < c.horizon && i < pageMask {
		low, high := p.data[i], p.data[i+1]
		c.Now, c.MDR = end, high
		return word(low, high)
	}
	return c.readPair(address, long(c.PB, c.PC-1))
}

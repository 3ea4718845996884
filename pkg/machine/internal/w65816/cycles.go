package w65816

// inBank0 marks an address whose second byte wraps in bank 0 instead of
// carrying into the next bank.
const inBank0 = 1 << 24

const addressMask = 1<<24 - 1

// following is the address of the high byte of the word at address.
func following(address uint32) uint32 {
	if address&inBank0 != 0 {
		return (address + 1) & 0xffff
	}
	return (address + 1) & addressMask
}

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

//go:noinline
func (c *CPU) readPair(low, high uint32) uint16 {
	value := c.read(low)
	return word(value, c.read(high))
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

//go:noinline
func (c *CPU) writePair(address uint32, value uint16) {
	c.write(address, uint8(value))
	c.write(following(address), uint8(value>>8))
}

func (c *CPU) programCounter() uint32 { return uint32(c.PB)<<16 | uint32(c.PC) }

func (c *CPU) fetch() uint8 {
	address := c.programCounter()
	c.PC++
	return c.read(address)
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

func word(low, high uint8) uint16 { return uint16(high)<<8 | uint16(low) }

func long(bank uint8, offset uint16) uint32 { return uint32(bank)<<16 | uint32(offset) }

// The Bus's cycles stay out of line so that the fast ones stay small enough to inline.

//go:noinline
func (c *CPU) busIdle() {
	c.Sample()
	c.bus.Idle()
}

//go:noinline
func (c *CPU) busFinalIdle() {
	c.Sample()
	if c.interruptDue() {
		c.bus.Read(c.programCounter())
		return
	}
	c.bus.Idle()
}

//go:noinline
func (c *CPU) busRead(address uint32) uint8 {
	c.Sample()
	return c.bus.Read(address & addressMask)
}

//go:noinline
func (c *CPU) busWrite(address uint32, value uint8) {
	c.Sample()
	if p := c.writes[pageOf(address)].data; p == nil && !c.BusDisturbs || p != nil && p[address&pageMask] != value {
		c.Disturb()
	}
	c.bus.Write(address&addressMask, value)
	c.MDR = value
}

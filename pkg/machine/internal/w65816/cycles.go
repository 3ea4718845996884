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

//go:noinline
func (c *CPU) readPair(low, high uint32) uint16 {
	value := c.read(low)
	return word(value, c.read(high))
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
	if p := c.Writable(address); p == nil && !c.BusInvalidatesIdleLoop || p != nil && p[address&pageMask] != value {
		c.InvalidateIdleLoop()
	}
	c.bus.Write(address&addressMask, value)
	c.MDR = value
}

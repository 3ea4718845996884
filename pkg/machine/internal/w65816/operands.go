package w65816

// width describes an 8-bit or a 16-bit operand, so that one function serves both.
type width struct {
	mask, sign uint16
	key        uint16 // for the fast path
}

var (
	byteWide = width{0x00ff, 0x0080, 0x100}
	wordWide = width{0xffff, 0x8000, 0}
)

func widthOf(short bool) width {
	if short {
		return byteWide
	}
	return wordWide
}

func (c *CPU) load(address uint32, short bool) uint16 {
	if short {
		return uint16(c.read(address))
	}
	return c.readWord(address)
}

// loadM reads an operand as wide as the accumulator, and loadX one as wide as the index registers.
func (c *CPU) loadM(address uint32) uint16 { return c.load(address, c.ShortM) }
func (c *CPU) loadX(address uint32) uint16 { return c.load(address, c.ShortX) }

func (c *CPU) immediateM() uint16 {
	if c.ShortM {
		return uint16(c.fetch())
	}
	return c.fetchWord()
}

func (c *CPU) immediateX() uint16 {
	if c.ShortX {
		return uint16(c.fetch())
	}
	return c.fetchWord()
}

func (c *CPU) store(address uint32, value uint16, short bool) {
	if short {
		c.write(address, uint8(value))
		return
	}
	c.writeWord(address, value)
}

func (c *CPU) sta(address uint32) { c.store(address, c.A, c.ShortM) }
func (c *CPU) stz(address uint32) { c.store(address, 0, c.ShortM) }
func (c *CPU) stx(address uint32) { c.store(address, c.X, c.ShortX) }
func (c *CPU) sty(address uint32) { c.store(address, c.Y, c.ShortX) }

// modify begins a read-modify-write instruction, and writeBack ends it.
// In emulation mode the old value is written back first, as on a 6502.
func (c *CPU) modify(address uint32) uint16 {
	c.target = address
	value := c.loadM(address)
	if c.Emulation {
		c.write(address, uint8(value))
	} else {
		c.idle()
	}
	return value
}

// writeBack stores the high byte first.
func (c *CPU) writeBack(value uint16) {
	if !c.ShortM {
		c.write(following(c.target), uint8(value>>8))
	}
	c.write(c.target, uint8(value))
}

// modifyA begins a read-modify-write instruction on the accumulator, and setA ends it.
func (c *CPU) modifyA() uint16 {
	c.finalIdle()
	return c.A & c.m.mask
}

// setA leaves the high byte alone when the accumulator is 8 bits wide.
func (c *CPU) setA(value uint16) { c.A = c.A&^c.m.mask | value }

// implied spends a one-byte instruction's second cycle and passes its operand on.
func (c *CPU) implied(value uint16) uint16 {
	c.finalIdle()
	return value
}

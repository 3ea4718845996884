package w65816

// Each addressing mode runs its cycles and returns the operand's address.

// directPage is the address offset bytes into the direct page. In emulation
// mode an aligned page wraps as the 6502's does.
func (c *CPU) directPage(offset uint16) uint32 {
	if c.Emulation && uint8(c.D) == 0 {
		offset &= 0xff
	}
	return uint32(c.D+offset) | inBank0
}

// directOffset fetches the operand; adding an unaligned D costs a cycle.
func (c *CPU) directOffset() uint16 {
	offset := c.fetch()
	if uint8(c.D) != 0 {
		c.idle()
	}
	return uint16(offset)
}

func (c *CPU) direct() uint32 {
	offset := c.directOffset()
	return uint32(c.D+offset) | inBank0
}

func (c *CPU) directIndexed(index uint16) uint32 {
	offset := c.directOffset()
	c.idle()
	return c.directPage(offset + index)
}

func (c *CPU) directX() uint32 { return c.directIndexed(c.X) }
func (c *CPU) directY() uint32 { return c.directIndexed(c.Y) }

func (c *CPU) absolute() uint32 {
	offset := c.fetchWord()
	return long(c.DB, offset)
}

// indexedForRead spends a cycle on the carry only if there is one or the index is 16 bits.
func (c *CPU) indexedForRead(base uint32, index uint16) uint32 {
	address := base + uint32(index)
	if !c.ShortX || (address^base)>>8 != 0 {
		c.idle()
	}
	return address & addressMask
}

func (c *CPU) indexedForWrite(base uint32, index uint16) uint32 {
	c.idle()
	return (base + uint32(index)) & addressMask
}

func (c *CPU) absoluteX() uint32      { return c.indexedForRead(c.absolute(), c.X) }
func (c *CPU) absoluteY() uint32      { return c.indexedForRead(c.absolute(), c.Y) }
func (c *CPU) absoluteXWrite() uint32 { return c.indexedForWrite(c.absolute(), c.X) }
func (c *CPU) absoluteYWrite() uint32 { return c.indexedForWrite(c.absolute(), c.Y) }

func (c *CPU) absoluteLong() uint32 {
	offset := c.fetchWord()
	return long(c.fetch(), offset)
}

func (c *CPU) absoluteLongX() uint32 { return (c.absoluteLong() + uint32(c.X)) & addressMask }

// indirect is (dp).
func (c *CPU) indirect() uint32 {
	offset := c.directOffset()
	if c.Emulation {
		return long(c.DB, c.readPair(c.directPage(offset), c.directPage(offset+1)))
	}
	return long(c.DB, c.readWord(uint32(c.D+offset)|inBank0))
}

// indirectX is (dp,X). In emulation mode the pointer's second byte stays in the
// page of its first even when D is not aligned (gilyon's cputest).
func (c *CPU) indirectX() uint32 {
	pointer := c.directX()
	if c.Emulation {
		return long(c.DB, c.readPair(pointer, pointer&^0xff|(pointer+1)&0xff))
	}
	return long(c.DB, c.readWord(pointer))
}

func (c *CPU) indirectY() uint32      { return c.indexedForRead(c.indirect(), c.Y) }
func (c *CPU) indirectYWrite() uint32 { return c.indexedForWrite(c.indirect(), c.Y) }

// indirectLong is [dp], which never wraps in the page.
func (c *CPU) indirectLong() uint32 { return c.readLongPointer(uint16(c.direct())) }

func (c *CPU) readLongPointer(pointer uint16) uint32 {
	offset := c.readWord(uint32(pointer) | inBank0)
	return long(c.read(uint32(pointer+2)), offset)
}

func (c *CPU) indirectLongY() uint32 { return (c.indirectLong() + uint32(c.Y)) & addressMask }

// stackRelative is d,S.
func (c *CPU) stackRelative() uint32 {
	offset := c.fetch()
	c.idle()
	return uint32(c.S+uint16(offset)) | inBank0
}

// stackIndirectY is (d,S),Y.
func (c *CPU) stackIndirectY() uint32 {
	return c.indexedForWrite(long(c.DB, c.readWord(c.stackRelative())), c.Y)
}

package w65816

// The bits of the status register.
const (
	flagC = 1 << iota
	flagZ
	flagI
	flagD
	flagX // the break flag, when pushed in emulation mode
	flagM
	flagV
	flagN
)

func (c *CPU) status() uint8 {
	return bitOf(c.Carry)*flagC | bitOf(c.Zero)*flagZ | bitOf(c.NoIRQ)*flagI | bitOf(c.Decimal)*flagD |
		bitOf(c.ShortX)*flagX | bitOf(c.ShortM)*flagM | bitOf(c.Overflow)*flagV | bitOf(c.Negative)*flagN
}

func (c *CPU) setStatus(p uint8) {
	c.Carry, c.Zero, c.Decimal = p&flagC != 0, p&flagZ != 0, p&flagD != 0
	c.ShortX, c.ShortM = p&flagX != 0, p&flagM != 0
	c.Overflow, c.Negative = p&flagV != 0, p&flagN != 0
	c.constrain()
	c.setNoIRQ(p&flagI != 0)
}

func (c *CPU) setNoIRQ(set bool) {
	wasSet := c.NoIRQ
	if c.NoIRQ = set; c.Unmasked != nil && wasSet && !set {
		c.Unmasked()
	}
	if c.IRQ {
		c.dropHorizon()
	}
}

// constrain applies what emulation mode and the register widths force on the registers.
func (c *CPU) constrain() {
	if c.Emulation {
		c.ShortM, c.ShortX = true, true
		c.confineStack()
	}
	c.m, c.x = widthOf(c.ShortM), widthOf(c.ShortX)
	c.X &= c.x.mask
	c.Y &= c.x.mask
}

// changeStatus is REP and SEP. They nearly always touch only the widths and the carry.
func (c *CPU) changeStatus(set bool) {
	bits := c.fetch()
	c.idle()
	if bits&^(flagM|flagX|flagC) != 0 {
		c.setStatus(c.status()&^bits | bits*bitOf(set))
		return
	}
	if bits&flagM != 0 {
		c.ShortM = set
	}
	if bits&flagX != 0 {
		c.ShortX = set
	}
	if bits&flagC != 0 {
		c.Carry = set
	}
	c.constrain()
}

func (c *CPU) setFlag(flag *bool, set bool) {
	c.finalIdle()
	*flag = set
}

// setInterruptFlag changes I after the sample, so CLI and SEI act one instruction late.
func (c *CPU) setInterruptFlag(set bool) {
	c.finalIdle()
	c.setNoIRQ(set)
}

func (c *CPU) xce() {
	c.finalIdle()
	c.Carry, c.Emulation = c.Emulation, c.Carry
	c.constrain()
}

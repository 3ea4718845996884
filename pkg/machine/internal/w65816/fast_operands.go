package w65816

// OperandBus is a Bus that can run the one or two cycles of an operand in one call.
// It does so only if that is the same as a Read or Write of each byte, during which
// no interrupt line rises, and otherwise does nothing and reports false.
type OperandBus interface {
	ReadOperand(address uint32, wide bool) (value uint16, done bool)
	WriteOperand(address uint32, value uint16, wide bool) (done bool)
}

// These end an instruction of the fast path. No line is active then, so no Sample is needed.

func (c *CPU) loadOperand(address uint32, short bool) uint16 {
	if c.operands != nil {
		if value, done := c.operands.ReadOperand(address, !short); done {
			return value
		}
	}
	return c.load(address, short)
}

func (c *CPU) storeOperand(address uint32, value uint16, short bool) {
	if c.operands == nil || !c.operands.WriteOperand(address, value, !short) {
		c.store(address, value, short)
		return
	}
	if c.InvalidateIdleLoop(); !short {
		value >>= 8
	}
	c.MDR = uint8(value)
}

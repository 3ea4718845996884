package machine

// The multiplier and divider run late: they catch up with the processor's count of
// cycles when a register shows them or starts them, and when the frame ends.

func (b *bus) catchUpMath() {
	m, steps := &b.io.math, b.cpu.Cycles-b.mathClock
	b.mathClock = b.cpu.Cycles
	if steps >= uint32(m.stepsLeft) && m.busy() && !b.reference {
		m.finish()
	}
	for ; steps > 0 && m.busy(); steps-- {
		m.step()
	}
}

// finish takes all the steps at once where it can. They are long multiplication and long division in binary.
func (m *mathState) finish() {
	switch divisor := uint16(m.shifter >> divideSteps); {
	case m.isMultiplying:
		m.rdmpy += uint16(m.shifter) * (m.rddiv & (1<<m.stepsLeft - 1))
		m.rddiv, m.shifter, m.stepsLeft = m.rddiv>>m.stepsLeft, m.shifter<<m.stepsLeft, 0
	case m.stepsLeft == divideSteps && divisor != 0 && uint16(m.shifter) == 0:
		m.rddiv, m.rdmpy, m.shifter, m.stepsLeft = m.rdmpy/divisor, m.rdmpy%divisor, uint32(divisor), 0
	}
}

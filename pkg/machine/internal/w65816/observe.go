package w65816

// Connect changes the Bus. While the horizon is zero, begins is called before each
// instruction, interrupt and reset, and again when one goes on after a Halt. It may be nil.
func (c *CPU) Connect(bus Bus, begins func()) {
	c.bus, c.begins = bus, begins
	c.operands, _ = bus.(OperandBus)
	c.InvalidateIdleLoop()
}

// Upcoming is what the processor is about to run.
type Upcoming struct {
	Address uint32
	Status  uint8
	// Interrupt is set for a reset too.
	Interrupt bool
	// Opcode is known only if MidInstruction.
	Opcode uint8
}

// Next is for the function that Connect was given.
func (c *CPU) Next() Upcoming {
	next := Upcoming{Address: c.programCounter(), Status: c.status(), Interrupt: c.activity == resetting || c.interruptDue()}
	if c.activity == fetched {
		if next.Interrupt = c.opcode == opInterrupt; !next.Interrupt {
			next.Address, next.Opcode = long(c.PB, c.PC-1), uint8(c.opcode)
		}
	}
	return next
}

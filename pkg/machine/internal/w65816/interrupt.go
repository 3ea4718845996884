package w65816

// The addresses of the vectors in native mode.
const (
	vectorCOP   = 0xffe4
	vectorBRK   = 0xffe6
	vectorNMI   = 0xffea
	vectorIRQ   = 0xffee
	vectorReset = 0xfffc

	emulationVectors = 0x10 // how far above the native ones they stand
)

// Opcodes beyond the instruction set.
const (
	opInterrupt = 0x100 + iota
	opReturn    // Run is to return
	opNone      // a cycle passed and no instruction began
)

// Sample looks at the interrupt lines, as the processor does at the start of
// each cycle. What it saw before an instruction's last cycle decides whether an
// interrupt follows. Fast cycles need no sample: none runs while a line is active.
func (c *CPU) Sample() {
	if c.SkipSample {
		c.SkipSample = false
		return
	}
	c.sawNMI, c.sawIRQ = c.NMI, c.IRQ && !c.NoIRQ
}

func (c *CPU) interruptDue() bool { return c.sawNMI || c.sawIRQ }

// MidInstruction reports whether Halt stopped the processor after an opcode fetch.
func (c *CPU) MidInstruction() bool { return c.activity == fetched }

// begin starts an instruction that the page tables cannot fetch, or an interrupt.
func (c *CPU) begin() uint16 {
	if c.Yield || c.Halt || c.Now >= c.sliceEnd {
		return opReturn
	}
	if c.begins != nil && !c.Asleep() {
		c.begins()
	}
	switch c.activity {
	case fetched:
		c.activity = running
		op := c.opcode
		c.opcode = 0
		return op
	case waiting, stopped:
		c.sleep()
		return opNone
	case resetting:
		c.resetSequence()
		return opNone
	}
	op := uint16(opInterrupt)
	if c.interruptDue() {
		c.busRead(c.programCounter())
	} else {
		op = uint16(c.fetch())
	}
	if c.Halt {
		c.activity, c.opcode = fetched, op
		return opReturn
	}
	return op
}

func (c *CPU) suspend(until activity) {
	if c.activity = until; c.Unmasked != nil {
		c.Unmasked()
	}
	c.dropHorizon()
	c.sleep()
}

// sleep is one cycle of WAI or STP, after all those that end before the next
// event, in which nothing can happen.
func (c *CPU) sleep() {
	awake := c.activity == waiting && (c.NMI || c.IRQ) && !c.SkipSample
	if !awake && !c.SkipSample && !c.Yield && c.nextEvent > c.Now {
		c.skip(c.idleCost, 1, forever)
	}
	c.busIdle()
	if awake {
		c.activity, c.SkipSample = running, true
		c.busIdle()
	}
}

// interrupt is the rest of an IRQ or NMI after its first cycle. An NMI that
// arrives before the vector is chosen takes the IRQ's place.
func (c *CPU) interrupt() {
	vector := uint16(vectorIRQ)
	if c.sawNMI {
		vector, c.NMI = vectorNMI, false
	}
	status := c.status() &^ (bitOf(c.Emulation) * flagX)
	c.maskEarly()
	c.idle()
	c.enter(vector, status)
}

// Breaks tells of the BRKs that have run. It is no part of the state.
type Breaks struct {
	// InFrame counts them, until the owner clears it.
	InFrame int
	// Last is the address of the latest, and Handler where it led, if any was Entered.
	Last    uint32
	Handler uint16
	Entered bool
}

func (c *CPU) brk() {
	at, vector := uint32(c.PB)<<16|uint32(c.PC-1), uint16(vectorBRK)
	if c.fetch(); c.Emulation {
		vector = vectorIRQ
	}
	c.enter(vector, c.status())
	c.Breaks = Breaks{InFrame: c.Breaks.InFrame + 1, Last: at, Handler: c.PC, Entered: true}
}

func (c *CPU) cop() {
	c.fetch()
	c.enter(vectorCOP, c.status())
}

func (c *CPU) enter(vector uint16, status uint8) {
	if c.Emulation {
		vector += emulationVectors
	} else {
		c.push(c.PB)
	}
	c.pushWord(c.PC)
	c.push(status)
	c.NoIRQ, c.Decimal, c.PB = true, false, 0
	c.PC = c.readWord(uint32(vector))
	c.InvalidateIdleLoop()
}

func (c *CPU) rti() {
	c.plp()
	target := c.pullWord()
	if !c.Emulation {
		c.PB = c.pull()
	}
	c.land(target)
}

// resetSequence is an interrupt whose three pushes are reads.
func (c *CPU) resetSequence() {
	c.activity = running
	c.read(c.programCounter())
	c.idle()
	for range 3 {
		c.read(uint32(c.S))
		c.S--
		c.confineStack()
	}
	c.PC = c.readWord(vectorReset)
}

// HeedsIRQ reports whether the level of the IRQ line makes any difference to the processor.
func (c *CPU) HeedsIRQ() bool { return !c.NoIRQ || c.activity == waiting }

// Asleep reports whether the processor is in WAI or STP, and so off the bus.
func (c *CPU) Asleep() bool { return c.activity == waiting || c.activity == stopped }

// Stopped reports whether the processor is in STP, which only a reset ends.
func (c *CPU) Stopped() bool { return c.activity == stopped }

package w65816

// trialBus runs one turn of a poll loop on a processor of its own. It holds
// only the loop's code and the polled value, so any other access fails the trial.
type trialBus struct {
	cpu   CPU
	code  *loopCode
	value uint16
	// atRead is the registers with which the first instruction has to read the value.
	atRead  Registers
	mayRead bool
	read    polledRead
	strayed bool
}

// polledRead is when in its turn a loop reads the value, and how much of it.
type polledRead struct {
	end   int32
	bytes uint32
}

// trialTurn is what a trial found.
type trialTurn struct {
	read polledRead // zero unless the first instruction is a read of the value and no more
	// repeats is set if the turn comes back to its start in its period, in the state next.
	repeats bool
	next    pollState
}

func (b *trialBus) run(code *loopCode, start pollState, value uint16) (turn trialTurn) {
	c := &b.cpu
	c.State = State{Registers: start.Registers}
	c.Loaded()
	b.code, b.value, b.read, b.strayed = code, value, polledRead{}, false
	b.atRead, b.mayRead = start.Registers, true
	b.atRead.PC = code.readPC
	for c.Now < start.period {
		c.SetSlice(c.Now+1, 0)
		// An instruction that changes the interrupt mask could let a waiting interrupt in.
		if c.Run(); b.strayed || c.activity != running || c.NoIRQ != start.NoIRQ {
			return turn
		}
		turn.read, b.mayRead = b.read, false
	}
	turn.next = pollState{c.Registers, start.period}
	turn.repeats = c.Now == start.period && c.programCounter() == code.start &&
		c.ShortM == start.ShortM && c.ShortX == start.ShortX && c.Emulation == start.Emulation
	return turn
}

// Read leaves MDR at zero, so that states do not differ by it.
func (b *trialBus) Read(address uint32) uint8 {
	c, code := &b.cpu, b.code
	if at := address - code.start; at < longestPollLoop {
		c.Now += code.fetchCost
		return code.bytes[at]
	}
	c.Now += code.readCost
	index := b.read.bytes
	if !b.mayRead || index > 1 || address != code.polled+index || c.Registers != b.atRead {
		b.strayed = true
		return 0
	}
	b.read = polledRead{c.Now, index + 1}
	return uint8(b.value >> (8 * index))
}

func (b *trialBus) Write(uint32, uint8) {
	b.cpu.Now++
	b.strayed = true
}

func (b *trialBus) Idle() { b.cpu.Now += b.cpu.idleCost }

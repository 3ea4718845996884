package w65816

// A poll loop begins with a read of one address whose value keeps changing, such
// as a coprocessor's status. The rest of each turn touches nothing but the
// registers. So a turn is a function of the registers and the value read.
//
// Nothing here decodes an instruction. A second processor runs a turn on trial
// (fast_trial.go), and the outcome is remembered for the next time that the same
// registers meet the same value. That is exact while the loop's code stays the
// same, which Enter checks.

const (
	longestPollLoop = 16 // bytes
	pollLoopCount   = 4
	maxPollStates   = 64
	outcomeBits     = 11 // of an index into the remembered outcomes
)

// A loop that only looks like a poll loop, or whose value is new on every turn,
// costs more than it saves. So each loop has a credit, counted in skipped turns,
// and is left to the interpreter for a while when that runs out.
const (
	enterCost   = 1
	trialCost   = 4
	startCredit = 64
	maxCredit   = 1024
	pausedReads = 2048
)

// The outcome of a turn is one of these.
const (
	untried   = iota
	loopEnds  // or does anything else that cannot be skipped
	nextState // plus the index of the state that the turn leads to
)

// loopCode is all that a turn depends on, apart from the registers and the value.
type loopCode struct {
	bytes               [longestPollLoop]byte
	start               uint32
	polled              uint32 // the address
	readPC              uint16 // the program counter during its read
	fetchCost, readCost int32
}

// pollState is the processor at the start of a turn that is to last period clocks.
type pollState struct {
	Registers
	period int32
}

// PollLoops remembers a few poll loops of one processor.
type PollLoops struct {
	trial trialBus
	loops [pollLoopCount]PollLoop
}

// PollLoop follows the turns of one loop without running them.
type PollLoop struct {
	trial *trialBus
	code  loopCode

	current       uint32 // an index into states
	credit, pause int32

	count  uint32
	states [maxPollStates]pollState
	reads  [maxPollStates]polledRead
	// outcomes is a hash table. An entry is a state's index, a value and, in the low byte, the outcome.
	outcomes [1 << outcomeBits]uint32
}

// NewPollLoops is for the console's processor.
func NewPollLoops() *PollLoops {
	p := new(PollLoops)
	p.trial.cpu.Init(&p.trial, Console)
	for i := range p.loops {
		p.loops[i].trial, p.loops[i].credit = &p.trial, startCredit
	}
	return p
}

func (p *PollLoops) slot(c *CPU) *PollLoop { return &p.loops[c.loop.target()/2%pollLoopCount] }

// MayBePolling reports whether c may be in the instruction to which it last jumped back, of a loop that is not paused.
func (p *PollLoops) MayBePolling(c *CPU) bool {
	if c.PC-c.loop.target() > longestInstruction {
		return false
	}
	if l := p.slot(c); l.pause > 0 && l.code.readPC == c.PC {
		l.pause--
		return false
	}
	return true
}

// Enter is called while c reads polled, in a cycle of readCost clocks, period
// clocks after its last such read. It returns nil unless that is how a loop begins.
func (p *PollLoops) Enter(c *CPU, polled uint32, readCost, period int32) *PollLoop {
	start := long(c.PB, c.loop.target())
	l := p.slot(c)
	memory, fetchCost := c.ReadPage(start)
	if memory == nil || start&pageMask > PageSize-longestPollLoop {
		return nil
	}
	bytes := [longestPollLoop]byte(memory[start&pageMask:])
	if known := &l.code; known.bytes != bytes || known.start != start || known.polled != polled || known.readPC != c.PC ||
		known.fetchCost != fetchCost || known.readCost != readCost || l.count == maxPollStates {
		l.code, l.count, l.pause = loopCode{bytes, start, polled, c.PC, fetchCost, readCost}, 0, 0
		clear(l.outcomes[:])
	}
	if l.credit -= enterCost; l.credit < 0 {
		l.credit, l.pause = startCredit, pausedReads
		return nil
	}
	state := pollState{c.Registers, period}
	state.PC, state.MDR = uint16(start), 0
	index, ok := l.find(state)
	if !ok {
		if index, ok = l.add(state, l.runTrial(state, 0).read); !ok {
			return nil
		}
	}
	l.current = index
	return l
}

// Wide reports whether the loop reads two bytes.
func (l *PollLoop) Wide() bool { return l.reads[l.current%maxPollStates].bytes == 2 }

// Repeats reports whether the turn that reads value comes round to the same read
// a period later, with no effect outside the registers. If so, it moves on to that
// turn, and any number of further turns that read the same value would leave it there.
func (l *PollLoop) Repeats(value uint16) bool {
	const spread = 0x9e3779b1 // 2^32 over the golden ratio
	key := (l.current<<16 | uint32(value)) << 8
	entry := &l.outcomes[key*spread>>(32-outcomeBits)]
	outcome := *entry ^ key
	if outcome == untried || outcome > 0xff {
		outcome = l.try(value)
		*entry = key | outcome
	}
	if outcome == loopEnds {
		return false
	}
	l.current = outcome - nextState
	return true
}

// Leave follows the skipping of some turns. It gives c the registers that it has during the read of the next.
func (l *PollLoop) Leave(c *CPU, turns int32) {
	if turns > 0 {
		pc, mdr := c.PC, c.MDR
		c.Registers = l.states[l.current].Registers
		c.PC, c.MDR = pc, mdr
	}
	l.credit = min(l.credit+turns, maxCredit)
}

func (l *PollLoop) runTrial(start pollState, value uint16) trialTurn {
	l.credit -= trialCost
	return l.trial.run(&l.code, start, value)
}

func (l *PollLoop) try(value uint16) (outcome uint32) {
	turn := l.runTrial(l.states[l.current], value)
	if !turn.repeats {
		return loopEnds
	}
	if turn.next == l.states[l.current] {
		return nextState + l.current
	}
	// A loop that keeps changing on one value is counting its turns, so none can be skipped.
	again := l.runTrial(turn.next, value)
	if !again.repeats || again.next != turn.next || again.read != turn.read {
		return loopEnds
	}
	next, ok := l.find(turn.next)
	if !ok {
		if next, ok = l.add(turn.next, again.read); !ok {
			return loopEnds
		}
	}
	return nextState + next
}

func (l *PollLoop) find(state pollState) (index uint32, ok bool) {
	for i := l.count; i > 0; i-- {
		if known := &l.states[i-1]; known.A == state.A && *known == state {
			return i - 1, true
		}
	}
	return 0, false
}

// add remembers a state, if its turn begins with the polled read and there is room.
func (l *PollLoop) add(state pollState, read polledRead) (index uint32, ok bool) {
	if read.bytes == 0 || l.count == maxPollStates {
		return 0, false
	}
	l.states[l.count], l.reads[l.count] = state, read
	l.count++
	return l.count - 1, true
}

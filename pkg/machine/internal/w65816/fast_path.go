package w65816

//go:generate go run ./gen

// The fast path is a second, faster way to run the instructions that games run
// most, in native mode. It takes a whole instruction in one step: it finds the
// operands and adds up the cycles without changing anything, and goes ahead only
// if every access is to plain memory and the last cycle ends before the horizon.
// That is exact because nothing can then happen between the cycles. Otherwise it
// stops, and the interpreter runs that instruction cycle by cycle. If only the
// operand is out of reach, as a register is, the interpreter runs only its cycles.
//
// It is generated, with a case for each register width, because it must be one
// function without calls for Go to keep the clock and PC in registers. Each owner
// has its own, so that the console does not pay for what only the SA-1 needs.
//
// It reaches memory through unsafe pointers, to leave out Go's tests for nil. Each is
// a page and an offset within it, used only once the page's cost has shown that it is mapped.

const (
	longestInstruction = 4

	// A case's number is the opcode, below the X and M flags.
	widthShift = 4
	lastCase   = (flagM|flagX)<<widthShift | 0xff

	consoleIdle = consoleIdleClocks<<clockShift | 1
	sa1Idle     = sa1IdleClocks<<clockShift | 1
)

// fastPathState is what the fast path has no room for in registers.
type fastPathState struct {
	limit, sliceLimit ticks // the horizon and fetchHorizon
	jumpWait          ticks
	watched           uintptr // while RunSparing runs
	guard             Guard
	operands          OperandBus // the Bus, if it is one
	codePage          uint16     // its address in the program bank
	directCache       directCache
}

func (c *CPU) fastPath() {
	if c.owner == Console {
		c.consoleFastPath()
	} else {
		c.sa1FastPath()
	}
}

// SetJumpWait says how many clocks JumpedToROM will add.
func (c *CPU) SetJumpWait(clocks int32) { c.jumpWait = ticks(clocks) << clockShift }

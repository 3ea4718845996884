package w65816

import "unsafe"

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

// directCache spares each access to the direct page its search of the tables. It is
// exact because it is worked out again whenever D or the tables have changed.
type directCache struct {
	base    uint32 // D, or beyond its range if the rest is out of date
	data    unsafe.Pointer
	penalty ticks // of an unaligned D
	// The time of so many accesses in a row, with the penalty.
	reads, writes [4]ticks
}

func (c *CPU) forgetDirectPage() { c.directCache.base = 1 << 16 }

//go:noinline
func (c *CPU) cacheDirectPage() {
	const reach = 0xff + 2 // the last byte of a long pointer
	d := &c.directCache
	d.base, d.penalty, d.data = uint32(c.D), 0, nil
	if uint8(c.D) != 0 {
		d.penalty = cycleOf(c.idleCost)
	}
	first, last := pageOf(d.base), pageOf(uint32(c.D+reach))
	read, write := c.reads.costAcross(first, last), c.writes.costAcross(first, last)
	if read != unmappedTicks {
		d.data = unsafe.Pointer(&c.reads.data[first][c.D&pageMask])
	}
	if read == unmappedTicks || c.reads.data[first] != c.writes.data[first] {
		write = unmappedTicks
	}
	d.reads = [4]ticks{1: d.penalty + read, d.penalty + 2*read, d.penalty + 3*read}
	d.writes = [4]ticks{1: d.penalty + write, d.penalty + 2*write}
}

// costAcross is the cost of two pages if they are one stretch of the same memory.
func (t *pageTable) costAcross(first, last uint32) ticks {
	if first != last && (t.cost[first] != t.cost[last] ||
		uintptr(unsafe.Pointer(t.data[first]))+PageSize != uintptr(unsafe.Pointer(t.data[last]))) {
		return unmappedTicks
	}
	return t.cost[first]
}

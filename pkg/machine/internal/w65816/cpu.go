// Package w65816 is the WDC 65C816, exact to the bus cycle. The console and the
// SA-1 each own one.
//
// In the plain model every cycle goes to the Bus, which keeps the time. The files
// named fast_* spare it most of them, and do nothing while the horizon is zero.
package w65816

// Bus serves the cycles that the page tables cannot. Each method adds the
// cycle's length to State.Now, and may call SetHorizon. Read also updates
// State.MDR if the data crosses the external bus.
type Bus interface {
	Read(address uint32) uint8
	Write(address uint32, value uint8)
	Idle()
}

// Registers is what a program can see of the processor.
type Registers struct {
	A  uint16 `state:"a"`
	X  uint16 `state:"x"`
	Y  uint16 `state:"y"`
	PC uint16 `state:"pc"`
	S  uint16 `state:"s"`
	D  uint16 `state:"d"`
	DB uint8  `state:"db"`
	PB uint8  `state:"pb"`

	Carry     bool `state:"carry"`
	Zero      bool `state:"zero"`
	Negative  bool `state:"negative"`
	Overflow  bool `state:"overflow"`
	NoIRQ     bool `state:"irq_disable"`
	Decimal   bool `state:"decimal"`
	ShortX    bool `state:"index_8bit"`
	ShortM    bool `state:"memory_8bit"`
	Emulation bool `state:"emulation"`

	// MDR is the last byte on the data bus, which an unmapped address reads back.
	MDR uint8 `state:"mdr"`
}

type activity uint8

const (
	running activity = iota
	fetched          // halted with an opcode read and not yet run
	waiting          // WAI
	stopped          // STP
	resetting
)

// State is all that the processor remembers.
type State struct {
	Registers `state:""`

	// Now is the time in the owner's clocks, from an origin that the owner moves with Rebase.
	Now int32 `state:"now,min=-65536,max=65535"`

	// NMI is set by the owner on an edge, and cleared when the interrupt is taken.
	NMI bool `state:"nmi"`
	// IRQ is the level of the interrupt request line.
	IRQ bool `state:"irq"`
	// SkipSample makes the next cycle keep the previous sample of both lines.
	SkipSample bool `state:"skip_sample"`
	// Halt makes Run return at the next instruction boundary or opcode fetch.
	Halt bool `state:"halt"`

	sawNMI   bool     `state:"saw_nmi"`
	sawIRQ   bool     `state:"saw_irq"`
	activity activity `state:"activity,max=4"`
	opcode   uint16   `state:"opcode,max=256"`
}

// CPU is one 65C816. After changing State or Yield from outside, call SetHorizon.
type CPU struct {
	State

	// Yield makes Run return at the next instruction boundary.
	Yield bool
	// BusInvalidatesIdleLoop leaves it to the Bus to say whether a write to an unmapped page changed something.
	BusInvalidatesIdleLoop bool
	// Cycles counts the cycles that have not gone to the Bus, on the console. The owner may add its own.
	Cycles uint32
	// JumpedToROM, if set, is called when a jump, a call, a return or a branch to an odd address
	// reaches the SA-1's ROM. It adds to Now what was given to SetJumpWait.
	JumpedToROM func()
	// Unmasked, if set, is called when HeedsIRQ may have become true, so that the owner can bring IRQ up to date.
	Unmasked func()
	// PassIdleTime, if set, is called while the processor only passes time, in turns of period
	// clocks. It may run whole turns for it, past events that it cannot notice, and move the horizon on.
	PassIdleTime func(period int32)

	horizon      int32 // nextEvent, or droppedHorizon while the Bus must see every cycle
	fetchHorizon int32 // the same for opcode fetches, but no later than sliceEnd
	sliceEnd     int32
	nextEvent    int32
	idleCost     int32
	owner        Owner
	m, x         width
	target       uint32 // the operand of a read-modify-write instruction
	loop         idleLoop
	bus          Bus
	begins       func()

	Breaks Breaks

	fastPathState
	recorder      turnRecorder
	reads, writes pageTable
}

// Owner is the chip that a processor is part of.
type Owner uint8

// The owners, and the master clocks that an internal cycle lasts in each.
const (
	Console Owner = iota
	SA1

	consoleIdleClocks = 6
	sa1IdleClocks     = 2
)

// Init connects the processor to its bus, with nothing mapped.
func (c *CPU) Init(bus Bus, owner Owner) {
	c.owner, c.sliceEnd = owner, forever
	c.Connect(bus, nil)
	c.idleCost = [...]int32{Console: consoleIdleClocks, SA1: sa1IdleClocks}[owner]
	for page := range c.reads.cost {
		c.reads.cost[page], c.writes.cost[page] = unmappedTicks, unmappedTicks
	}
	c.forgetDirectPage()
}

// Power puts the processor in its power-on state, about to reset.
func (c *CPU) Power() {
	c.State = State{Registers: Registers{S: stackPage | 0xff}}
	c.Reset()
}

// Reset makes the next Run start with the reset sequence.
func (c *CPU) Reset() {
	c.State = State{Registers: c.Registers, Now: c.Now, activity: resetting}
	c.D, c.DB, c.PB, c.Breaks = 0, 0, 0, Breaks{}
	c.Emulation, c.NoIRQ, c.Decimal = true, true, false
	c.constrain()
	c.Loaded()
}

// Loaded rebuilds what is derived from State after the owner has replaced it.
func (c *CPU) Loaded() {
	c.m, c.x = widthOf(c.ShortM), widthOf(c.ShortX)
	c.dropHorizon()
	c.InvalidateIdleLoop()
}

// Rebase moves the origin of time forward by clocks. Call SetHorizon afterwards.
func (c *CPU) Rebase(clocks int32) {
	c.Now -= clocks
	c.loop.rebase(clocks)
}

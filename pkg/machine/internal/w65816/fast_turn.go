package w65816

// LongestTurn is the most clocks in a turn that IdleTurn describes.
const LongestTurn = 256

const turnRoom = 64 // more than the cycles in such a turn

// Cycle is a place in a Turn. The first is 0.
type Cycle uint8

// Turn is the cycles of one turn of an idle loop.
type Turn struct {
	count   Cycle
	period  int32
	starts  [turnRoom]int32 // the last is the period
	lengths [turnRoom]int32
	mdr     [turnRoom]uint8 // before each cycle
	// seesBus has a bit for each cycle from which on the data bus is kept until a register shows it.
	seesBus uint64
}

// Length is how long a cycle lasts.
func (t *Turn) Length(c Cycle) int32 { return t.lengths[c%turnRoom] }

// DataBus is what the cycles before this one leave on the data bus, which held old.
func (t *Turn) DataBus(c Cycle, old uint8) uint8 {
	if t.count == 1 { // the processor sleeps
		return old
	}
	return t.mdr[c%turnRoom]
}

// SeesDataBus reports whether the turn can depend on what is put on the data bus just before a cycle.
func (t *Turn) SeesDataBus(c Cycle) bool { return t.seesBus>>(c%turnRoom)&1 != 0 }

// Rest is the time from the start of a cycle to the start of a turn.
func (t *Turn) Rest(c Cycle) int32 { return (t.period - t.starts[c%turnRoom]) % t.period }

func (t *Turn) after(c Cycle) Cycle {
	if c+1 == t.count {
		return 0
	}
	return c + 1
}

// SecondAfter finds the first cycle that ends so many clocks or more after the
// start of from. It gives the second cycle after that one, and how long after from it starts.
func (t *Turn) SecondAfter(from Cycle, clocks int32) (second Cycle, starts int32) {
	last := int32(uint32(t.starts[from%turnRoom]+clocks-1) % uint32(t.period)) // the last of the clocks, in its turn
	var reaching Cycle
	for t.starts[(reaching+1)%turnRoom] <= last {
		reaching++
	}
	first := t.after(reaching)
	return t.after(first), clocks - 1 - last + t.starts[(reaching+1)%turnRoom] + t.Length(first)
}

// Peeker repeats a read that an idle loop makes, and which so has no effect.
type Peeker interface {
	Peek(address uint32) (value uint8, clocks int32)
}

// turnRecorder is a Bus that notes each cycle and changes nothing.
type turnRecorder struct {
	Turn
	cpu *CPU
	bus Peeker
	// undriven has a bit for each cycle since the last that drove the data bus.
	undriven uint64
}

func (r *turnRecorder) add(clocks int32) {
	r.undriven |= 1 << r.count
	r.lengths[r.count%turnRoom], r.mdr[r.count%turnRoom] = clocks, r.cpu.MDR
	r.count++
	r.period += clocks
	r.starts[r.count%turnRoom] = r.period
	r.cpu.Now += clocks
}

func (r *turnRecorder) Idle() { r.add(r.cpu.idleCost) }

func (r *turnRecorder) Write(address uint32, _ uint8) {
	_, clocks := r.cpu.WritePage(address)
	r.add(clocks)
	r.undriven = 0
}

func (r *turnRecorder) Read(address uint32) uint8 {
	value, clocks := r.bus.Peek(address)
	switch r.add(clocks); {
	case r.cpu.Readable(address) != nil:
		r.cpu.MDR, r.undriven = value, 0
	case r.count == 1:
		r.seesBus = ^uint64(0) // the turn's first fetch does not replace what the last turn left
	default:
		r.seesBus |= r.undriven
	}
	return value
}

// IdleTurn is for PassIdleTime, which must set the horizon afterwards. It runs a turn on
// trial, once for each time that a loop is found idle.
func (c *CPU) IdleTurn(peeker Peeker) *Turn {
	r := &c.recorder
	switch {
	case c.Asleep():
		*r, c.loop.traced = turnRecorder{cpu: c}, false
		r.Idle()
		c.Now -= c.idleCost
	case !c.loop.traced:
		*r = turnRecorder{cpu: c, bus: peeker}
		state, loop, bus := c.State, c.loop, c.bus
		c.bus = r
		c.SetSlice(c.Now+loop.period, 0)
		c.Run()
		c.State, c.loop, c.bus, c.sliceEnd = state, loop, bus, forever
		c.loop.traced = true
	}
	return &r.Turn
}

package w65816

// The horizon is the time of the next event outside the processor, and the page
// tables say which addresses are plain memory. A cycle on plain memory that ends
// before the horizon does not go to the Bus: it only adds its length to Now.
// That is exact because nothing else runs in that time, and no interrupt line is
// active. A page that is not plain memory costs more than any horizon allows, so
// one comparison tests both conditions.

// PageSize is the grain of the memory map.
const PageSize = 1 << pageBits

const (
	pageBits  = 11
	pageMask  = PageSize - 1
	pageCount = 1 << (24 - pageBits)
	// spillPages is how far an index can carry an address past the last bank. They are never mapped.
	spillPages = 1 << (16 - pageBits)

	// unmapped is the cost of a page that only the Bus can serve.
	unmapped = 1 << 28
	// droppedHorizon is before any cycle's end.
	droppedHorizon = -1 << 30
)

// ticks is a time in clocks above a count of cycles, so that one addition advances both.
type ticks int64

const (
	clockShift    = 20 // a frame has fewer cycles than that many bits can count
	cycleMask     = 1<<clockShift - 1
	unmappedTicks = unmapped << clockShift
)

func cycleOf(clocks int32) ticks { return ticks(clocks)<<clockShift | 1 }

func (t ticks) clocks() int32 { return int32(t >> clockShift) }

// pageTable is the plain memory behind each page for one direction, or nil, and what an access costs.
type pageTable struct {
	data [pageCount + spillPages]*[PageSize]byte
	cost [pageCount + spillPages]ticks
}

func (t *pageTable) set(page uint32, data *[PageSize]byte, cost int32) {
	if t.data[page], t.cost[page] = data, cycleOf(cost); data == nil {
		t.cost[page] = unmappedTicks
	}
}

// Map serves the page that holds address from plain memory at cost clocks an
// access. A nil read or write leaves that direction to the Bus.
func (c *CPU) Map(address uint32, read, write *[PageSize]byte, cost int32) {
	c.reads.set(pageOf(address), read, cost)
	c.writes.set(pageOf(address), write, cost)
	c.forgetDirectPage()
	c.InvalidateIdleLoop()
}

// Readable is the plain memory behind a read of address, or nil.
func (c *CPU) Readable(address uint32) *[PageSize]byte { return c.reads.data[pageOf(address)] }

// Writable is the plain memory behind a write to address, or nil.
func (c *CPU) Writable(address uint32) *[PageSize]byte { return c.writes.data[pageOf(address)] }

func pageOf(address uint32) uint32 { return address >> pageBits % pageCount }

// ReadPage is the plain memory behind a read of address, or nil, and the length of the access.
func (c *CPU) ReadPage(address uint32) (*[PageSize]byte, int32) {
	return c.reads.data[pageOf(address)], c.reads.cost[pageOf(address)].clocks()
}

// WritePage is ReadPage for a write.
func (c *CPU) WritePage(address uint32) (*[PageSize]byte, int32) {
	return c.writes.data[pageOf(address)], c.writes.cost[pageOf(address)].clocks()
}

// SetHorizon promises that nothing outside the processor happens before the
// given time, so cycles on plain memory that end earlier need not tell the Bus.
func (c *CPU) SetHorizon(nextEvent int32) {
	c.nextEvent, c.horizon, c.fetchHorizon = nextEvent, nextEvent, nextEvent
	if c.needsEveryCycle() {
		c.dropHorizon()
	}
}

// SetSlice is SetHorizon for a processor that runs in short slices: Run returns
// at the first instruction boundary from end on, and the instruction that
// crosses end need not tell the Bus.
func (c *CPU) SetSlice(end, nextEvent int32) {
	c.sliceEnd, c.nextEvent = end, min(end, nextEvent)
	c.horizon, c.fetchHorizon = nextEvent, c.nextEvent
	if c.needsEveryCycle() {
		c.dropHorizon()
	}
}

// dropHorizon sends every cycle to the Bus.
func (c *CPU) dropHorizon() { c.horizon, c.fetchHorizon = droppedHorizon, droppedHorizon }

// HorizonDropped reports whether every cycle goes to the Bus until the horizon is next set.
func (c *CPU) HorizonDropped() bool { return c.horizon == droppedHorizon }

func (c *CPU) needsEveryCycle() bool {
	return c.NMI || c.sawNMI || c.sawIRQ || c.IRQ && !c.NoIRQ ||
		c.SkipSample || c.Halt || c.Yield || c.activity != running
}

// maskEarly lets the rest of an interrupt's cycles off the Bus. That is exact because
// only the sample in the last of them counts, by when the mask is set in any case.
func (c *CPU) maskEarly() {
	if c.nextEvent > c.Now && c.owner == Console {
		c.NoIRQ, c.sawNMI, c.sawIRQ = true, false, false
		c.SetHorizon(c.nextEvent)
	}
}

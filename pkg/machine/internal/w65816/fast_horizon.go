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

	// unmapped is the cost of a page that only the Bus can serve.
	unmapped = 1 << 28
	// droppedHorizon is before any cycle's end.
	droppedHorizon = -1 << 30
)

type page struct {
	data *[PageSize]byte
	cost int32
}

// Map serves the page that holds address from plain memory at cost clocks an
// access. A nil read or write leaves that direction to the Bus.
func (c *CPU) Map(address uint32, read, write *[PageSize]byte, cost int32) {
	c.reads[pageOf(address)], c.writes[pageOf(address)] = newPage(read, cost), newPage(write, cost)
	c.InvalidateIdleLoop()
}

func newPage(data *[PageSize]byte, cost int32) page {
	if data == nil {
		cost = unmapped
	}
	return page{data, cost}
}

// Readable is the plain memory behind a read of address, or nil.
func (c *CPU) Readable(address uint32) *[PageSize]byte { return c.reads[pageOf(address)].data }

// Writable is the plain memory behind a write to address, or nil.
func (c *CPU) Writable(address uint32) *[PageSize]byte { return c.writes[pageOf(address)].data }

func pageOf(address uint32) uint32 { return address >> pageBits % pageCount }

// ReadPage is the plain memory behind a read of address, or nil, and the length of the access.
func (c *CPU) ReadPage(address uint32) (*[PageSize]byte, int32) {
	p := &c.reads[pageOf(address)]
	return p.data, p.cost
}

// WritePage is ReadPage for a write.
func (c *CPU) WritePage(address uint32) (*[PageSize]byte, int32) {
	p := &c.writes[pageOf(address)]
	return p.data, p.cost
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

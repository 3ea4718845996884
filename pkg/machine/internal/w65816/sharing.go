package w65816

// Loans is a set of pages that are mapped when first used, and all taken back
// when what lies behind them changes. A program touches few pages between two
// such changes, so this costs far less than rebuilding the tables.
type Loans struct {
	pages [256]uint32
	count int
}

// Lend is CPU.Map until the next Recall.
func (l *Loans) Lend(c *CPU, address uint32, read, write *[PageSize]byte, cost int32) {
	if l.count == len(l.pages) {
		l.Recall(c)
	}
	l.pages[l.count] = address
	l.count++
	c.Map(address, read, write, cost)
}

// Recall leaves every lent page to the Bus again.
func (l *Loans) Recall(c *CPU) {
	for _, address := range l.pages[:l.count] {
		c.Map(address, nil, nil, 0)
	}
	l.count = 0
}

// Asleep reports whether the processor is in WAI or STP, and so off the bus.
func (c *CPU) Asleep() bool { return c.activity == waiting || c.activity == stopped }

// Idle reports whether the processor is sure to change nothing outside itself
// until it is disturbed or an interrupt line rises.
func (c *CPU) Idle() bool {
	return (c.loop.changed == 0 || c.activity != running) && c.settled()
}

func (c *CPU) settled() bool {
	if c.Asleep() {
		return c.activity == stopped || !c.NMI && !c.IRQ
	}
	l := &c.loop
	return l.armed && l.period > 0 && l.changed == 0 && l.expires == forever &&
		!c.NMI && !c.interruptDue() && !c.IRQ
}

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

// SetSlice is SetHorizon for a processor that runs in short slices: Run returns
// at the first instruction boundary from end on, and the instruction that
// crosses end need not tell the Bus.
func (c *CPU) SetSlice(end, nextEvent int32) {
	c.sliceEnd, c.nextEvent = end, min(end, nextEvent)
	c.horizon, c.fetchHorizon = nextEvent, c.nextEvent
	if c.needsAttention() {
		c.attend()
	}
}

// Attentive reports whether every cycle goes to the Bus until the horizon is next set.
func (c *CPU) Attentive() bool { return c.horizon == urgent }

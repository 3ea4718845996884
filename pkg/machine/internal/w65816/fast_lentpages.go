package w65816

// LentPages is a set of pages that are mapped when first used, and all taken back
// when what lies behind them changes. A program touches few pages between two
// such changes, so this costs far less than rebuilding the tables. It is exact
// as long as the owner calls Recall before a lent page stops being plain memory.
type LentPages struct {
	pages [256]uint32
	count int
}

// Lend is CPU.Map until the next Recall.
func (l *LentPages) Lend(c *CPU, address uint32, read, write *[PageSize]byte, cost int32) {
	if l.count == len(l.pages) {
		l.Recall(c)
	}
	l.pages[l.count] = address
	l.count++
	c.Map(address, read, write, cost)
}

// Recall leaves every lent page to the Bus again.
func (l *LentPages) Recall(c *CPU) {
	for _, address := range l.pages[:l.count] {
		c.Map(address, nil, nil, 0)
	}
	l.count = 0
}

package w65816

import "unsafe"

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

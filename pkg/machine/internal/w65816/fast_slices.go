package w65816

import "unsafe"

// Two ways for the SA-1 to run a slice on the fast path alone.

// ExtendSlice goes on to end with the horizon of the last slice, which must
// still hold. It reports whether it got there; if not, Run can go on from where it is.
func (c *CPU) ExtendSlice(end int32) bool {
	if end >= c.horizon || c.Emulation {
		return false
	}
	c.sliceEnd, c.nextEvent, c.fetchHorizon = end, end, end
	c.sa1FastPath()
	return c.Now >= end
}

// A store of up to three bytes reaches a word if it starts in a span of four.
const watchedBefore, watchedSpan = 2, 4

// Guard says which accesses off the page tables may run while a word is watched.
type Guard interface {
	// IsHarmless reports whether a read or a write of the word at address is.
	IsHarmless(address uint32) bool
}

// RunSparing is Run, but stops short of any instruction that could change word:
// a store near it, an access that guard refuses, and whatever the fast path lacks.
func (c *CPU) RunSparing(word *[2]byte, guard Guard) {
	if !c.Emulation {
		c.watched, c.guard = uintptr(unsafe.Pointer(word))-watchedBefore, guard
		c.sa1FastPath()
		c.watched = 0
	}
}

// guardedAccess is the fast path's call of access, from the start of the instruction, if the guard allows it.
func (c *CPU) guardedAccess(kind, lastByte uint8, address uint32, fetched ticks, length uint16) bool {
	if !c.guard.IsHarmless(address) {
		return false
	}
	c.Now, c.PC, c.MDR = fetched.clocks(), c.PC+length, lastByte
	c.access(kind, address)
	return true
}

package w65816

import "math"

// idleLoop finds a loop that only passes time, and skips whole turns of it.
// A turn is one pass through the loop.
//
// If the processor jumps back to the same place with the same registers, and
// nothing that it can read has changed since it was last there, the next turn
// repeats the last one cycle for cycle. So do all that end before the horizon,
// and running them would change nothing but Now. The Bus says when that premise
// fails: InvalidateIdleLoop, NoteStall and ValueHoldsUntil.
type idleLoop struct {
	changed  uint32 // not zero if memory, or anything else readable, has changed
	recorded bool   // registers holds the last turn's
	traced   bool   // CPU.recorder holds this loop's turn
	stalled  bool   // this turn is longer than its own cycles

	quickKey  uint64 // the registers most likely to differ, to turn busy loops away cheaply
	registers Registers
	start     int32
	period    int32 // 0 until one unstalled turn has been timed
	expires   int32
	// The count of Cycles at the start of the turn, and in a whole one.
	startCycles, turnCycles uint32
}

const forever = math.MaxInt32

// InvalidateIdleLoop says that a read had a side effect, or that something which the
// processor can read has changed.
func (c *CPU) InvalidateIdleLoop() { c.loop.changed = 1 }

// NoteStall says that time passed which was no cycle of the processor's.
func (c *CPU) NoteStall() { c.loop.stalled = true }

// Stall stops the processor for a time that is the same whichever cycle it follows.
func (c *CPU) Stall(clocks int32) {
	c.Now += clocks
	if c.loop.start += clocks; c.loop.expires != forever {
		c.loop.expires += clocks
	}
}

// ValueHoldsUntil says that the register just read gives the same value, with no
// side effect, at any time before the given one, not counting any Stall to come.
func (c *CPU) ValueHoldsUntil(time int32) { c.loop.expires = min(c.loop.expires, time) }

func (l *idleLoop) rebase(clocks int32) {
	l.start -= clocks
	if l.expires != forever || l.start < droppedHorizon {
		l.changed = 1
	}
}

// target is the address, in its bank, to which the processor last jumped back.
func (l *idleLoop) target() uint16 { return uint16(l.quickKey >> 48) }

func (c *CPU) jumpedBack() {
	quickKey := uint64(c.A) | uint64(c.X)<<16 | uint64(c.Y)<<32 | uint64(c.PC)<<48
	if quickKey != c.loop.quickKey {
		c.loop.quickKey, c.loop.recorded = quickKey, false
		return
	}
	c.skipIdleTurns()
}

//go:noinline
func (c *CPU) skipIdleTurns() {
	l := &c.loop
	if !l.recorded || l.changed != 0 || c.Now >= l.expires || l.registers != c.Registers {
		*l = idleLoop{recorded: true, quickKey: l.quickKey, registers: c.Registers, start: c.Now, startCycles: c.Cycles, expires: forever}
		return
	}
	if l.period == 0 && !l.stalled {
		l.period, l.turnCycles = c.Now-l.start, c.Cycles-l.startCycles
	}
	if l.period > 0 && c.fetchHorizon > c.Now {
		c.skip(l.period, l.turnCycles, l.expires)
	}
	l.start, l.startCycles, l.stalled = c.Now, c.Cycles, false
}

// skip passes over the whole turns that end before both the next event and limit.
func (c *CPU) skip(period int32, cycles uint32, limit int32) {
	if c.PassIdleTime != nil && limit == forever {
		c.PassIdleTime(period)
	}
	turns := max(min(c.nextEvent, limit)-1-c.Now, 0) / period
	c.Now += turns * period
	c.Cycles += uint32(turns) * cycles
}

// Idle reports whether the processor is sure to change nothing outside itself
// until InvalidateIdleLoop is called or an interrupt line rises.
func (c *CPU) Idle() bool {
	return (c.loop.changed == 0 || c.activity != running) && c.waitsForOutside()
}

func (c *CPU) waitsForOutside() bool {
	if c.Asleep() {
		return c.activity == stopped || !c.NMI && !c.IRQ
	}
	l := &c.loop
	return l.recorded && l.period > 0 && l.changed == 0 && l.expires == forever &&
		!c.NMI && !c.interruptDue() && !c.IRQ
}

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
	changed  uint8 // not zero if memory, or anything else readable, has changed
	recorded bool  // registers holds the last turn's
	stalled  bool  // this turn is longer than its own cycles

	quickKey  uint64 // the registers most likely to differ, to turn busy loops away cheaply
	registers Registers
	start     int32
	period    int32 // 0 until one unstalled turn has been timed
	expires   int32
}

const forever = math.MaxInt32

// InvalidateIdleLoop says that a read had a side effect, or that something which the
// processor can read has changed.
func (c *CPU) InvalidateIdleLoop() { c.loop.changed = 1 }

// NoteStall says that time passed which was no cycle of the processor's.
func (c *CPU) NoteStall() { c.loop.stalled = true }

// ValueHoldsUntil says that the register just read gives the same value, with no
// side effect, at any time before the given one.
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
		*l = idleLoop{recorded: true, quickKey: l.quickKey, registers: c.Registers, start: c.Now, expires: forever}
		return
	}
	if l.period == 0 && !l.stalled {
		l.period = c.Now - l.start
	}
	if l.period > 0 && c.fetchHorizon > c.Now {
		c.skip(l.period, l.expires)
	}
	l.start, l.stalled = c.Now, false
}

// skip passes over the whole turns that end before both the next event and limit.
func (c *CPU) skip(period, limit int32) {
	if c.SkipIdleLines != nil && limit == forever {
		c.SkipIdleLines(period)
	}
	c.Now += (min(c.nextEvent, limit) - 1 - c.Now) / period * period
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

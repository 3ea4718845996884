package w65816

import "math"

// idleLoop finds a loop that only passes time, and skips whole turns of it.
//
// If the processor jumps back to the same place with the same registers, and
// nothing that it can read has changed since it was last there, the next turn
// repeats the last one cycle for cycle. So do all that end before the horizon,
// and running them would change nothing but Now. The Bus says when that premise
// fails: Disturb, Delay and SteadyUntil.
type idleLoop struct {
	changed uint8 // not zero if memory, or anything else readable, has changed
	armed   bool  // registers holds the last turn's
	delayed bool  // this turn is longer than its own cycles

	glance    uint64 // the registers most likely to differ, to turn busy loops away cheaply
	registers Registers
	start     int32
	period    int32 // 0 until one undelayed turn has been timed
	expires   int32
}

const forever = math.MaxInt32

// Disturb says that a read had a side effect, or that something which the
// processor can read has changed.
func (c *CPU) Disturb() { c.loop.changed = 1 }

// Delay says that time passed which was no cycle of the processor's.
func (c *CPU) Delay() { c.loop.delayed = true }

// SteadyUntil says that the register just read gives the same value, with no
// side effect, at any time before the given one.
func (c *CPU) SteadyUntil(time int32) { c.loop.expires = min(c.loop.expires, time) }

func (l *idleLoop) rebase(clocks int32) {
	l.start -= clocks
	if l.expires != forever || l.start < urgent {
		l.changed = 1
	}
}

func (c *CPU) jumpedBack() {
	glance := uint64(c.A) | uint64(c.X)<<16 | uint64(c.Y)<<32 | uint64(c.PC)<<48
	if glance != c.loop.glance {
		c.loop.glance, c.loop.armed = glance, false
		return
	}
	c.skipTurns()
}

//go:noinline
func (c *CPU) skipTurns() {
	l := &c.loop
	if !l.armed || l.changed != 0 || c.Now >= l.expires || l.registers != c.Registers {
		*l = idleLoop{armed: true, glance: l.glance, registers: c.Registers, start: c.Now, expires: forever}
		return
	}
	if l.period == 0 && !l.delayed {
		l.period = c.Now - l.start
	}
	if l.period > 0 && c.fetchHorizon > c.Now {
		c.skip(l.period, l.expires)
	}
	l.start, l.delayed = c.Now, false
}

// skip passes over the whole turns that end before both the next event and limit.
func (c *CPU) skip(period, limit int32) {
	if c.Coast != nil && limit == forever {
		c.Coast(period)
	}
	c.Now += (min(c.nextEvent, limit) - 1 - c.Now) / period * period
}

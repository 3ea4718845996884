package apu

// Lazy timers. The fast path does not clock the timers on every cycle. This is
// exact because a timer is a function of the cycles that have passed, and it is
// worked out before a program reads it or changes what it depends on.

// untilOutput is the number of ticks until out changes. The divider is compared
// for equality, so one that is past a new target goes all the way round.
func (t *timer) untilOutput() int { return int(t.target-t.divider-1) + 1 }

// tickMany is tick, so many times.
func (t *timer) tickMany(ticks int) {
	first := t.untilOutput()
	if ticks < first {
		t.divider += uint8(ticks)
		return
	}
	rest, period := uint32(ticks-first), uint32(t.target-1)+1
	t.divider, t.out = uint8(rest%period), (t.out+1+uint8(rest/period))&timerOutMask
}

// runTimers brings the timers up to now.
func (a *APU) runTimers() {
	s := &a.State
	from := int(s.prescaler)
	to := from + a.now - a.timerTime
	s.prescaler, a.timerTime = uint8(to&(prescalerPeriod-1)), a.now
	if (from^to)>>timerShifts[fastTimer] == 0 {
		return
	}
	counting := a.State.timersCounting()
	for n, shift := range timerShifts {
		if ticks := to>>shift - from>>shift; ticks > 0 && counting>>n&1 != 0 {
			s.timers[n].tickMany(ticks)
		}
	}
}

// readTimer reads a timer's output at a.now.
func (a *APU) readTimer(n int) uint8 {
	a.runTimers()
	a.timerReads[n] = a.now
	out := a.State.timers[n].read()
	if out != 0 {
		a.fastCPU.InvalidateIdleLoop()
	}
	return out
}

// timersUnchangedUntil is the last time, up to until, at which each timer that was
// read after since will still read as zero.
func (a *APU) timersUnchangedUntil(since, until int) int {
	a.runTimers()
	for n, shift := range timerShifts {
		switch t := &a.State.timers[n]; {
		case a.timerReads[n] <= since:
		case t.out != 0:
			return a.now
		case a.State.timersCounting()>>n&1 != 0:
			until = min(until, a.now+t.untilOutput()<<shift-int(a.State.prescaler)&(1<<shift-1)-1)
		}
	}
	return until
}

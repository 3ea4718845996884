package apu

// Lazy timers. A timer is a pure function of the cycles that have passed, so it
// is worked out only when a program reads it or changes what it depends on.

const timerCount, fastTimer = 3, 2

// prescalerPeriod is the period of the slow timers' clock, in cycles.
const prescalerPeriod = 128

// timerShifts are the base-two logarithms of the timers' clock periods.
var timerShifts = [timerCount]uint{7, 7, 4}

type timer struct {
	target  uint8 `state:"target"` // 0 means 256
	divider uint8 `state:"divider"`
	out     uint8 `state:"out,max=15"`
}

// untilOutput is the number of ticks until out changes. The divider is compared
// for equality, so one that is past a new target goes all the way round.
func (t *timer) untilOutput() int { return int(t.target-t.divider-1) + 1 }

func (t *timer) tick(ticks int) {
	first := t.untilOutput()
	if ticks < first {
		t.divider += uint8(ticks)
		return
	}
	rest, period := uint32(ticks-first), uint32(t.target-1)+1
	t.divider, t.out = uint8(rest%period), (t.out+1+uint8(rest/period))&0xF
}

// timersCounting is the set of timers that CONTROL and TEST let count.
func (a *APU) timersCounting() uint8 {
	if a.State.test&(testTimersOff|testTimersOn) != testTimersOn {
		return 0
	}
	return a.State.control & controlTimers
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
	counting := a.timersCounting()
	for n, shift := range timerShifts {
		if ticks := to>>shift - from>>shift; ticks > 0 && counting>>n&1 != 0 {
			s.timers[n].tick(ticks)
		}
	}
}

// stopTimers is the effect of TEST closing its gate. A timer counts the falling
// edges of its gated clock, so one whose clock is high counts once more.
func (a *APU) stopTimers(stopped uint8) {
	for n, shift := range timerShifts {
		if stopped>>n&1 != 0 && a.State.prescaler>>(shift-1)&1 != 0 {
			a.State.timers[n].tick(1)
		}
	}
}

// readTimer takes a timer's output, which clears it.
func (a *APU) readTimer(n int) uint8 {
	a.runTimers()
	t := &a.State.timers[n]
	a.timerReads[n] = a.now
	out := t.out
	if out != 0 {
		t.out = 0
		a.sprinter.Disturb()
	}
	return out
}

// timersSteadyUntil is the last time, up to until, at which each timer that was
// read after since will still read as zero.
func (a *APU) timersSteadyUntil(since, until int) int {
	a.runTimers()
	for n, shift := range timerShifts {
		switch t := &a.State.timers[n]; {
		case a.timerReads[n] <= since:
		case t.out != 0:
			return a.now
		case a.timersCounting()>>n&1 != 0:
			until = min(until, a.now+t.untilOutput()<<shift-int(a.State.prescaler)&(1<<shift-1)-1)
		}
	}
	return until
}

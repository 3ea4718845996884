package apu

const timerCount, fastTimer = 3, 2

// prescalerPeriod is the period of the slow timers' clock, in cycles.
const prescalerPeriod = 128

// timerShifts are the base-two logarithms of the timers' clock periods: two
// count at 8 kHz and one at 64 kHz.
var timerShifts = [timerCount]uint{7, 7, 4}

// timerOutMask is the four bits of TnOUT.
const timerOutMask = 0x0F

type timer struct {
	target  uint8 `state:"target"` // 0 means 256
	divider uint8 `state:"divider"`
	out     uint8 `state:"out,max=15"`
}

// clockTimers is one cycle of the timers.
func (s *State) clockTimers() {
	s.prescaler = (s.prescaler + 1) % prescalerPeriod
	for n, shift := range timerShifts {
		if s.prescaler&(1<<shift-1) == 0 && s.timersCounting()>>n&1 != 0 {
			s.timers[n].tick()
		}
	}
}

func (t *timer) tick() {
	if t.divider++; t.divider == t.target {
		t.divider, t.out = 0, (t.out+1)&timerOutMask
	}
}

// read takes a timer's output, which clears it.
func (t *timer) read() uint8 {
	out := t.out
	t.out = 0
	return out
}

// timersCounting is the set of timers that CONTROL and TEST let count.
func (s *State) timersCounting() uint8 {
	if s.test&(testTimersOff|testTimersOn) != testTimersOn {
		return 0
	}
	return s.control & controlTimers
}

// stopTimers is the effect of TEST closing its gate. A timer counts the falling
// edges of its gated clock, so one whose clock is high counts once more.
func (s *State) stopTimers(stopped uint8) {
	for n, shift := range timerShifts {
		if stopped>>n&1 != 0 && s.prescaler>>(shift-1)&1 != 0 {
			s.timers[n].tick()
		}
	}
}

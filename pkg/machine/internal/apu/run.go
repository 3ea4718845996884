package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// runOwed runs the cycles that have passed.
//
// Deferring: when the main CPU only polls the ports, an instruction that is not
// over yet can wait until it is, and then be sprinted, because what it has done so
// far cannot show in a port. It waits no longer once it may have written, or may
// have read when a port changes, or when the frame ends.
func (a *APU) runOwed(mayDefer bool) {
	end := a.collect()
	for end > aram.Span {
		a.runUntil(aram.Span, false)
		end -= a.now
		a.settle()
	}
	a.runUntil(end, mayDefer)
	a.State.owed = int32(end - a.now)
}

// collect moves the whole cycles in fraction to owed, and returns the present time.
func (a *APU) collect() int {
	s := &a.State
	s.owed += int32(a.cycles.Advance(&s.fraction, 0))
	return a.now + int(s.owed)
}

// hasReached reports whether the present is at or past a time of the SPC700.
func (a *APU) hasReached(time int) bool {
	return a.State.fraction >= int64(time-a.now-int(a.State.owed))*a.cycles.MasterHz
}

func (a *APU) runUntil(end int, mayDefer bool) {
	s := &a.State
	a.outlook = spc700.Outlook{}
	for a.now < end {
		if !a.reference && s.test&^(testTimersOff|testTimersOn) == testRAMWritable {
			if s.cpu.BetweenInstructions() {
				var outlook spc700.Outlook
				if a.now, outlook = a.sprinter.Run(a.now, end); mayDefer && outlook.Writes > end {
					a.outlook = outlook
					return
				}
			} else if s.cpu.Halted() && !isRegister(s.cpu.PC) {
				a.now += (end - a.now) &^ 1
			}
		}
		if a.now == end || !a.step(end) {
			return
		}
	}
}

// step runs one cycle of the SPC700, unless it would last past end.
func (a *APU) step(end int) bool {
	cpu := &a.State.cpu
	kind, address := cpu.Next()
	length := 1
	if a.State.test>>testRAMWaits != 0 {
		waits := a.waits(kind, address)
		if length = cycleLengths[waits]; a.now+length > end {
			return false
		}
		a.timerTime += length - timerLengths[waits]
	}
	a.now += length
	if a.reference {
		a.dsp.CatchUp(a.now)
		a.runTimers()
	}
	var in uint8
	switch kind {
	case spc700.Read:
		in = a.read(address)
	case spc700.Write:
		a.write(address, cpu.Output())
	}
	cpu.Complete(in)
	return true
}

// finishPortRead precedes a change to a port. The SPC700 samples a port half way
// through its cycle; past that point the read must see the old value, so it runs now.
func (a *APU) finishPortRead() {
	s := &a.State
	if kind, address := s.cpu.Next(); kind == spc700.Read && isPort(address) {
		length := cycleLengths[a.waits(kind, address)]
		if 2*(int64(s.owed)*a.cycles.MasterHz+s.fraction) >= int64(length)*a.cycles.MasterHz {
			a.step(a.now + length)
			s.owed -= int32(length)
		}
	}
}

package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// runOwed runs the cycles that have passed.
//
// Deferring: when the main CPU only polls the ports, an instruction that is not
// over yet can wait until it is, and then be sprinted, because what it has done so
// far cannot show in a port. Before a port changes or a frame ends, it must not.
func (a *APU) runOwed(mayDefer bool) {
	end := a.now + int(a.State.owed)
	for end > aram.Span {
		a.runUntil(aram.Span, false)
		end -= a.now
		a.settle()
	}
	a.runUntil(end, mayDefer)
	a.State.owed = int32(end - a.now)
}

func (a *APU) runUntil(end int, mayDefer bool) {
	s := &a.State
	a.quietUntil = 0
	for a.now < end {
		if !a.reference && s.test&^(testTimersOff|testTimersOn) == testRAMWritable {
			if s.cpu.BetweenInstructions() {
				var quietUntil int
				if a.now, quietUntil = a.sprinter.Run(a.now, end); mayDefer && quietUntil != 0 {
					a.quietUntil = quietUntil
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

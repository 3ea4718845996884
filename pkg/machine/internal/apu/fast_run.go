package apu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"
)

// The fast path's replacement for cycle.go. The SPC700 runs whole instructions
// where it can, and single cycles otherwise. The DSP and the timers are left
// behind until an access needs them (fast_bus.go) or the frame ends.
//
// When the main CPU only polls the ports, an instruction that is not over yet is
// deferred until it is, so that it can run whole. This is exact because what it
// has done so far cannot show in a port. It waits no longer once it may have
// written, or may have read when a port changes, or when the frame ends.

// fastPath is what the APU keeps beside State in order to run late.
type fastPath struct {
	// now is the SPC700's time, in cycles since everything was last up to date.
	now       int
	timerTime int               // the time that the timers have reached
	deferred  spc700.NextAccess // of the deferred instruction, if any
	fastCPU   spc700.FastPath

	// What a polling loop may be waiting for, and when it last looked.
	timerReads [timerCount]int
	endxRead   int
	endxSeen   uint8
}

func (a *APU) initFastPath() {
	a.fastCPU = spc700.FastPath{CPU: &a.State.cpu, RAM: &a.ram, Bus: (*fastBus)(a)}
	a.ram.ROM = ipl
	a.ram.Mark(aram.WatchRegisters, regTEST, registerCount, true)
}

// settle brings the DSP and the timers up to date, which makes State whole.
func (a *APU) settle() {
	a.runTimers()
	a.dsp.Settle(a.now)
	a.restartClock()
}

func (a *APU) restartClock() {
	a.deferred, a.recording = spc700.NextAccess{}, nil // a record counts from one start
	a.fastCPU.DSPAddress = a.State.dspAddress
	a.now, a.timerTime, a.endxRead, a.timerReads = 0, 0, 0, [timerCount]int{}
	a.ram.ClearJournal()
	a.fastCPU.InvalidateIdleLoop()
}

// runFast runs the cycles that have passed.
func (a *APU) runFast(mayDefer bool) {
	a.collect()
	end := a.now + int(a.State.owed)
	for end > aram.MaxLag {
		a.runUntil(aram.MaxLag, false)
		end -= a.now
		a.settle()
	}
	a.runUntil(end, mayDefer)
	a.State.owed = int32(end - a.now)
}

// hasReached reports whether the present is at or past a time of the SPC700.
func (a *APU) hasReached(time int) bool {
	return a.State.fraction >= int64(time-a.now-int(a.State.owed))*a.cycles.MasterHz
}

// hasPlainRAM reports whether TEST leaves RAM on and writable, with no wait states.
func (s *State) hasPlainRAM() bool { return s.test&^(testTimersOff|testTimersOn) == testRAMWritable }

func (a *APU) runUntil(end int, mayDefer bool) {
	s := &a.State
	a.deferred = spc700.NextAccess{}
	for a.now < end {
		if s.hasPlainRAM() {
			if s.cpu.BetweenInstructions() {
				var next spc700.NextAccess
				if a.now, next = a.fastCPU.Run(a.now, end); mayDefer && next.Writes > end {
					a.deferred = next
					return
				}
			} else if s.cpu.Halted() && !isRegister(s.cpu.PC) {
				a.now += (end - a.now) &^ 1 // its two cycles change nothing
			}
		}
		if a.now == end || !a.runCycleFast(end) {
			return
		}
	}
}

// runCycleFast is runCycle on the fast bus. It runs nothing that would last past end.
func (a *APU) runCycleFast(end int) bool {
	s := &a.State
	kind, address := s.cpu.Next()
	length := 1
	if s.test>>testRAMWaitsShift != 0 {
		waits := s.waits(kind, address)
		if length = cycleLengths[waits]; a.now+length > end {
			return false
		}
		a.timerTime += length - timerLengths[waits]
	}
	a.now += length
	var in uint8
	switch kind {
	case spc700.Read:
		in = (*fastBus)(a).Read(address, a.now)
	case spc700.Write:
		(*fastBus)(a).Write(address, s.cpu.Output(), a.now)
	}
	s.cpu.Complete(in)
	return true
}

// finishPortReadFast is finishPortRead. A deferred instruction that cannot have
// begun to read goes on waiting.
func (a *APU) finishPortReadFast() {
	if a.hasReached(a.deferred.Reads - 1) {
		if a.runFast(false); a.hasSampledPort() {
			length := a.State.nextCycleLength()
			a.runCycleFast(a.now + length)
			a.State.owed -= int32(length)
		}
	}
	a.fastCPU.InvalidateIdleLoop()
}

package apu

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/spc700"

// collect moves the whole cycles in fraction to owed.
func (a *APU) collect() { a.State.owed += int32(a.cycles.Advance(&a.State.fraction, 0)) }

// runCycles runs every bus cycle of the SPC700 that is over.
func (a *APU) runCycles() {
	s := &a.State
	for a.collect(); int(s.owed) >= s.nextCycleLength(); {
		a.runCycle()
	}
}

func (s *State) nextCycleLength() int { return cycleLengths[s.waits(s.cpu.Next())] }

// runCycle runs one bus cycle. The DSP and the timers go first, because the
// access happens at the cycle's end.
func (a *APU) runCycle() {
	s := &a.State
	kind, address := s.cpu.Next()
	waits := s.waits(kind, address)
	s.owed -= int32(cycleLengths[waits])
	for range cycleLengths[waits] {
		a.dsp.Step()
	}
	for range timerLengths[waits] {
		s.clockTimers()
	}
	var in uint8
	switch kind {
	case spc700.Read:
		in = s.read(address)
	case spc700.Write:
		s.write(address, s.cpu.Output())
	}
	s.cpu.Complete(in)
}

// hasSampledPort reports whether the cycle under way reads a port and is half
// over. That is when the SPC700 samples it, so a later change comes too late.
func (a *APU) hasSampledPort() bool {
	s := &a.State
	kind, address := s.cpu.Next()
	return kind == spc700.Read && isPort(address) &&
		2*(int64(s.owed)*a.cycles.MasterHz+s.fraction) >= int64(cycleLengths[s.waits(kind, address)])*a.cycles.MasterHz
}

// finishPortRead precedes a change to a port. A read that has sampled the port
// must see the old value, so it runs now, ahead of its time.
func (a *APU) finishPortRead() {
	if a.runCycles(); a.hasSampledPort() {
		a.runCycle()
	}
}

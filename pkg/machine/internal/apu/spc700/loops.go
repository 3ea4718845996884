package spc700

// Skipping polling loops. Suppose a backward jump lands on the same address with
// the same registers as before, and in between no byte of RAM has changed and
// nothing has disturbed the sprinter. Then the machine is as it was but for the
// time, and it will do the same again for as long as its reads give the same.
// Ports cannot change before the end of the run, and the bus knows when a timer
// will. So whole turns up to then are skipped, by adding their time.

// loops remembers the last landing of a few backward jumps.
type loops struct {
	disturbances uint64
	landings     [16]landing
}

type landing struct {
	registers    Registers
	time         int32
	changes      int32
	disturbances uint64
}

// Disturb tells the sprinter of anything but a write to RAM that has changed the
// machine, or of a read that may give something else next time.
func (l *loops) Disturb() { l.disturbances++ }

// looped follows a backward jump, and returns the time after any skipped turns.
func (s *Sprinter) looped(now, end int) int {
	last, changes := &s.landings[s.CPU.PC%uint16(len(s.landings))], int32(s.RAM.Changes())
	if last.changes == changes && last.disturbances == s.disturbances && last.registers == s.CPU.Registers {
		if turn := now - int(last.time); now+turn <= end {
			now += (min(end, s.Bus.SteadyUntil(int(last.time), now)) - now) / turn * turn
		}
	}
	*last = landing{s.CPU.Registers, int32(now), changes, s.disturbances}
	return now
}

package spc700

// Skipping polling loops. Suppose a backward jump lands on the same address with
// the same registers as before, every byte of RAM is again what it was, and
// nothing has disturbed the sprinter. Then the machine is as it was but for the
// time, and it will do the same again for as long as its reads give the same.
// Ports cannot change before the end of the run, and the bus knows when a timer
// or ENDX will. So whole turns up to then are skipped, by adding their time. Writes
// that a turn undoes, such as return addresses, are repeated in the journal, in
// case the DSP is reading there.

// maxTurnChanges bounds the cost of finding out that a turn did change RAM.
const maxTurnChanges = 128

// loops remembers the last landing of a few backward jumps.
type loops struct {
	// Latch is a register of the bus that a turn may change and change back.
	Latch        uint8
	disturbances uint64
	landings     [16]landing
}

type landing struct {
	registers    Registers
	latch        uint8
	time         int32
	changes      int32
	disturbances uint64
}

// Disturb tells the sprinter of anything but a write to RAM that has changed the
// machine, or of a read that may give something else next time.
func (l *loops) Disturb() { l.disturbances++ }

// looped follows a backward jump, and returns the time after any skipped turns.
func (s *Sprinter) looped(now, end int) int {
	last := &s.landings[s.CPU.PC%uint16(len(s.landings))]
	if last.disturbances == s.disturbances && last.registers == s.CPU.Registers && last.latch == s.Latch {
		since, turn := int(last.changes), now-int(last.time)
		if now+turn <= end && s.RAM.Changes()-since <= maxTurnChanges && s.RAM.Undone(since) {
			turns := (s.Bus.SteadyUntil(int(last.time), now, end) - now) / turn
			s.RAM.Repeat(since, turns, turn)
			now += turns * turn
		}
	}
	last.registers, last.latch, last.disturbances = s.CPU.Registers, s.Latch, s.disturbances
	last.time, last.changes = int32(now), int32(s.RAM.Changes())
	return now
}

package spc700

// Skipping idle loops. A sound driver spends most of its time in a loop that waits
// for a port, a timer or ENDX. Suppose a backward jump lands on the same address
// with the same registers as last time, every byte of RAM is again what it was, and
// nobody has called InvalidateIdleLoop. Then the machine is as it was but for the
// time, and it will do the same again for as long as its reads give the same.
//
// Ports cannot change before the end of the run, and the bus knows when a timer or
// ENDX will. So it is exact to skip whole iterations up to then, by adding their
// time. Writes that an iteration undoes, such as return addresses, are repeated in
// the journal, in case the DSP is reading there.

// maxIterationChanges bounds the cost of finding out that an iteration did change RAM.
const maxIterationChanges = 128

// idleLoops remembers the last visit to the targets of a few backward jumps.
type idleLoops struct {
	// DSPAddress is DSPADDR, which an iteration may change and change back.
	DSPAddress    uint8
	invalidations uint64
	visits        [16]visit
}

type visit struct {
	registers     Registers
	dspAddress    uint8
	time          int32
	changes       int32
	invalidations uint64
}

// InvalidateIdleLoop must follow anything but a write to RAM that has changed
// the machine, and any read that may give something else next time.
func (l *idleLoops) InvalidateIdleLoop() { l.invalidations++ }

// skipIdleLoop follows a backward jump, and returns the time after any iterations
// that it skips.
func (f *FastPath) skipIdleLoop(now, end int) int {
	last := &f.visits[f.CPU.PC%uint16(len(f.visits))]
	if last.invalidations == f.invalidations && last.registers == f.CPU.Registers && last.dspAddress == f.DSPAddress {
		since, period := int(last.changes), now-int(last.time)
		if now+period <= end && f.RAM.Changes()-since <= maxIterationChanges && f.RAM.Undone(since) {
			skipped := (f.Bus.UnchangedUntil(int(last.time), now, end) - now) / period
			f.RAM.Repeat(since, skipped, period)
			now += skipped * period
		}
	}
	last.registers, last.dspAddress, last.invalidations = f.CPU.Registers, f.DSPAddress, f.invalidations
	last.time, last.changes = int32(now), int32(f.RAM.Changes())
	return now
}

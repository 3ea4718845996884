package necdsp

// A firmware spends most of its time in a loop that waits for the console. Once
// a turn has stored nothing and left every register as it was, so will each later
// one until the console's next access, which no run reaches past. So whole turns can be left out.

const (
	// longestWait is the most instructions in a turn that is recognised.
	longestWait = 16
	// lookEvery is the instructions between two looks for such a loop.
	lookEvery = 512
)

func (d *DSP) executeSkippingWaits(count int) {
	for count > 0 && !d.waitsForRQM() {
		if count > 2*longestWait {
			count = d.skipTurns(count)
		}
		burst := min(count, lookEvery)
		d.execute(burst)
		count -= burst
	}
}

// waitsForRQM recognises the usual loop, JRQM to itself, without running it.
func (d *DSP) waitsForRQM() bool {
	const jrqm = kindJP<<22 | brchJRQM<<13
	pc := uint32(d.pc)
	return d.sr&srRQM != 0 && d.pc <= d.pcMask && d.pc&^upperHalf != upperHalf-1 &&
		d.program[pc] == jrqm|pc&0x7FF<<2|pc>>11&3
}

// skipTurns runs up to a turn, and returns how many of count instructions must still be run.
func (d *DSP) skipTurns(count int) int {
	before, stores := d.registers, d.stores
	for turn := 1; turn <= longestWait; turn++ {
		if d.execute(1); d.pc == before.pc && d.stores == stores && d.registers == before {
			return count % turn
		}
	}
	return count - longestWait
}

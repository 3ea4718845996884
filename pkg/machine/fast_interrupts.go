package machine

// nextComparison is the first comparison of the counters on this line, after the
// given time, that can change anything. In reference mode it is the very next.
//
// Leaving the others out is exact because a comparison does nothing unless a flag
// is on its way to the CPU, vertical blank has begun or ended, or the timer starts
// or stops matching. The last can happen at only a few places on a line, and a
// write to any register that moves them plans again.
func (b *bus) nextComparison(after int32) int32 {
	s := &b.io.interrupts
	switch {
	case b.reference || s.nmiHold || s.irqHold || s.inVBlank != (b.io.beam.line >= b.vblankLine()):
		return nextDot(after)
	case s.nmitimen&enableIRQ == 0 && !s.matching:
		return never
	}
	return b.nextTimerChange(nextDot(after))
}

// nextTimerChange is the first comparison from next on at which the timer's flag or line can change.
func (b *bus) nextTimerChange(next int32) int32 {
	s := &b.io.interrupts
	if s.nmitimen&enableIRQ != 0 && s.irqFlag && !s.timerLine {
		return next
	}
	if vtime := int32(s.vtime); s.nmitimen&enableVIRQ != 0 && !s.matching && vtime != b.io.beam.line && vtime != b.io.beam.previousLine {
		return never
	}
	if b.timerMatches(next) != s.matching {
		return next
	}
	first, due := int32(never), s.htimeClock()+irqDelay
	if s.nmitimen&enableHIRQ != 0 && !s.matching && due < b.io.beam.previousClocks {
		if due > next && b.timerMatches(due) {
			return due
		}
		return never
	}
	for _, h := range [...]int32{fieldEdgeDelay, irqDelay, due - b.io.beam.previousClocks, due, due + dot} {
		if h > next && h < first && b.timerMatches(h) != s.matching {
			first = h
		}
	}
	return first
}

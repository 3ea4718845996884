package dsp

// Envelopes from tick to tick. While the registers keep their values, what a
// sample does to an envelope depends only on the envelope and on whether its rate
// ticks. So a sample that changes nothing is repeated exactly until the rate's next
// tick, or for ever if the tick would change nothing either.

// run advances an envelope by count samples, and records the level that each
// starts with unless levels is nil.
func (e *envelope) run(regs *voiceRegs, counter uint16, count int, levels []uint16) {
	if e.phase == release {
		for i := range levels {
			levels[i] = uint16(max(int(e.level)-i*releaseStep, 0))
		}
		e.level = uint16(max(int(e.level)-count*releaseStep, 0))
		return
	}
	adsr1, adsr2, gain := regs[regADSR1], regs[regADSR2], regs[regGAIN]
	for i := 0; i < count; {
		if e.phase >= decay && adsr1&adsr1Enabled != 0 {
			if i = e.runExponential(adsr1, adsr2, counter, i, count, levels); i == count {
				return
			}
		}
		held, phase, pastBend, end := e.level, e.phase, e.pastBend, i+1
		level, rate := e.propose(adsr1, adsr2, gain)
		tick := i + untilTick(rate, counter+counterPeriod-uint16(i))
		if e.phase == phase && e.pastBend == pastBend {
			end = count
			if level != held {
				end = min(tick+1, count)
			}
		}
		if tick < end {
			e.level = level
		}
		if len(levels) > 0 {
			hold(levels, i, end, held)
		}
		i = end
	}
}

// runExponential is run for ADSR's decay and sustain, where notes spend their time.
// It goes from sample i to count, or to the sample in which the decay ends.
func (e *envelope) runExponential(adsr1, adsr2 uint8, counter uint16, i, count int, levels []uint16) int {
	rate, sustainLevel := adsr2&adsr2SustainRate, -1
	if e.phase == decay {
		rate, sustainLevel = decayRate(adsr1), int(adsr2>>adsr2SustainShift)
	}
	level, period := int(e.level), int(rates[rate%rateCount].period)
	for end := i + untilTick(rate, counter+counterPeriod-uint16(i)) + 1; i < count; end += period {
		next := exponential(level)
		if next>>sustainShift == sustainLevel {
			break
		}
		if level == 0 {
			end = never
		}
		if len(levels) > 0 {
			hold(levels, i, min(end, count), uint16(level))
		}
		if end <= count {
			level = next
		}
		i, e.pastBend = min(end, count), next >= bend
	}
	e.level = uint16(level)
	return i
}

// hold sets levels[from:to], four at a time. It may spill into the three after
// those, which belong to a later hold or to nobody.
func hold(levels []uint16, from, to int, level uint16) {
	for levels = levels[:cap(levels)]; from < to; from += 4 {
		p := (*[4]uint16)(levels[from:])
		p[0], p[1], p[2], p[3] = level, level, level, level
	}
}

package dsp

// The control unit, run late. Before it changes a latch, it runs the units that
// read that latch up to the same step, so each sees the change at the right
// time. Once every latch equals its register, latching again changes nothing,
// and only the counter and the noise are left: those follow from the number of
// samples that pass.

// runControl runs the control unit's steps before until.
func (d *DSP) runControl(until int) {
	c := &d.control
	for d.controlTime < until {
		if d.latchesAreCurrent() {
			d.countSamples(slot(d.controlTime-1)+1, slot(until-1)+1)
			break
		}
		time := d.controlTime
		if step := time % steps; step < stepPMON {
			d.controlTime += stepPMON - step
			continue
		}
		switch time % steps {
		case stepPMON:
			changed := c.pmon ^ d.regs[regPMON]&pmonVoices
			d.runVoices(changed|changed>>1, time) // the voices and their modulators
			d.latchPMON()
		case stepNON:
			d.runVoices(c.non^d.regs[regNON], time)
			if c.eon != d.regs[regEON] || c.dir != d.regs[regDIR] {
				d.runEcho(time)
			}
			d.latchNON()
		case stepKONDone:
			d.clearKON()
		case stepKeys:
			if c.latchesKeys() {
				d.runVoices((c.kon^c.konWritten)|(c.koff^d.regs[regKOFF]), time)
			}
			d.latchKeys()
			d.countSamples(slot(time), slot(time)+1)
		}
		d.controlTime++
	}
	d.controlTime = until
}

// latchesAreCurrent reports whether latching the registers again would change nothing.
func (d *DSP) latchesAreCurrent() bool {
	c, r := &d.control, &d.regs
	return c.kon|c.konWritten|(c.koff^r[regKOFF])|(c.pmon^r[regPMON]&pmonVoices)|
		(c.non^r[regNON])|(c.eon^r[regEON])|(c.dir^r[regDIR]) == 0
}

// counter is the rate counter in a slot. It counts down.
func (d *DSP) counter(slot uint) uint16 {
	return uint16(uint(d.firstCounter+counterPeriod-int(slot)) % counterPeriod)
}

// countSamples advances the rate counter and the noise through the slots from first to end.
func (d *DSP) countSamples(first, end uint) {
	if first == end {
		return
	}
	c, number := &d.control, d.regs[regFLG]&flgNoiseRate
	c.counter = d.counter(end - 1)
	period, noise := uint(rates[number].period), c.noise
	for tick := first + uint(untilTick(number, d.counter(first))); ; tick += period {
		if c.non != 0 {
			fill(d.noises[first:min(tick, end)], noiseSample(noise))
		}
		if tick >= end {
			break
		}
		first, noise = tick, nextNoise(noise)
	}
	c.noise = noise
}

// never is more samples than any run has.
const never = 1 << 20

// reciprocalBits is enough for a product with a reciprocal to be the exact
// quotient of any count.
const reciprocalBits = 31

// reciprocals holds 1/period for each rate, rounded up, to spare untilTick a division.
var reciprocals = func() (table [rateCount]uint32) {
	for number, r := range rates {
		if r.period != 0 {
			table[number] = (1<<reciprocalBits + r.period - 1) / r.period
		}
	}
	return table
}()

// untilTick is how many samples after the one with this count a rate next
// ticks; 0 if it ticks in that sample.
func untilTick(number uint8, counter uint16) int {
	r := &rates[number%rateCount]
	if r.period == 0 {
		return never
	}
	count := uint32(counter) + r.offset
	return int(count - uint32(uint64(count)*uint64(reciprocals[number%rateCount])>>reciprocalBits)*r.period)
}

package dsp

import "math/bits"

const allVoices = 0xFF

// counterPeriod is a multiple of every rate's period.
const counterPeriod = 30720

// rates gives, for each rate of envelopes and noise, the samples between its
// ticks and where they fall in the count. Rate 0 never ticks.
var rates = func() (table [32]rate) {
	table[30], table[31] = newRate(2, 0), newRate(1, 0)
	for r := 1; r < 30; r++ {
		// The periods are 1, 3 or 5 times a power of two, each kind with its own offset.
		kind := [3]struct{ period, offset uint32 }{{2048, 0}, {1536, 1040}, {1280, 536}}[(r-1)%3]
		table[r] = newRate(kind.period>>((r-1)/3), kind.offset)
	}
	return table
}()

type rate struct{ period, offset, reciprocal uint32 }

func newRate(period, offset uint32) rate {
	return rate{period, offset, uint32((1<<31 + uint64(period) - 1) / uint64(period))}
}

// never is more samples than any run has.
const never = 1 << 20

// untilTick is how many samples after the one with this count a rate next
// ticks; 0 if it ticks in that sample.
func untilTick(number uint8, counter uint16) int {
	r := &rates[number%32]
	if r.period == 0 {
		return never
	}
	count := uint32(counter) + r.offset
	return int(count - uint32(uint64(count)*uint64(r.reciprocal)>>31)*r.period)
}

// pollsKeys reports whether KON and KOFF act in a sample: every second one.
func pollsKeys(counter uint16) bool { return counter&1 == 0 }

// The steps at which the control unit works.
const (
	stepPMON    = 27
	stepNON     = 28 // also EON and DIR
	stepKONDone = 29
	stepKeys    = 30 // also the counter and the noise
)

// runControl runs the control unit's steps before until. Before it changes what
// a unit sees, it runs that unit up to that step.
func (d *DSP) runControl(until int) {
	c := &d.control
	for d.controlTime < until {
		if d.controlIsSteady() {
			d.count(slot(d.controlTime-1)+1, slot(until-1)+1)
			break
		}
		time := d.controlTime
		if step := time % steps; step < stepPMON {
			d.controlTime += stepPMON - step
			continue
		}
		switch time % steps {
		case stepPMON:
			pmon := d.regs[regPMON] &^ 1
			changed := c.pmon ^ pmon
			d.runVoices(changed|changed>>1, time)
			c.pmon = pmon
		case stepNON:
			d.runVoices(c.non^d.regs[regNON], time)
			if c.eon != d.regs[regEON] || c.dir != d.regs[regDIR] {
				d.runEcho(time)
			}
			c.non, c.eon, c.dir = d.regs[regNON], d.regs[regEON], d.regs[regDIR]
		case stepKONDone:
			if !pollsKeys(c.counter) {
				c.konWritten &^= c.kon
			}
		case stepKeys:
			if !pollsKeys(c.counter) {
				d.runVoices((c.kon^c.konWritten)|(c.koff^d.regs[regKOFF]), time)
				c.kon, c.koff = c.konWritten, d.regs[regKOFF]
			}
			d.count(slot(time), slot(time)+1)
		}
		d.controlTime++
	}
	d.controlTime = until
}

// controlIsSteady reports whether latching the registers again would change nothing.
func (d *DSP) controlIsSteady() bool {
	c, r := &d.control, &d.regs
	return c.kon|c.konWritten|(c.koff^r[regKOFF])|(c.pmon^r[regPMON]&^1)|
		(c.non^r[regNON])|(c.eon^r[regEON])|(c.dir^r[regDIR]) == 0
}

// counter is the rate counter in a slot. It counts down.
func (d *DSP) counter(slot uint) uint16 {
	return uint16(uint(d.firstCounter+counterPeriod-int(slot)) % counterPeriod)
}

// count advances the rate counter and the noise through the slots from first to end.
func (d *DSP) count(first, end uint) {
	if first == end {
		return
	}
	c, number := &d.control, d.regs[regFLG]&flgNoiseRate
	c.counter = d.counter(end - 1)
	period, noise := uint(rates[number].period), c.noise
	for tick := first + uint(untilTick(number, d.counter(first))); ; tick += period {
		if c.non != 0 {
			fill(d.noises[first:min(tick, end)], int16(noise*2))
		}
		if tick >= end {
			break
		}
		first, noise = tick, noise>>1|(noise^noise>>1)&1<<14
	}
	c.noise = noise
}

func (d *DSP) runVoices(set uint8, until int) {
	for ; set != 0; set &= set - 1 {
		if n := uint(bits.TrailingZeros8(set)) % voices; d.voiceTime[n] < until || d.scouts[n].active {
			d.runVoice(n, until)
		}
	}
}

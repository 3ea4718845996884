package dsp

import (
	"testing"

	"pgregory.net/rapid"
)

func TestRatesTickAtTheirPeriods(t *testing.T) {
	// From the table of rates in fullsnes.
	periods := [32]int{never, 2048, 1536, 1280, 1024, 768, 640, 512, 384, 320, 256, 192, 160, 128, 96, 80,
		64, 48, 40, 32, 24, 20, 16, 12, 10, 8, 6, 5, 4, 3, 2, 1}
	for number, period := range periods {
		count := 0
		for counter := range uint16(counterPeriod) {
			due := ticks(uint8(number), counter)
			if due {
				count++
			}
			if wait := untilTick(uint8(number), counter); due != (wait == 0) {
				t.Fatalf("rate %d at %d: ticks is %v, but the next tick is in %d", number, counter, due, wait)
			}
			if untilTick(uint8(number), counter) != untilTick(uint8(number), counter+counterPeriod) {
				t.Fatalf("rate %d is not periodic at %d", number, counter)
			}
		}
		if count != counterPeriod/period {
			t.Errorf("rate %d ticks %d times, want %d", number, count, counterPeriod/period)
		}
	}
}

func TestEnvelopeRunEqualsItsSamples(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			var regs [16]uint8
			for _, r := range []int{regADSR1, regADSR2, regGAIN} {
				regs[r] = ^rapid.Uint8().Draw(t, "register")
			}
			run := envelope{rapid.Uint16Max(maxLevel).Draw(t, "level"), rapid.Uint8Max(sustain).Draw(t, "phase"), rapid.Bool().Draw(t, "pastBend")}
			stepped, unheard := run, run
			counter, count := rapid.Uint16Max(counterPeriod-1).Draw(t, "counter"), rapid.IntRange(1, 750).Draw(t, "count")
			levels := make([]uint16, count, slots)
			run.run(&regs, counter, count, levels)
			unheard.run(&regs, counter, count, nil)
			for i, level := range levels {
				if level != stepped.level {
					t.Fatalf("sample %d has level %d, want %d", i, level, stepped.level)
				}
				stepped.advance(regs[regADSR1], regs[regADSR2], regs[regGAIN], (counter+counterPeriod-uint16(i))%counterPeriod)
			}
			if run != stepped || unheard != stepped {
				t.Fatalf("ended as %+v and %+v, want %+v", run, unheard, stepped)
			}
		}
	})
}

package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// skipPolls follows a loop's read of the coprocessor, which gave value. It moves
// on to the same read in a later turn, and returns that one's value.
//
// It is exact because the chip is still looked at whenever a skipped turn would
// have read it. While the bits that the loop tests stay the same and no event
// is due, a turn changes only time, the carry, and what the next load overwrites.
func (b *bus) skipPolls(loop *pollLoop, address uint32, value uint8) uint8 {
	cpu, beam := &b.cpu, &b.io.beam
	access := int32(clock.Access(address, b.io.fastROM))
	period, second := loop.period+access, int32(0) // second is the wait for the high byte
	if loop.wide {
		period, second = period+access, access
	}
	defer b.expectPoll(period)
	// The bytes before PC might be the tail of another instruction, unless the loop has just come round.
	// In a longer turn, an interrupt could arrive between two looks.
	if b.chipReadDue != b.sincePowerOn() || period > cart.IRQLatency || !b.leftAlone() || !b.chip.watch(address, loop.wide) {
		return value
	}
	first, _ := b.chip.glimpse(0)
	again, carry, relevant := loop.decide(first, cpu.A, cpu.Carry)
	span := min(beam.lineClocks, beam.refreshAt, b.nextConsoleEvent()) - cpu.Now
	var skipped, looked int32
	for again && skipped+period < span {
		if looked = skipped + second; second != 0 {
			if word, quiet := b.chip.glimpse(looked); !quiet || (word^first)&relevant != 0 {
				break // with the chip ready for this turn's high byte
			}
		}
		skipped += period
		word, quiet := b.chip.glimpse(skipped)
		looked, value, cpu.Carry = skipped, uint8(word), carry
		again = quiet && (word^first)&relevant == 0
	}
	b.chip.run(looked)
	b.chipClock += looked
	if cpu.Now += skipped; skipped > 0 && looked == skipped {
		value = b.chip.read(address, cpu.MDR)
	}
	b.planCoprocessor()
	return value
}

func (b *bus) sincePowerOn() uint64 { return b.io.beam.lineStart + uint64(b.cpu.Now) }

// expectPoll notes when the next turn will read, if nothing but refresh delays it.
func (b *bus) expectPoll(period int32) {
	if b.cpu.Now+period >= b.io.beam.refreshAt {
		period += refreshCycles * clock.Slow
	}
	b.chipReadDue = b.sincePowerOn() + uint64(period)
}

// leftAlone reports whether the CPU has the bus to itself and no interrupt to
// take, with the coprocessor level with it.
func (b *bus) leftAlone() bool {
	cpu := &b.cpu
	return !cpu.HorizonDropped() && !cpu.Yield && !cpu.NMI && (!cpu.IRQ || cpu.NoIRQ) &&
		!b.io.dma.busy() && !b.io.math.busy() && b.chipClock == cpu.Now
}

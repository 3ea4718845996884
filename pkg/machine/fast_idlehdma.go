package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// passIdleTime carries a processor that only passes time, in turns of period
// clocks, through the HDMA of line after line. It ends at the start of a turn.
//
// It is exact because HDMA needs to know only the lengths of the cycles around it,
// which are the same in every turn, and these channels change nothing that the
// processor can read. What HDMA leaves on the data bus is gone by the next fetch,
// and a line on which a register would show it is left to the interpreter. It is for boards without chips.
func (b *bus) passIdleTime(period int32) {
	beam, d := &b.io.beam, &b.io.dma
	if d.hdmaActive() == 0 || period > w65816.LongestTurn {
		return
	}
	b.runQuietEvents()
	b.catchUpMath()
	// The line after the last must be quiet too, as HDMA and the rest of the turn can reach into it.
	lastLine := min(b.firstBusyLine(), b.vblankLine()) - 2
	if beam.line < lastLine && b.compareAt == never && beam.hdmaSetupAt == never && !b.io.math.busy() && d.hdmaOnlyFeedsChips() {
		b.idleThroughHDMA(b.cpu.IdleTurn(b), lastLine)
	}
	b.cpu.SetHorizon(b.horizon)
}

func (b *bus) idleThroughHDMA(turn *w65816.Turn, lastLine int32) {
	beam, d := &b.io.beam, &b.io.dma
	var next w65816.Cycle
	for d.hdmaActive() != 0 && (beam.line < lastLine || beam.line == lastLine && beam.hdmaAt != never) {
		// One cycle reaches the request, and one more runs before HDMA takes the bus.
		held, clocks := turn.SecondAfter(next, b.horizon-b.cpu.Now)
		if turn.SeesDataBus(held) {
			break
		}
		b.step(clocks)
		d.flags |= armed
		b.cpu.MDR = turn.DataBus(held, b.cpu.MDR)
		b.serviceDMA(turn.Length(held))
		next = held
	}
	b.cpu.Now += turn.Rest(next)
}

// Peek is for w65816.Peeker.
func (b *bus) Peek(address uint32) (value uint8, clocks int32) {
	return b.load(address), int32(clock.Access(address, b.io.fastROM))
}

// hdmaOnlyFeedsChips reports whether the active channels write neither memory nor the register that moves vertical blank.
func (d *dmaState) hdmaOnlyFeedsChips() bool {
	for rest := d.hdmaActive(); rest != 0; rest &= rest - 1 {
		if c := d.lowest(rest); !c.feedsPPU() && (c.control&dmaToABus != 0 || c.port&^(soundPorts-1) != portAPUIO) {
			return false
		}
	}
	return true
}

package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// coprocessor is a cartridge with a processor of its own. It decodes every
// address that the console leaves to the cartridge, and runs behind the CPU:
// it is caught up before each such access, when it may interrupt, and at a frame's end.
// While it cannot change a page, it may lend that page to the CPU's tables.
type coprocessor interface {
	section() state.Section
	// reset is a press of the reset button; with power set, a power cycle.
	reset(power bool)
	loaded()

	read(address uint32, open uint8) uint8
	write(address uint32, value uint8)
	// aloof reports whether an access comes out the same with the chip not caught up.
	aloof(address uint32, write bool) bool
	// stretch is the bytes from address on that can be read with no effect
	// until the CPU's next access, though their page cannot be lent.
	stretch(address uint32) []byte

	// watch picks a byte, or a wide pair, for glimpse. It refuses if a read of
	// it, or observe, would have an effect.
	watch(address uint32, wide bool) bool
	// glimpse is what a read of the watched pair would give at a time within the
	// next run, and runs that far. quiet is false once such a read would have an effect.
	glimpse(at int32) (word uint16, quiet bool)

	run(masterClocks int32)
	// runAhead is run, but stops once the chip asks for an interrupt. It returns the clocks run.
	runAhead(masterClocks int32) int32
	// observe lets the chip see what the CPU is doing.
	observe()
	// line is the level of the cartridge's interrupt line, and how long it is
	// sure to stay so with the chip left alone.
	line() (irq bool, steadyFor int32)
}

// observeEvery is a power of two of master clocks, counted from power-on.
const observeEvery = 1024

// newCoprocessor is nil for a plain board.
func (b *bus) newCoprocessor() coprocessor {
	switch b.image.Board {
	case cart.SA1:
		return newSA1Board(b)
	case cart.GSU:
		return newGSUBoard(b)
	}
	return nil
}

// sinceObserved is the time from the last multiple of observeEvery to now.
func (b *bus) sinceObserved() int32 {
	return (int32(b.io.beam.lineStart) + b.cpu.Now) & (observeEvery - 1)
}

func (b *bus) catchUpCoprocessor() {
	b.runCoprocessor()
	b.planCoprocessor()
	if !b.reference && b.cpu.Idle() {
		b.runCoprocessorAhead()
	}
}

func (b *bus) runCoprocessor() {
	behind := b.cpu.Now - b.chipClock
	if behind <= 0 {
		return
	}
	b.chipClock = b.cpu.Now
	if late := b.sinceObserved(); late < behind {
		b.chip.run(behind - late)
		b.chip.observe()
		behind = late
	}
	b.chip.run(behind)
}

// runCoprocessorAhead spares a busy chip from being stopped every cart.IRQLatency
// while the CPU is idle. It is exact because such a CPU cannot touch the chip
// before the console's next event or the chip's own interrupt, and the chip
// goes no further than either.
func (b *bus) runCoprocessorAhead() {
	observeAt := b.cpu.Now + observeEvery - b.sinceObserved()
	if b.chipAt >= observeAt || b.chipClock != b.cpu.Now || b.cpu.Yield || b.io.dma.busy() {
		return
	}
	b.chipAt = observeAt
	b.chipClock += b.chip.runAhead(max(min(b.nextEventInLine(), b.io.beam.lineClocks)-1-b.cpu.Now, 0))
	b.chipAt = never
	b.planCoprocessor()
}

func (b *bus) planCoprocessor() {
	irq, steadyFor := b.chip.line()
	if s := &b.io.interrupts; s.chipLine != irq {
		s.chipLine = irq
		b.setTimerLine(s.timerLine)
	}
	at := min(b.cpu.Now+observeEvery-b.sinceObserved(), b.chipClock+min(steadyFor, observeEvery))
	if b.reference {
		at = b.cpu.Now
	}
	if at != b.chipAt {
		b.chipAt = at
		b.schedule()
	}
}

func (b *bus) readCoprocessor(address uint32) uint8 {
	if !b.reference && b.chip.aloof(address, false) {
		return b.chip.read(address, b.cpu.MDR)
	}
	b.runCoprocessor()
	value := b.chip.read(address, b.cpu.MDR)
	b.planCoprocessor()
	if loop := (pollLoop{}); !b.reference && b.findPollLoop(&loop, address) {
		value = b.skipPolls(&loop, address, value)
	}
	return value
}

func (b *bus) writeCoprocessor(address uint32, value uint8) {
	if !b.reference && b.chip.aloof(address, true) {
		b.chip.write(address, value)
		return
	}
	b.runCoprocessor()
	b.chip.write(address, value)
	b.planCoprocessor()
}

// lend maps a page of the cartridge until the loans are recalled.
func (b *bus) lend(loans *w65816.LentPages, address uint32, read, write page) {
	loans.Lend(&b.cpu, address, read, write, int32(clock.Access(address, b.io.fastROM)))
}

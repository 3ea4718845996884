package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// coprocessor is a cartridge with a processor of its own. It decodes every
// address that the console leaves to the cartridge, and runs behind the CPU:
// it is caught up before each such access, on a grid, and at a frame's end.
// While it cannot change a page, it may lend that page to the CPU's tables.
type coprocessor interface {
	section() state.Section
	// reset is a press of the reset button; with power set, a power cycle.
	reset(power bool)
	loaded()

	read(address uint32, open uint8) uint8
	write(address uint32, value uint8)

	run(masterClocks int32)
	// observe lets the chip see what the CPU is doing, once in each slowGrid.
	observe()
	// irq is the level of the cartridge's interrupt line.
	irq() bool
	// mayInterrupt reports whether irq can rise with the chip left alone.
	mayInterrupt() bool
}

// Two grids, in master clocks from power-on, say when a coprocessor meets the
// CPU unasked. They are the same in reference mode.
const (
	// irqGrid is when an interrupt that the chip raised by itself reaches the
	// CPU. A finer one would mean running the two in lockstep.
	irqGrid  = 64
	slowGrid = 1024
)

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

// sinceGrid is the time from the grid's last point to now.
func (b *bus) sinceGrid(grid int32) int32 {
	return (int32(b.io.beam.lineStart) + b.cpu.Now) & (grid - 1)
}

func (b *bus) catchUpCoprocessor() {
	b.runCoprocessor()
	b.planCoprocessor()
}

func (b *bus) runCoprocessor() {
	behind := b.cpu.Now - b.chipClock
	b.chipClock = b.cpu.Now
	if late := b.sinceGrid(slowGrid); late < behind {
		b.runToLastIRQPoint(behind-late, 0)
		b.chip.observe()
		behind = late
	}
	b.runToLastIRQPoint(behind, b.sinceGrid(irqGrid))
}

// runToLastIRQPoint runs the chip for clocks, and samples its line late clocks before their end.
func (b *bus) runToLastIRQPoint(clocks, late int32) {
	if late < clocks && b.chipLineMayChange() {
		b.chip.run(clocks - late)
		b.sampleChipLine()
		clocks = late
	}
	if clocks > 0 {
		b.chip.run(clocks)
	}
}

func (b *bus) chipLineMayChange() bool {
	return b.chip.mayInterrupt() || b.chip.irq() != b.io.interrupts.chipLine
}

func (b *bus) sampleChipLine() {
	s := &b.io.interrupts
	s.chipLine = b.chip.irq()
	b.setTimerLine(s.timerLine)
}

func (b *bus) planCoprocessor() {
	grid := int32(slowGrid)
	if b.chipLineMayChange() {
		grid = irqGrid
	}
	if b.chipAt = b.cpu.Now + grid - b.sinceGrid(grid); b.reference {
		b.chipAt = b.cpu.Now
	}
	b.schedule()
}

func (b *bus) readCoprocessor(address uint32) uint8 {
	b.runCoprocessor()
	line := b.chip.irq()
	value := b.chip.read(address, b.cpu.MDR)
	b.endChipAccess(line)
	return value
}

func (b *bus) writeCoprocessor(address uint32, value uint8) {
	b.runCoprocessor()
	line := b.chip.irq()
	b.chip.write(address, value)
	b.endChipAccess(line)
}

// endChipAccess passes on at once what the CPU's own access did to the interrupt line.
func (b *bus) endChipAccess(lineBefore bool) {
	if b.chip.irq() != lineBefore {
		b.sampleChipLine()
	}
	b.planCoprocessor()
}

// lend maps a page of the cartridge until the loans are recalled.
func (b *bus) lend(loans *w65816.Loans, address uint32, read, write page) {
	loans.Lend(&b.cpu, address, read, write, int32(clock.Access(address, b.io.fastROM)))
}

package machine

import (
	"fmt"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// coprocessor is a cartridge with a processor of its own. It decodes every
// address that the console leaves to the cartridge, and runs behind the CPU:
// it is caught up before each such access, when it asks, and at a frame's end.
type coprocessor interface {
	section() state.Section
	// reset is a press of the reset button; with power set, a power cycle.
	reset(power bool)
	loaded()

	// plainROM is the ROM at a page that the CPU may read without catching up, or nil.
	plainROM(address uint32) page
	read(address uint32, open uint8) uint8
	write(address uint32, value uint8)

	run(masterClocks int)
	// irq is the level of the cartridge's interrupt line.
	irq() bool
	// quietFor is how long irq and plainROM are sure to stay as they are, left alone: at least 1, or never.
	quietFor() int32
}

func (b *bus) newCoprocessor() (coprocessor, error) {
	return nil, fmt.Errorf("the %v is not emulated", b.image.Board)
}

func (b *bus) catchUpCoprocessor() {
	b.chip.run(int(b.cpu.Now - b.chipClock))
	b.chipClock = b.cpu.Now
	b.planCoprocessor()
}

func (b *bus) planCoprocessor() {
	s := &b.io.interrupts
	s.chipLine = b.chip.irq()
	b.setTimerLine(s.timerLine)
	if b.chipAt = b.chip.quietFor(); b.chipAt != never {
		b.chipAt += b.cpu.Now
	}
	if b.reference {
		b.chipAt = b.cpu.Now
	}
	b.schedule()
}

func (b *bus) readCoprocessor(address uint32) uint8 {
	b.catchUpCoprocessor()
	value := b.chip.read(address, b.cpu.MDR)
	b.planCoprocessor()
	return value
}

func (b *bus) writeCoprocessor(address uint32, value uint8) {
	b.catchUpCoprocessor()
	b.chip.write(address, value)
	b.planCoprocessor()
}

package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/ppu"
	"github.com/snesbench/snesbench/pkg/machine/internal/rtc"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// bus is the part of the 5A22 around its processor, and the board that ties it
// to the other chips. Its clock is cpu.Now: master clocks since the start of
// the scanline, which is also the horizontal counter.
type bus struct {
	io ioState

	mute bool // Options.Mute

	// Derived from state, by loaded.
	nextEvent  int32 // the earliest of the beam's events and the two below; 0 in reference mode
	compareAt  int32
	chipsAt    int32  // when the cartridge's chips must next be run
	horizon    int32  // the first of them that the processor could notice
	mathClock  uint32 // the count of its cycles that the multiplier has reached
	soundClock int32  // the time that the sound chips have reached
	chipClock  int32  // and the cartridge's
	mappedFast bool   // the MEMSEL that the page tables were built for

	pads  [MaxPlayers]uint16 // this frame's buttons
	ports [portCount]device
	// autoLines are the bits between two steps of the automatic read. They are not
	// state, because a frame ends before the first is taken, and long after the last.
	autoLines [portCount]uint8
	reference bool
	region    clock.Region

	ppu      *ppu.PPU
	apu      *apu.APU
	image    *cart.Image
	sram     []byte
	ramFill  RAMFill
	date     rtc.Date       // at which a cartridge's clock starts
	observer *observer      // nil unless the machine is observed
	fill     [pageSize]byte // scratch space for a DMA from a fixed address

	cpu  w65816.CPU
	wram workRAM
	slot slot
}

type ioState struct {
	beam       beamState      `state:"beam"`
	interrupts interruptState `state:""`
	math       mathState      `state:"math"`
	joypad     joypadState    `state:"joypad"`
	dma        dmaState       `state:"dma"`
	fastROM    bool           `state:"memsel"`
}

const wramSize = 128 << 10

type workRAM struct {
	data [wramSize]byte `state:"data"`
	port uint32         `state:"wmadd"`
}

// dataHold is how long before the end of a read cycle the data is sampled.
const dataHold = 4

// Read is a read cycle that the processor could not run by itself.
func (b *bus) Read(address uint32) uint8 {
	cost := int32(clock.Access(address, b.io.fastROM))
	b.beginCycle(cost)
	b.step(cost - dataHold)
	value := b.load(address)
	b.step(dataHold)
	b.cpu.Cycles++
	if !insideCPU(address) {
		b.cpu.MDR = value
	}
	b.endCycle()
	return value
}

// Write is a write cycle that the processor could not run by itself.
func (b *bus) Write(address uint32, value uint8) {
	cost := int32(clock.Access(address, b.io.fastROM))
	b.beginCycle(cost)
	b.cpu.Cycles++
	b.step(cost)
	if b.observer == nil {
		b.store(address, value)
	} else {
		b.observer.store(Access{By: b.observer.step.By}, address, value)
	}
	b.endCycle()
}

// Idle is an internal cycle at the horizon.
func (b *bus) Idle() { b.passCycle(clock.Fast) }

func (b *bus) passCycle(cost int32) {
	b.beginCycle(cost)
	b.step(cost)
	b.cpu.Cycles++
	b.endCycle()
}

func (b *bus) beginCycle(cost int32) {
	if b.io.dma.busy() {
		b.serviceDMA(cost)
	}
}

func (b *bus) step(clocks int32) {
	if b.cpu.Now += clocks; b.cpu.Now >= b.nextEvent {
		b.runEvents()
	}
}

func (b *bus) catchUpSound() {
	b.apu.Run(int(b.cpu.Now - b.soundClock))
	b.soundClock = b.cpu.Now
}

// loaded rebuilds everything that is derived from state. Between frames every
// chip is up to date.
func (b *bus) loaded() {
	b.soundClock, b.chipClock, b.chipsAt = b.cpu.Now, b.cpu.Now, never
	b.mathClock = b.cpu.Cycles
	if b.mappedFast != b.io.fastROM {
		b.mapMemory(upperBanks)
	}
	b.autoLines = [portCount]uint8{}
	b.cpu.Loaded()
	b.compareAt = b.nextComparison(b.cpu.Now)
	if b.slot.hasChips() {
		b.slot.forgetLastPoll()
		b.planChips()
	}
	b.schedule()
}

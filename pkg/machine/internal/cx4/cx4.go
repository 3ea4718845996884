// Package cx4 is Capcom's Cx4, a Hitachi HG51B169: a 24-bit processor at 20 MHz
// that runs code from the cartridge's ROM through a cache of two pages, with
// 3 KiB of RAM, a table of constants and a DMA unit.
//
// An instruction, a byte of DMA or a page's load takes effect in its first cycle,
// and the chip then stalls for the rest. So the result does not depend on how time is sliced.
package cx4

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

const (
	hz = 20_000_000

	ramSize     = 3 << 10
	stackLevels = 8

	wordMask = 0xFFFFFF
	signBit  = 0x800000
	pageMask = 0x7FFF
)

// processor is the registers that instructions work on. They have 24 bits unless they are narrower types.
type processor struct {
	a       uint32     `state:"a"`
	r       [16]uint32 `state:"r"`
	mh      uint32     `state:"mh"`
	ml      uint32     `state:"ml"`
	romData uint32     `state:"rom_dta"`
	ramData uint32     `state:"ram_dta"`
	ramPtr  uint32     `state:"ram_ptr"`
	extData uint32     `state:"ext_dta"`
	extPtr  uint32     `state:"ext_ptr"`
	// farPage is where a far jump goes, and page is where the processor is.
	farPage uint16 `state:"prg_page"`
	page    uint16 `state:"page"`
	pc      uint8  `state:"pc"`

	n bool `state:"n"`
	z bool `state:"z"`
	c bool `state:"c"`
	v bool `state:"v"`

	stack [stackLevels]uint32 `state:"stack"`
}

// State is all that the chip remembers, apart from the cartridge's RAM.
type State struct {
	processor `state:""`

	running bool `state:"running"`
	// hung is set by a DMA that cannot be done, until the console stops the chip.
	hung bool `state:"hung"`
	// suspended lasts for suspendLeft cycles, or until the console ends it if that is 0.
	suspended   bool  `state:"suspended"`
	suspendLeft uint8 `state:"suspend_left"`
	// stall is the cycles left of what was last begun, and stallHasBus says that it is a page's load or DMA.
	stall       int32 `state:"stall,min=0,max=16383"`
	stallHasBus bool  `state:"stall_has_bus"`
	// phase is how far the chip's oscillator is into its next cycle.
	phase int64 `state:"phase,min=0,max=21477269"`

	irqFlag     bool `state:"irq_flag"`
	irqLine     bool `state:"irq_line"`
	irqDisabled bool `state:"irq_disabled"`

	startPage  uint16    `state:"start_page"`
	startPC    uint8     `state:"start_pc"`
	waitStates uint8     `state:"wait_states"`
	romConfig  uint8     `state:"rom_config"`
	vectors    [32]uint8 `state:"vectors"`

	access access        `state:"access"`
	dma    dma           `state:"dma"`
	cache  cache         `state:"cache"`
	ram    [ramSize]byte `state:"ram"`
}

// Cx4 is one chip on its board.
type Cx4 struct {
	State

	rom, cartRAM []byte
	dataROM      *[dataROMWords]uint32
	clock        clock.Domain
	pages        cart.ConsolePages
}

// New returns a chip at power-on. The sizes of rom and ram are powers of two, and ram may be empty.
func New(rom, ram []byte, region clock.Region) *Cx4 {
	c := &Cx4{rom: rom, cartRAM: ram, dataROM: dataROM(), clock: clock.Domain{MasterHz: region.MasterHz(), Hz: hz}}
	c.Reset(true)
	return c
}

// Section is the chip's state.
func (c *Cx4) Section() state.Section { return state.NewSection("cx4", state.Struct(&c.State)) }

// Reset stops the chip and clears its registers. Only a power cycle clears its RAM.
func (c *Cx4) Reset(power bool) {
	ram := c.ram
	if c.State = (State{waitStates: 0x33, romConfig: 1}); !power {
		c.ram = ram
	}
}

// RunUntil lets time pass up to end, which becomes time 0.
func (c *Cx4) RunUntil(end int32) {
	for cycles := int32(c.clock.Advance(&c.phase, int64(end))); cycles > 0; {
		switch {
		case c.stall > 0:
			passed := min(c.stall, cycles)
			c.stall -= passed
			c.stallHasBus = c.stallHasBus && c.stall > 0
			c.passAccess(passed)
			cycles -= passed
		case c.hung, c.suspended && c.suspendLeft == 0:
			c.passAccess(cycles)
			return
		case c.suspended:
			passed := min(int32(c.suspendLeft), cycles)
			c.suspendLeft -= uint8(passed)
			c.suspended = c.suspendLeft > 0
			c.passAccess(passed)
			cycles -= passed
		case c.cache.preload:
			c.preloadPage()
		case c.dma.active:
			c.moveByte()
		case c.running:
			cycles = c.execute(cycles)
		default:
			c.passAccess(cycles)
			return
		}
	}
}

// hasBus reports whether the chip is using the cartridge's ROM or RAM, which cuts the console off from both.
func (c *Cx4) hasBus() bool {
	return c.stallHasBus || c.dma.active || c.access.left > 0
}

// busy reports whether the chip has anything to do.
func (c *Cx4) busy() bool { return c.running || c.cache.preload || c.hasBus() }

func (c *Cx4) stop() {
	c.running = false
	if !c.irqDisabled {
		c.irqFlag, c.irqLine = true, true
	}
}

// IRQ is the level of the interrupt line. A running program may stop, and so raise it, in any cycle that it is not stalled.
func (c *Cx4) IRQ() (raised bool, steadyFor int32) {
	if c.running && !c.irqDisabled && !c.irqLine {
		return false, max(c.stall, 1) // a cycle is longer than a master clock
	}
	return c.irqLine, 1<<31 - 1
}

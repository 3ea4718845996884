// Package gsu is the Super FX (GSU-1 and GSU-2): a 16-bit processor with a
// one-byte pipeline, a code cache, buffered ROM and RAM, and a pixel plotter.
//
// It runs whole instructions: RunUntil starts every one that is due before the
// given time and remembers by how much the last overshot. So the result does
// not depend on how time is sliced.
package gsu

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// The registers with a fixed role.
const (
	regPlotX      = 1
	regPlotY      = 2
	regProductLow = 4
	regMultiplier = 6
	regMergeHigh  = 7
	regMergeLow   = 8
	regLink       = 11
	regLoopCount  = 12
	regLoopStart  = 13
	regROMAddress = 14
	regPC         = 15

	regMask = 15
)

// The bits of SCMR and CFGR.
const (
	scmrDepth   = 0x03
	scmrHeight0 = 0x04
	scmrRAN     = 0x08
	scmrRON     = 0x10
	scmrHeight1 = 0x20

	cfgrFastMultiply = 0x20
	cfgrMaskIRQ      = 0x80
)

const (
	alt1 = 1
	alt2 = 2
)

// prefix is what ALT1-3, TO, FROM and WITH leave for the next instruction.
type prefix struct {
	alt  uint8 `state:"alt"`
	sreg uint8 `state:"sreg"`
	dreg uint8 `state:"dreg"`
	with bool  `state:"b"`
}

// State is all that the chip remembers, apart from the cartridge's RAM.
type State struct {
	r      [16]uint16 `state:"r"`
	prefix prefix     `state:"prefix"`

	// Z and S are kept as the results that set them.
	nonzero  uint16 `state:"nonzero"`
	signed   uint16 `state:"signed"`
	carry    bool   `state:"cy"`
	overflow bool   `state:"ov"`
	running  bool   `state:"go"`
	irq      bool   `state:"irq"`

	irqDelay cart.IRQDelay `state:""`

	// Times are master clocks from the end of the last run.
	now      int32 `state:"now,min=0,max=4095"`
	romReady int32 `state:"rom_ready,min=0,max=4095"`
	ramReady int32 `state:"ram_ready,min=0,max=4095"`

	pipeline   uint8  `state:"pipeline"`
	romBuffer  uint8  `state:"rom_buffer"`
	ramAddress uint16 `state:"ram_address"`
	latch      uint8  `state:"latch"`

	pbr       uint8 `state:"pbr"`
	rombr     uint8 `state:"rombr"`
	rambr     uint8 `state:"rambr"`
	cfgr      uint8 `state:"cfgr"`
	scbr      uint8 `state:"scbr"`
	scmr      uint8 `state:"scmr"`
	fastClock bool  `state:"clsr"`
	colr      uint8 `state:"colr"`
	por       uint8 `state:"por"`

	primary   pixelRow `state:"primary_pixels"`
	secondary pixelRow `state:"secondary_pixels"`

	cbr        uint16          `state:"cbr"`
	validLines uint32          `state:"cache_valid"`
	cache      [cacheSize]byte `state:"cache"`
}

// GSU is one Super FX on its board.
type GSU struct {
	State

	rom, ram []byte
	// cycle and access are the master clocks of an internal cycle and of a byte of ROM or RAM.
	cycle, access int32
	// cachedFrom and cachedSize are a span of addresses known to be in the cache.
	cachedFrom, cachedSize uint16
	// comparedLines is the loaded lines that are known to match the fast path's view.
	comparedLines      uint32
	romPages, ramPages cart.ConsolePages
	fast               fastPath
}

// New returns a chip at power-on. The sizes of rom and ram are powers of two.
// In reference mode every instruction is interpreted.
func New(rom, ram []byte, reference bool) *GSU {
	g := &GSU{rom: rom, ram: ram}
	if !reference {
		g.fast.turnOn()
	}
	g.Reset(true)
	return g
}

// Section is the chip's state.
func (g *GSU) Section() state.Section { return state.NewSection("gsu", state.Struct(&g.State)) }

// Reset stops the chip and clears its registers.
func (g *GSU) Reset(bool) {
	g.State = State{pipeline: opcodeNOP, nonzero: 1}
	g.Loaded()
}

// Loaded rebuilds what is derived from State after the owner has replaced it.
func (g *GSU) Loaded() {
	g.cachedSize, g.comparedLines = 0, 0
	g.setSpeed()
	g.recallOwnedPages()
}

func (g *GSU) setSpeed() {
	g.cycle, g.access = 2, 6 // 10.7 MHz: three cycles an access
	if g.fastClock {
		g.cycle, g.access = 1, 5
	}
}

// RunUntil lets time pass up to end, which becomes time 0.
func (g *GSU) RunUntil(end int32) {
	if g.running && g.now < end {
		g.run(end, throughStop)
	}
	g.pass(end)
}

func (g *GSU) pass(clocks int32) {
	g.now, g.romReady, g.ramReady = max(g.now-clocks, 0), max(g.romReady-clocks, 0), max(g.ramReady-clocks, 0)
	g.irqDelay.Pass(clocks)
}

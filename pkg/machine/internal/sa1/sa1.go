// Package sa1 is the SA-1: a second 65C816 at half the master clock, with its
// memory mapper, timer, arithmetic, DMA and bit-stream reader.
//
// It runs whole instructions: RunUntil starts every one that is due before the
// given time and remembers by how much the last overshot. So the result does
// not depend on how time is sliced.
package sa1

import (
	"math"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

const (
	cycle = 2 // master clocks
	never = math.MaxInt32
	// farthestHorizon is past any slice, and short of the cost of a page that is not mapped.
	farthestHorizon = 1 << 24

	iramSize = 2 << 10
)

// State is all that the chip remembers, apart from its processor and BW-RAM.
type State struct {
	control    control       `state:""`
	mapper     mapper        `state:""`
	timer      timer         `state:"timer"`
	dma        dma           `state:"dma"`
	arithmetic arithmetic    `state:"math"`
	bitStream  bitStream     `state:"bits"`
	irqDelay   cart.IRQDelay `state:""`
	// contended is the memory that the console's processor was last seen running from.
	contended area           `state:"contended,max=5"`
	iram      [iramSize]byte `state:"iram"`
}

// SA1 is one chip on its board. Its clock is CPU.Now: master clocks from the end of the last run.
type SA1 struct {
	State

	rom, bwram         []byte
	lines              int32
	reference          bool
	inSlice            bool // the processor's horizon is that of the last RunPart
	runningAhead       bool
	end                int32 // of the current run
	timerAt            int32 // the timer's next match
	ownPages           w65816.LentPages
	idleLoop           idleLoop
	romPages, ramPages cart.ConsolePages
	polled             *[2]byte // what WatchPoll picked; nil for SFR
	polledIn           area
	noWord             [2]byte        // stands for SFR in a coast
	vectors            [pageSize]byte // the processor's view of vectorPage, while that is lent

	CPU w65816.CPU
}

// New returns a chip at power-on. The sizes of rom and bwram are powers of two
// of at least a page, but bwram may be empty. In reference mode no cycle is skipped.
func New(rom, bwram []byte, region clock.Region, reference bool) *SA1 {
	s := &SA1{rom: rom, bwram: bwram, lines: int32(region.Lines()), reference: reference}
	s.CPU.Init((*cpuBus)(s), w65816.SA1)
	s.CPU.BusInvalidatesIdleLoop, s.CPU.JumpedToROM = true, s.waitAfterJump
	s.Reset(true)
	return s
}

// Section is the chip's state and its processor's.
func (s *SA1) Section() state.Section {
	return state.NewSection("sa1", state.Struct(&s.State), state.Struct(&s.CPU.State))
}

// Reset holds the processor until CCNT lets it go. I-RAM is cleared only by a power cycle.
func (s *SA1) Reset(power bool) {
	if power {
		s.iram = [iramSize]byte{}
		s.CPU.Power()
	}
	s.State = State{
		control: control{ccnt: ccntReset},
		mapper:  mapper{romBanks: [4]uint8{0, 1, 2, 3}, bwpa: bwpaBits},
		iram:    s.iram,
	}
	s.CPU.Reset()
	s.CPU.Now = 0
	s.Loaded()
}

// RAM is the I-RAM.
func (s *SA1) RAM() []byte { return s.iram[:] }

// Loaded rebuilds what is derived from State and CPU.State after the owner has replaced them.
func (s *SA1) Loaded() {
	s.inSlice = false
	s.ownPages.Recall(&s.CPU)
	s.invalidateIdle()
	s.CPU.Loaded()
	s.CPU.SetJumpWait(s.cost(inROM))
	s.planTimer()
	s.romPages.Recall()
	s.ramPages.Recall()
}

// RunUntil lets time pass up to end, which becomes time 0.
func (s *SA1) RunUntil(end int32) {
	s.runTo(end)
	s.inSlice = false
	s.CPU.Rebase(s.end)
	s.rebaseTimer(s.end)
	s.irqDelay.Pass(s.end)
	if s.idleLoop.phase == busy && s.idle() && !s.reference {
		s.traceIdleLoop()
	}
}

func (s *SA1) runTo(end int32) {
	cpu := &s.CPU
	for s.end = end; cpu.Now < s.end; {
		switch {
		case s.dma.moving:
			s.moveBytes()
		case s.held():
			s.elapse(s.end - cpu.Now)
		default:
			cpu.Yield, cpu.Halt = false, false
			s.setHorizon()
			cpu.Run()
		}
	}
}

func (s *SA1) held() bool { return s.control.ccnt&(ccntReset|ccntWait) != 0 }

// elapse passes time outside the processor's page tables.
func (s *SA1) elapse(clocks int32) {
	if s.CPU.Now += clocks; s.CPU.Now >= s.timerAt {
		s.timerMatches()
	}
}

func (s *SA1) setHorizon() {
	nextEvent := min(s.timerAt, farthestHorizon)
	if s.reference {
		nextEvent = 0
	}
	s.CPU.SetSlice(s.end, nextEvent)
}

// cpuBus is the chip as its own processor sees it.
type cpuBus SA1

func (b *cpuBus) Read(address uint32) uint8 {
	s := (*SA1)(b)
	if isPort(address) {
		s.elapse(cycle)
		s.CPU.MDR = s.readPort(uint16(address))
	} else {
		s.CPU.MDR = s.read(address)
	}
	s.endCycle()
	return s.CPU.MDR
}

func (b *cpuBus) Write(address uint32, value uint8) {
	s := (*SA1)(b)
	switch port := uint16(address); {
	case !isPort(address):
		s.write(address, value)
	case port >= portMCNT && port <= portMB+1:
		s.elapse(cycle)
		s.CPU.InvalidateIdleLoop()
		s.arithmetic.write(port, value)
	default:
		s.elapse(cycle)
		s.writePort(port, value)
	}
	s.endCycle()
}

func (b *cpuBus) Idle() {
	s := (*SA1)(b)
	s.elapse(cycle)
	s.endCycle()
}

// endCycle lets the processor off the Bus once the Bus need not see every cycle.
// Whatever brings the horizon closer sets it there and then.
func (s *SA1) endCycle() {
	if s.CPU.HorizonDropped() {
		s.setHorizon()
	}
}

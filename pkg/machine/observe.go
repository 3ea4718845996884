package machine

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// Actor is what drives the bus.
type Actor uint8

// The actors. An Interrupt is the processor's way into a handler, or out of reset.
const (
	Instruction Actor = iota + 1
	Interrupt
	DMA
	HDMA
)

// Step is one instruction or interrupt, and all that crosses the bus until the next.
type Step struct {
	// By is Instruction or Interrupt, or 0 for transfers that a frame begins or ends with.
	By Actor
	// The registers and the beam are those before the step. PC has its bank.
	PC            uint32
	A, X, Y, S, D uint16
	DB, P         uint8
	Emulation     bool
	Line, Dot     int
	// Accesses are the processor's reads and writes, and the writes of DMA and HDMA, in order.
	Accesses []Access
}

// Access is one byte read or written. A write to a port, such as $2118 or $2180,
// is followed by an Access for each byte that the port then stores.
type Access struct {
	By      Actor
	Address uint32
	Value   uint8
	Write   bool

	// The rest is set for a write. Memory and Offset are as Cartridge.Locate gives
	// them, or a place in "vram", "cgram" or "oam".
	Memory string
	Offset int
	// Old is what a byte of RAM held before.
	Old uint8
	// Lost says that the memory did not take the byte: it is ROM, protected, or VRAM outside a blank.
	Lost bool
	// ThroughPort says that Address is the port's.
	ThroughPort bool
	Line, Dot   int
	// Channel and Source are the channel of a DMA or HDMA, and the address that it read.
	Channel int
	Source  uint32
}

// Observe has the frames that follow report each step of the console's own
// processor, until it is called with nil. They are slower, and their results are
// the same. A Step is valid only during the call, which must not use the machine.
func (m *Machine) Observe(report func(*Step)) {
	b := &m.bus
	if b.observer != nil {
		b.slot.boardHooks = b.observer.boardHooks
		b.cpu.Connect(b.forProcessor(), nil)
		b.observer = nil
	}
	if report != nil {
		b.observer = &observer{bus: b, report: report, boardHooks: b.slot.boardHooks}
		b.slot.boardHooks = boardHooks{}
		b.cpu.Connect(b.observer, b.observer.begin)
	}
}

// observer stands between the processor and the bus, and keeps the horizon at zero so that it sees every cycle.
type observer struct {
	bus    *bus
	report func(*Step)
	step   Step
	// boardHooks are put aside, since they skip instructions.
	boardHooks boardHooks
}

func (o *observer) Read(address uint32) uint8 {
	value := o.bus.Read(address)
	o.step.Accesses = append(o.step.Accesses, Access{By: o.step.By, Address: address, Value: value})
	o.bus.cpu.SetHorizon(0)
	return value
}

func (o *observer) Write(address uint32, value uint8) {
	o.bus.Write(address, value)
	o.bus.cpu.SetHorizon(0)
}

func (o *observer) Idle() {
	o.bus.Idle()
	o.bus.cpu.SetHorizon(0)
}

func (o *observer) beam() (line, dot int) {
	return int(o.bus.io.beam.line), o.bus.ppu.Dot(int(o.bus.cpu.Now))
}

func (o *observer) begin() {
	cpu, s := &o.bus.cpu, &o.step
	if cpu.MidInstruction() && s.By != 0 {
		return
	}
	o.flush()
	next := cpu.Next()
	*s = Step{
		By: Instruction, PC: next.Address, A: cpu.A, X: cpu.X, Y: cpu.Y, S: cpu.S, D: cpu.D,
		DB: cpu.DB, P: next.Status, Emulation: cpu.Emulation, Accesses: s.Accesses,
	}
	s.Line, s.Dot = o.beam()
	if next.Interrupt {
		s.By = Interrupt
	} else if cpu.MidInstruction() {
		s.Accesses = append(s.Accesses, Access{By: Instruction, Address: s.PC, Value: next.Opcode})
	}
}

func (o *observer) flush() {
	if s := &o.step; s.By != 0 || len(s.Accesses) > 0 {
		o.report(s)
		s.By, s.Accesses = 0, s.Accesses[:0]
	}
}

// endFrame leaves an instruction that a DMA has cut short to the frame in which it runs.
func (o *observer) endFrame() {
	if o.bus.cpu.MidInstruction() {
		o.step.By = 0
	}
	o.flush()
}

// transferred is the part of an Access that a byte of DMA or HDMA fills in. HDMA takes its channels away from DMA.
func (o *observer) transferred(c *dmaChannel, source uint32) Access {
	d, a := &o.bus.io.dma, Access{By: HDMA, Source: source}
	for c != &d.channels[a.Channel] {
		a.Channel++
	}
	if d.enabled>>a.Channel&1 != 0 {
		a.By = DMA
	}
	return a
}

// store does a write, of which a says who makes it.
func (o *observer) store(a Access, address uint32, value uint8) {
	b := o.bus
	a.Address, a.Value, a.Write = address, value, true
	a.Line, a.Dot = o.beam()
	a.Memory, a.Offset = o.locate(address)
	if ram := b.memory(a.Memory); ram != nil {
		a.Old = ram[a.Offset]
		b.store(address, value)
		a.Lost = ram[a.Offset] != value
		o.step.Accesses = append(o.step.Accesses, a)
		return
	}
	a.Lost = a.Memory == "rom"
	o.step.Accesses = append(o.step.Accesses, a)
	if onBBus(address) {
		o.storeThroughPort(a)
	} else {
		b.store(address, value)
	}
}

func (o *observer) locate(address uint32) (memory string, offset int) {
	b := o.bus
	if chip := b.slot.claimant(address); chip != nil {
		b.runChips() // so that what the chip has written by now is the old value
		b.planChips()
		if mapper, ok := chip.Chip.(cart.RAMMapper); ok {
			if offset, inRAM := mapper.RAMOffset(address); inRAM && len(b.sram) > 0 {
				return "sram", offset % len(b.sram)
			}
		}
	}
	return locate(b.image, address)
}

func (o *observer) storeThroughPort(a Access) {
	b, port, count := o.bus, uint8(a.Address), 1
	if port == portWMDATA {
		a.Memory, a.Offset = "wram", int(b.wram.port%wramSize)
	} else {
		a.Memory, a.Offset, count, a.Lost = b.ppu.Destination(port, int(b.cpu.Now))
	}
	ram := b.memory(a.Memory)[a.Offset:][:count]
	var old [2]byte
	copy(old[:], ram)
	b.storeB(port, a.Value)
	for i, stored := range ram {
		if a.ThroughPort, a.Old = true, old[i]; !a.Lost {
			a.Value = stored
		}
		o.step.Accesses = append(o.step.Accesses, a)
		a.Offset++
	}
}

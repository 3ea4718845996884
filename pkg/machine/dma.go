package machine

import "math/bits"

// dmaCycle is the length of every DMA cycle, whatever the address.
const dmaCycle = 8

// The controller's flags. A request lets the processor run one more cycle, and
// then takes the bus.
const (
	wantDMA uint8 = 1 << iota
	wantHDMA
	wantSetup // with wantHDMA: load the tables instead of running a line
	armed     // the processor's last cycle has begun
	moving    // a general DMA is under way
	inChannel // and its current channel has had its first cycle
	resync    // the processor has yet to find its own clock again
)

type dmaState struct {
	channels [8]dmaChannel `state:"channel"`

	flags uint8 `state:"flags"`
	unit  uint8 `state:"unit"` // the place in the transfer pattern
	// paused is how long the processor has been stopped, leaving out refresh.
	paused uint32 `state:"paused"`

	// One bit a channel.
	enabled     uint8 `state:"mdmaen"`
	hdmaEnabled uint8 `state:"hdmaen"`
	hdmaDone    uint8 `state:"hdma_done"`
	hdmaDue     uint8 `state:"hdma_do_transfer"`
}

func (d *dmaState) channel(address uint16) *dmaChannel { return &d.channels[address>>4&7] }

func (d *dmaState) busy() bool { return d.flags != 0 }

// holdsBus reports whether a general DMA comes before the processor's next cycle.
func (d *dmaState) holdsBus() bool { return d.flags&armed != 0 && d.flags&(wantDMA|moving) != 0 }

func (b *bus) writeMDMAEN(value uint8) {
	d := &b.io.dma
	if d.enabled = value; value != 0 {
		d.flags |= wantDMA
	}
	b.cpu.Halt = d.holdsBus()
}

// serviceDMA runs at the start of a CPU cycle of the given length while the controller is busy.
//
// A general DMA can outlast a frame, so it normally runs from runFrame, with
// the processor halted at an opcode fetch, where both can be resumed. It runs
// from here only if the instruction that started it has two more cycles (MVN,
// or a stack at $420B). If the frame ends then, those cycles go first.
func (b *bus) serviceDMA(cost int32) {
	d := &b.io.dma
	if d.flags&armed != 0 {
		b.takeBus()
	}
	if d.flags&resync != 0 {
		d.flags &^= resync
		b.step(cost - int32(d.paused%uint32(cost)))
	}
	if d.flags&(wantDMA|wantHDMA|moving) == 0 {
		d.flags = 0
	} else {
		d.flags |= armed
	}
	b.cpu.Halt = d.holdsBus()
}

// takeBus runs what is requested, until it is done or the frame ends.
func (b *bus) takeBus() {
	d := &b.io.dma
	b.cpu.NoteStall()
	if d.flags&wantHDMA != 0 {
		alone := d.enabled == 0 && d.hdmaEnabled != 0
		if alone {
			b.pauseCPU()
		}
		b.serviceHDMA()
		if alone {
			d.flags |= resync
		}
	}
	if d.flags&wantDMA != 0 {
		if d.flags &^= wantDMA; d.enabled != 0 {
			d.flags = d.flags&^inChannel | moving
			b.pauseCPU()
			b.dmaWait(dmaCycle)
		}
	}
	if d.flags&moving != 0 {
		b.runDMA()
	}
	if d.flags&moving == 0 {
		d.flags &^= armed
	}
	b.cpu.Halt = d.holdsBus()
}

// pauseCPU waits for the next edge of the DMA clock.
func (b *bus) pauseCPU() {
	b.io.dma.paused = 0
	b.dmaWait(dmaCycle - b.dmaPhase(b.cpu.Now))
}

func (b *bus) dmaWait(clocks int32) {
	b.io.dma.paused += uint32(clocks)
	b.step(clocks)
}

// runDMA serves the channels in order. HDMA cuts in between bytes, and ends
// the transfer of any channel that it uses.
func (b *bus) runDMA() {
	d := &b.io.dma
	b.cpu.InvalidateIdleLoop()
	for !b.cpu.Yield {
		if d.flags&wantHDMA != 0 {
			current := d.enabled & -d.enabled
			if b.serviceHDMA(); d.enabled&current == 0 {
				d.flags &^= inChannel
			}
			continue
		}
		if d.enabled == 0 {
			d.flags = d.flags&^(moving|inChannel) | resync
			return
		}
		if d.flags&inChannel == 0 {
			d.flags, d.unit = d.flags|inChannel, 0
			b.dmaWait(dmaCycle)
			continue
		}
		c := &d.channels[bits.TrailingZeros8(d.enabled)%8]
		moved := b.moveBlock(c)
		if moved == 0 {
			b.transfer(c, long(c.bank, c.address), d.unit)
			moved = 1
		}
		d.unit += uint8(moved)
		c.address += moved * c.stride()
		if c.count -= moved; c.count == 0 {
			d.enabled &= d.enabled - 1
			d.flags &^= inChannel
		}
	}
}

// reachableByDMA is false for the B bus and the DMA-related registers, which DMA cannot address on the A bus.
func reachableByDMA(address uint32) bool {
	offset := uint16(address)
	return !onBBus(address) && (!insideCPU(address) || offset > regJOY4H && offset < regDMAFirst || offset > regDMALast)
}

// dmaRead is one DMA cycle that reads the A bus.
func (b *bus) dmaRead(address uint32) uint8 {
	if memory := b.cpu.Readable(address); memory != nil {
		b.cpu.MDR = memory[address%pageSize] // plain memory reads the same at any moment of the cycle
		b.dmaWait(dmaCycle)
		return b.cpu.MDR
	}
	b.dmaWait(dmaCycle - dataHold)
	var value uint8
	if reachableByDMA(address) {
		value = b.load(address)
	}
	b.cpu.MDR = value
	b.dmaWait(dataHold)
	return value
}

// transfer moves one byte between the buses. Work RAM cannot be on both ends (test_dmavalid).
func (b *bus) transfer(c *dmaChannel, address uint32, unit uint8) {
	port := c.portFor(unit)
	connected := port != portWMDATA || !inWRAM(address)
	if c.control&dmaToABus == 0 {
		if value := b.dmaRead(address); connected && b.observer == nil {
			b.storeB(port, value)
		} else if connected {
			b.observer.store(b.observer.transferred(c, address), bBus|uint32(port), value)
		}
		return
	}
	b.dmaWait(dmaCycle - dataHold)
	var value uint8
	if connected {
		value = b.loadB(port)
	}
	b.cpu.MDR = value
	b.dmaWait(dataHold)
	if !reachableByDMA(address) {
		return
	}
	if b.cpu.InvalidateIdleLoop(); b.observer == nil {
		b.store(address, value)
	} else {
		b.observer.store(b.observer.transferred(c, bBus|uint32(port)), address, value)
	}
}

func long(bank uint8, offset uint16) uint32 { return uint32(bank)<<16 | uint32(offset) }

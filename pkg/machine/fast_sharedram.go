package machine

import "github.com/snesbench/snesbench/pkg/clock"

// An operand in RAM that a busy chip shares is reached without a whole run of the chip.
//
// It is exact because the chip still runs up to each byte, and no event comes
// meanwhile. That includes the chip's interrupt, unless the CPU masks it or is going
// on a guess (fast_chipirq.go). If the chip asks for one, the usual run follows at once.

// sharedOperand is the RAM behind an operand, and the length of each of its cycles.
func (b *bus) sharedOperand(address uint32, write bool) (cells *[2]byte, cost int32) {
	s := &b.slot
	if s.sharer == nil || s.polls.hasHigh || !b.noEventWithin(2*clock.Slow) {
		return nil, 0
	}
	if cells = s.sharer.SharedRAM(address, write); cells == nil || !write && s.polls.mayRepeat(&b.cpu, address) {
		return nil, 0
	}
	return cells, int32(clock.Access(address, b.io.fastROM))
}

// passSharedCycle runs the chip until some clocks before the cycle's end.
func (b *bus) passSharedCycle(cost, early int32) (quiet bool) {
	b.cpu.Now += cost
	b.cpu.Cycles++
	return b.slot.sharer.RunPart(b.cpu.Now - early - b.chipClock)
}

func (b *bus) endSharedOperand(quiet bool) {
	if b.cpu.InvalidateIdleLoop(); !quiet {
		b.runChips()
		b.planChips()
		b.endCycle()
	}
}

func (b *bus) readShared(address uint32, wide bool) (value uint16, done bool) {
	cells, cost := b.sharedOperand(address, false)
	if cells == nil {
		return 0, false
	}
	quiet := b.readSharedByte(&cells[0], address, cost)
	if value = uint16(b.cpu.MDR); wide {
		quiet = b.readSharedByte(&cells[1], address+1, cost)
		value |= uint16(b.cpu.MDR) << 8
	}
	b.endSharedOperand(quiet)
	return value, true
}

func (b *bus) readSharedByte(cell *byte, address uint32, cost int32) (quiet bool) {
	if quiet = b.passSharedCycle(cost, dataHold); quiet {
		b.cpu.MDR = *cell
	} else {
		b.cpu.MDR = b.slot.claimant(address).Read(address, b.cpu.MDR)
	}
	return quiet
}

func (b *bus) writeShared(address uint32, value uint16, wide bool) (done bool) {
	cells, cost := b.sharedOperand(address, true)
	if cells == nil {
		return false
	}
	quiet := b.writeSharedByte(&cells[0], uint8(value), cost)
	if wide {
		quiet = b.writeSharedByte(&cells[1], uint8(value>>8), cost)
	}
	b.endSharedOperand(quiet)
	return true
}

func (b *bus) writeSharedByte(cell *byte, value uint8, cost int32) (quiet bool) {
	if quiet = b.passSharedCycle(cost, 0); *cell != value {
		*cell = value
		b.slot.sharer.RAMChanged()
	}
	return quiet
}

package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// fastBus is the bus with two shortcuts. A cycle on plain memory is one step, since
// the memory is the same throughout. An operand in registers, which no event or DMA
// comes near, skips the search for them, unless a write to it can move the horizon.
type fastBus bus

var _ w65816.OperandBus = (*fastBus)(nil)

func (b *bus) forProcessor() w65816.Bus {
	if b.reference {
		return b
	}
	return (*fastBus)(b)
}

// inFastRegisters reports whether address is $4200-$43FF.
func inFastRegisters(address uint32) bool { return address&0x40fe00 == regNMITIMEN }

// isUndisturbed reports whether the word at address can be reached so.
func (b *bus) isUndisturbed(address uint32) bool {
	return b.noEventWithin(2*clock.Fast) && uint8(address) != 0xff
}

// noEventWithin first runs the quiet events that the processor has left behind.
func (b *bus) noEventWithin(clocks int32) bool {
	if b.cpu.Now >= b.nextEvent {
		b.runEvents()
		b.endCycle()
	}
	return b.cpu.Now+clocks < b.nextEvent
}

func (f *fastBus) Read(address uint32) uint8 {
	b := (*bus)(f)
	if memory, cost := b.cpu.ReadPage(address); memory != nil && b.io.dma.flags&armed == 0 {
		b.passCycle(cost)
		b.cpu.MDR = memory[address%pageSize]
		return b.cpu.MDR
	}
	return b.Read(address)
}

func (f *fastBus) Write(address uint32, value uint8) { (*bus)(f).Write(address, value) }

func (f *fastBus) Idle() { (*bus)(f).Idle() }

func (f *fastBus) ReadOperand(address uint32, wide bool) (value uint16, done bool) {
	b := (*bus)(f)
	if !inFastRegisters(address) && !onBBus(address) {
		return b.readShared(address, wide)
	}
	if !b.isUndisturbed(address) {
		return 0, false
	}
	if value = uint16(b.readPort(address)); wide {
		value |= uint16(b.readPort(address+1)) << 8
	}
	return value, true
}

func (b *bus) readPort(address uint32) (value uint8) {
	if b.cpu.Now += clock.Fast - dataHold; onBBus(address) {
		value = b.loadB(uint8(address))
		b.cpu.MDR = value
	} else {
		value = b.readRegister(uint16(address))
	}
	b.cpu.Now += dataHold
	b.cpu.Cycles++
	return value
}

func (f *fastBus) WriteOperand(address uint32, value uint16, wide bool) (done bool) {
	b := (*bus)(f)
	if !inFastRegisters(address) && !onBBus(address) {
		return b.writeShared(address, value, wide)
	}
	if !b.isUndisturbed(address) || movesHorizon(uint16(address)) || wide && movesHorizon(uint16(address)+1) {
		return false
	}
	if b.writePort(address, uint8(value)); wide {
		b.writePort(address+1, uint8(value>>8))
	}
	return true
}

// movesHorizon is true of SETINI, and of the 5A22's registers from $4200 but for the multiplier's and DMA's.
func movesHorizon(register uint16) bool {
	return register == bBus|portSETINI || register >= regNMITIMEN && register < regDMAFirst && (register < regWRMPYA || register > regWRDIVB)
}

func (b *bus) writePort(address uint32, value uint8) {
	b.cpu.Now += clock.Fast
	if b.cpu.Cycles++; onBBus(address) {
		b.storeB(uint8(address), value)
	} else {
		b.writeRegister(uint16(address), value)
	}
}

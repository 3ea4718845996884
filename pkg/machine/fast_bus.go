package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// fastBus is the bus with two shortcuts. A cycle on plain memory is one step, since
// the memory is the same throughout. A cycle on a register, which no event or DMA
// comes near, skips the search for them, unless the register can move the horizon.
type fastBus bus

func (b *bus) forProcessor() w65816.Bus {
	if b.reference {
		return b
	}
	return (*fastBus)(b)
}

const firstFastRegister = 0x4200

// inFastRegisters reports whether address is $4200-$43FF.
func inFastRegisters(address uint32) bool { return address&0x40fe00 == firstFastRegister }

func (b *bus) isUndisturbed() bool { return b.cpu.Now+clock.Fast < b.nextEvent && !b.io.dma.busy() }

func (f *fastBus) Read(address uint32) (value uint8) {
	b := (*bus)(f)
	switch memory, cost := b.cpu.ReadPage(address); {
	case memory != nil && b.io.dma.flags&armed == 0:
		b.passCycle(cost)
		b.cpu.MDR = memory[address%pageSize]
		return b.cpu.MDR
	case !b.isUndisturbed():
		return b.Read(address)
	case inFastRegisters(address):
		b.cpu.Now += clock.Fast - dataHold
		value = b.readRegister(uint16(address))
	case onBBus(address):
		b.cpu.Now += clock.Fast - dataHold
		value = b.loadB(uint8(address))
		b.cpu.MDR = value
	default:
		return b.Read(address)
	}
	b.cpu.Now += dataHold
	b.cpu.Cycles++
	return value
}

func (f *fastBus) Write(address uint32, value uint8) {
	b := (*bus)(f)
	switch register := uint16(address); {
	case !b.isUndisturbed():
		b.Write(address, value)
	case onBBus(address) && uint8(address) != portSETINI:
		b.cpu.Now += clock.Fast
		b.cpu.Cycles++
		b.storeB(uint8(address), value)
	case inFastRegisters(address) && (register >= regDMAFirst || register >= regWRMPYA && register <= regWRDIVB):
		b.cpu.Now += clock.Fast
		b.cpu.Cycles++
		b.writeRegister(register, value)
	default:
		b.Write(address, value)
	}
}

func (f *fastBus) Idle() { (*bus)(f).Idle() }

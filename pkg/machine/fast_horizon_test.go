package machine

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
)

// waiter writes programs that do as games do: they set up HDMA and interrupts, and then wait or work for many lines.
type waiter struct {
	*rand.Rand
	program
}

const (
	interruptCount = 0x10 // in the direct page
	interruptSum   = 0x11 // of the accumulator, as each interrupt finds it
	waiterTables   = 0xd000
)

func (w *waiter) pick(choices ...byte) byte { return pick(w.Rand, choices...) }

func (w *waiter) byte() byte { return byte(w.Uint32()) }

// keep stores what a register reads, so that a wrong value outlives the next.
func (w *waiter) keep(register uint16) {
	w.program = w.at(opLDA, register).at(opSTA, 0x100+uint16(w.IntN(0x1000)))
}

func (w *waiter) loop(branch byte, body ...byte) { w.program = w.op(body...).back(branch, len(body)) }

func (w *waiter) startHDMA() {
	for channel := range uint16(8) {
		port := w.pick(0x0d, 0x0e, 0x0f, 0x12, 0x1b, 0x1d, 0x21, 0x26, 0x32, 0x06, 0x40)
		control := w.pick(0, 1, 2, 3, 4) | w.pick(0, 0, dmaIndirect)
		if w.IntN(40) == 0 {
			port, control = w.pick(0x00, 0x32, portSETINI, portWMDATA, port), w.byte()
		}
		w.program = w.poke(0x4300+channel<<4, control, port, w.byte(), waiterTables>>8+w.byte()%16, 0, 0, 0, w.pick(0, 0x7e, 0x80))
	}
	w.program = w.poke(regHDMAEN, w.byte()&w.pick(0, w.byte(), 0xff))
}

func (w *waiter) wait() {
	const opLDADirect, opCMPDirect, opAND, opBIT, opBMI, opBNE, opBVC, opDEX, opLDX, opLDAIndexed = 0xa5, 0xc5, 0x29, 0x2c, 0x30, 0xd0, 0x50, 0xca, 0xa2, 0xbd
	switch w.IntN(9) {
	case 0:
		w.program = w.op(opWAI)
	case 1, 2:
		w.program = w.op(opLDADirect, interruptCount)
		w.loop(opBEQ, append([]byte{opNOP, opNOP, opNOP}[:w.IntN(4)], opCMPDirect, interruptCount)...)
	case 3: // bit 6 is the data bus, which only HDMA can change
		w.program = w.op(opLDX, 0, 0, w.pick(opBIT, opLDAIndexed), 0x10, 0x42, opBMI, 4, opAND, 0x20).back(w.pick(opBEQ, opBPL), 7)
	case 4:
		const opLDALong, opBITImmediate = 0xaf, 0x89
		load := [][]byte{{opBIT, 0x12, 0x42}, {opLDA, 0x12, 0x42}, {opLDALong, 0x12, 0x42, 0}}[w.IntN(3)]
		switch {
		case load[0] == opBIT:
			w.loop(w.pick(opBPL, opBMI, opBVC), load...)
		case w.IntN(2) == 0:
			w.loop(w.pick(opBPL, opBMI), load...)
		default:
			w.loop(w.pick(opBEQ, opBNE), append(load, w.pick(opAND, opBITImmediate), w.pick(0x80, 0x40, 0x81, 0xa0))...)
		}
	case 5:
		w.program = w.op(opWAI)
		w.loop(opBNE, opLDA, 0x12, 0x42, opAND, 1)
	case 6:
		w.program = w.op(opLDX, w.byte(), w.byte()%32)
		w.loop(opBNE, opDEX)
	case 7:
		w.program = w.poke(0x4300, w.pick(0, 1, 9), w.pick(portVMDATAL, portOAMDATA, portCGDATA), 0, 0x80, 0, w.byte(), w.byte()%16).poke(regMDMAEN, 1)
	default:
		const opMVN, opREP, opSEP, opLDY, opLDAImmediate = 0x54, 0xc2, 0xe2, 0xa0, 0xa9
		w.program = w.op(opREP, 0x20, opLDX, w.byte(), w.pick(0x11, 0x90), opLDY, w.byte(), 0x11, opLDAImmediate, w.byte(), w.byte()%8, opMVN, 0, 0, opSEP, 0x20)
	}
}

func (w *waiter) calculate() {
	if w.IntN(2) == 0 {
		w.program = w.poke(regWRMPYA, w.byte(), w.byte())
	} else {
		w.program = w.poke(regWRDIVL, w.byte(), w.byte(), w.pick(0, w.byte(), w.byte()))
	}
	for range w.IntN(9) {
		w.program = w.op(opNOP)
	}
	if w.IntN(4) == 0 {
		w.wait()
	}
	w.keep(regRDDIVL + uint16(w.IntN(4)))
}

func (w *waiter) cartridge() *Cartridge {
	const opCLC, opXCE, opREP, opJML, opPHA, opPLA = 0x18, 0xfb, 0xc2, 0x5c, 0x48, 0x68
	const opEORDirect, opSTADirect = 0x45, 0x85
	w.program = w.op(opCLC, opXCE, opREP, 0x10, opCLI).poke(regNMITIMEN, enableNMI).poke(regMEMSEL, w.pick(0, 1))
	w.program = w.op(opJML, byte(len(w.program)+4), 0x80, 0x80)
	for len(w.program) < 0x4000 {
		switch w.IntN(12) {
		case 0:
			w.startHDMA()
		case 1:
			w.program = w.poke(regHTIMEL, w.byte(), w.pick(0, 0, 1), w.byte(), w.pick(0, 0, 1))
			w.program = w.poke(regNMITIMEN, enableNMI|w.pick(0, 0, 0, enableVIRQ, enableIRQ, enableHIRQ)|w.pick(0, enableAutoRead))
		case 2:
			w.program = w.poke(bBus, w.pick(0x0f, 0x0f, 0x80)).poke(0x2105, w.byte(), w.byte()).poke(0x212c, w.byte()).poke(bBus+portSETINI, w.pick(0, 0, 0, 1, 4))
		case 3, 4:
			w.calculate()
		case 5:
			w.keep(regJOY1L + uint16(w.IntN(4)))
		default:
			w.wait()
			w.keep(bBus + portSLHV)
			w.keep(0x213c)
		}
	}
	cartridge := w.forever().cartridge(program{opPHA}.op(opEORDirect, interruptSum, opSTADirect, interruptSum).at(opLDA, regTIMEUP).op(opINC, interruptCount, opPLA, opRTI))
	rom := cartridge.image.ROM
	for _, vector := range []int{0x7fea, 0x7fee} {
		copy(rom[vector:], rom[0x7ffe:])
	}
	for at := waiterTables - 0x8000; at < 0x7000; at += 8 {
		binary.LittleEndian.PutUint64(rom[at:], w.Uint64())
	}
	cartridge.image.Region = clock.Region(w.IntN(2))
	return cartridge
}

// Quiet events, idle turns under HDMA and the late multiplier must leave no trace.
func TestProgramsThatWaitRunAsInReferenceMode(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		m := newModes(t, (&waiter{Rand: r}).cartridge(), Options{})
		for range 48 {
			m.run(t, 1, uint16(r.Uint32())&padButtons, 0)
		}
	})
}

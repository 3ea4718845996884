package machine

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// startCoprocessor rewrites a random cartridge's first bank so that its chip
// runs, and meets the CPU in each of the ways that have a fast path: polled,
// interrupting, and busy beside a CPU that is idle.
func startCoprocessor(r *rand.Rand, board cart.Board, bank []byte) {
	const chipCode, handler = 0xe100, 0xf000
	var p program
	if board == sa1Board {
		p = randomSA1Driver(r, chipCode)
		copy(bank[chipCode-0x8000:], randomSA1Program(r, chipCode))
		copy(bank[handler-0x8000:], program{}.poke(0x2202, 0xff).poke(0x220b, 0xff).at(opLDA, regTIMEUP).op(opINC, 0xff, opRTI))
	} else {
		p = randomGSUDriver(r, chipCode)
		copy(bank[handler-0x8000:], program{}.at(opJMPAbsolute, 0x010c))
		for i := range 0x800 { // a STOP about every 150 bytes, whatever the code does
			if r.IntN(300) == 0 {
				bank[chipCode-0x8000+i] = 0
			}
		}
	}
	if r.IntN(3) > 0 {
		copy(bank, p)
	} else { // or fall through into the random register traffic
		copy(bank, append(p[:len(p)-3:len(p)-3], randomProgram(r, board, 0x4000)...))
	}
}

const opJMPAbsolute = 0x4c

func randomByte(r *rand.Rand) byte { return byte(r.Uint32()) }

func randomSA1Driver(r *rand.Rand, entry uint16) program {
	const handlerHigh = 0xf0
	p := program{}.poke(0x2229, 0xff).poke(0x2226, 0x80).poke(0x2201, 0xa0).
		poke(0x2203, byte(entry), byte(entry>>8), 0, handlerHigh, 0, handlerHigh).poke(0x2200, 0).op(opCLI)
	loop := 0x8000 + uint16(len(p))
	for range 1 + r.IntN(12) {
		switch r.IntN(6) {
		case 0:
			p = p.op(opWAI)
		case 1: // wait in work RAM for an interrupt
			p = p.poke(0x00ff, 0).at(opLDA, 0x00ff).back(opBEQ, 3)
		case 2:
			p = p.poke(0x3000, 0).at(opLDA, 0x3000).back(opBEQ, 3)
		case 3:
			p = p.poke(0x2200, randomByte(r)&0x9f)
		case 4:
			p = p.poke(0x3001, randomByte(r)).at(opLDA, 0x6000).at(opSTA, 0x0010)
		default: // DMA from BW-RAM to work RAM
			p = p.poke(0x4300, 0, portWMDATA, 0, 0, 0x40, randomByte(r), 1).poke(0x2181, 0, 0x10, 0).poke(regMDMAEN, 1)
		}
	}
	return p.at(opJMPAbsolute, loop)
}

func randomSA1Program(r *rand.Rand, entry uint16) program {
	p := program{}.poke(0x222a, 0xff).poke(0x220a, randomByte(r)).op(opCLI)
	for range 1 + r.IntN(60) {
		switch n := r.IntN(40); {
		case n < 1:
			p = p.op(opWAI)
		case n < 2:
			p = p.poke(0x0001, 0).at(opLDA, 0x0001).back(opBEQ, 3)
		case n < 8:
			p = p.poke(0x2209, randomByte(r)&0x8f)
		case n < 14:
			p = p.op(opDEX).back(opBNE, 1)
		case n < 20:
			p = p.op(opINC, 0).at(opLDA, 0x2300+uint16(r.IntN(14))).at(opSTA, 0x6000+uint16(r.IntN(8)))
		case n < 23:
			p = p.poke(0x2212, randomByte(r), 0, randomByte(r), 0).poke(0x2210, randomByte(r))
		case n < 26:
			p = p.poke(0x2238, randomByte(r), 0).
				poke(0x2230, randomByte(r)|0x80, randomByte(r), randomByte(r), randomByte(r), randomByte(r), 0, 4, randomByte(r))
		default:
			p = p.poke(0x2209+uint16(r.IntN(0x53)), randomByte(r)&0xaf)
		}
	}
	return p.at(opJMPAbsolute, entry)
}

// randomGSUDriver copies a loop to work RAM, where it starts the chip and waits for it.
func randomGSUDriver(r *rand.Rand, entry uint16) program {
	const inWRAM, irqHandler, opAND = 0x0200, 0x010c, 0x29
	var loop program
	for range 1 + r.IntN(4) {
		loop = loop.poke(0x3030, 0).poke(0x3034, 0).poke(0x3037, randomByte(r)&0x20, randomByte(r), randomByte(r), randomByte(r)|0x18).
			poke(0x00ff, 0).poke(0x301e, randomByte(r), byte(entry>>8)+byte(r.IntN(7)))
		switch r.IntN(4) {
		case 0:
			loop = loop.op(opWAI)
		case 1:
			loop = loop.at(opLDA, 0x00ff).back(opBEQ, 3)
		case 2:
			loop = loop.poke(0x303a, randomByte(r)).at(opLDA, 0x6000).poke(0x303a, 0x18)
		default:
			loop = loop.at(opLDA, 0x3030).op(opAND, 0x20).back(opBNE, 5)
		}
	}
	return program{}.poke(inWRAM, loop.at(opJMPAbsolute, inWRAM)...).
		poke(irqHandler, program{}.at(opLDA, 0x3031).op(opINC, 0xff, opRTI)...).
		op(opCLI).at(opJMPAbsolute, inWRAM)
}

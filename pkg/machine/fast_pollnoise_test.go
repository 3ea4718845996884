package machine

import (
	"math/rand/v2"
	"testing"
)

func TestPollsOfTheSuperFXThatIgnoreItsFlags(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		const with15, to13, addR1, alt1, incR1, loop, nop, stop = 0x2f, 0x1d, 0x51, 0x3d, 0xd1, 0x3c, 0x01, 0x00
		const sfr, goBit, opLDAStack = 0x3030, 0x20, 0xa3
		console := program{}.poke(0x3100, with15, to13, alt1, addR1, incR1, loop, nop, stop, nop).poke(0x310f, nop).
			poke(0x3037, pick[byte](r, 0, 0, 0x80)).poke(0x3039, randomByte(r)).native().op(pick[byte](r, opCLI, opCLI, opSEI))
		again := 0x8000 + uint16(len(console))
		wait, width := program{}.at(opLDA, sfr).op(opNOP).at(opcodeANDConstant, goBit), byte(0)
		if r.IntN(2) == 0 {
			wait, width = program{}.at(opLDA, sfr).op(opNOP, opcodeANDConstant, goBit), 0x20
		}
		// The handler sees the flags only if it interrupts between the load and the AND.
		console = console.at(opLDA, sum).at(opcodeANDConstant, 0xff).at(0x09, 0x100).at(opSTA, 0x3018).store(0x301e, 0).op(opSEP, width).
			op(wait.back(opBNE, len(wait))...).op(opREP, 0x30).at(opLDA, sfr).fold().at(opLDAConstant, 0).at(opADC, sum).op(opCLC, 0xb8).at(opJMPAbsolute, again)
		handler := program{opREP, 0x30, opPHA}.fold().op(opLDAStack, 3).fold().at(opLDA, sfr).op(opPLA, opRTI)
		newModes(t, twoProcessorCartridge(gsuBoard, console, nil, handler), Options{}).run(t, 10, 0, 0)
	})
}

package machine

import (
	"math/bits"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// noiseSkipper spares a chip from stopping at each turn of a poll loop that
// ignores the bits which keep changing, such as the Super FX's flags.
//
// It is exact because a turn has been tried with every value of those bits, and
// left the registers as they were. Nothing can look at them in the middle of a turn.
type noiseSkipper struct {
	target cart.NoisyPollTarget // or nil
	// turn has begun the last sameTurns skips. deaf says that it is known to ignore the noise.
	turn      pollTurn
	sameTurns int
	deaf      bool
}

// skipNoise runs the chip through whole turns within span, and returns how long they last.
// After trials, which move it on, loop is no longer usable.
func (b *bus) skipNoise(loop *w65816.PollLoop, address uint32, value uint8, access, period, span int32) (skipped int32, usable bool) {
	n := &b.slot.polls.noise
	if n.target == nil || span <= 2*period || !b.cannotSeeMidTurn(span) {
		return 0, true
	}
	noise := n.target.PollNoise()
	if !loop.Wide() {
		noise &= 0xFF
	}
	switch turn, ok := b.describeTurn(address, value&^uint8(noise), access, period); {
	case !ok || noise == 0:
	case turn != n.turn:
		n.turn, n.sameTurns, n.deaf = turn, 0, false
	case n.deaf:
		// If the chip ends early, value has the wrong noise. But then the whole of its turn lies within span.
		return n.target.RunThroughNoise((span-1)/period*period) / period * period, true
	case n.sameTurns < 1<<bits.OnesCount16(noise)/trialsInSkip:
		n.sameTurns++ // a short wait would not repay the trials
	default:
		n.deaf, n.sameTurns = b.ignoresNoise(loop, turn.signal, noise), 0
		return 0, false
	}
	return 0, true
}

// cannotSeeMidTurn reports whether the registers are sure to be seen only between turns, for span clocks.
func (b *bus) cannotSeeMidTurn(span int32) bool {
	_, steadyFor := b.slot.all.IRQ()
	return b.observer == nil && (b.cpu.NoIRQ || steadyFor > span)
}

// pollTurn is all that decides what a turn does with the noise.
type pollTurn struct {
	registers                 w65816.Registers
	code                      [loopBytesBefore + loopBytesAfter]byte
	address                   uint32
	signal                    uint8 // the value without its noise
	fetchCost, access, period int32
}

// A poll loop's code lies within these distances of the program counter during its read.
const loopBytesBefore, loopBytesAfter = 4, 16

// trialsInSkip is about how many trial turns cost what one skip through the noise saves.
const trialsInSkip = 2

// describeTurn fails if the loop's code is out of reach.
func (b *bus) describeTurn(address uint32, signal uint8, access, period int32) (turn pollTurn, ok bool) {
	cpu := &b.cpu
	memory, fetchCost := cpu.ReadPage(long(cpu.PB, cpu.PC))
	first := int(cpu.PC%pageSize) - loopBytesBefore
	if memory == nil || first < 0 {
		return turn, false
	}
	turn = pollTurn{registers: cpu.Registers, address: address, signal: signal, fetchCost: fetchCost, access: access, period: period}
	turn.registers.MDR = 0
	copy(turn.code[:], memory[first:])
	return turn, true
}

// ignoresNoise reports whether a turn repeats and leaves the registers as they are, whatever noise is added to signal.
func (b *bus) ignoresNoise(loop *w65816.PollLoop, signal uint8, noise uint16) bool {
	const refund = 4 // turns of credit, so that the trials do not get the loop paused
	cpu, before := &b.cpu, b.cpu.Registers
	for some := noise; ; some = (some - 1) & noise {
		repeats := loop.Repeats(uint16(signal) | some)
		loop.Leave(cpu, refund)
		ignored := repeats && cpu.Registers == before
		if cpu.Registers = before; !ignored || some == 0 {
			return ignored
		}
	}
}

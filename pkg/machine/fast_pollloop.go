package machine

import (
	"math/bits"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// pollSkipper skips the turns of a loop in which the CPU waits for a cartridge chip.
type pollSkipper struct {
	target cart.PollTarget
	loops  *w65816.PollLoops
	last   chipRead
	// skippedAt is when turns were last skipped, in master clocks from power-on.
	skippedAt uint64
	// high is the second byte of the read in progress, if the chip has run on past it.
	high    uint8
	hasHigh bool
	// turn has begun the last sameTurns skips. deaf says that it is known to ignore the chip's noise.
	turn      pollTurn
	sameTurns int
	deaf      bool
}

// longestPoll is the most master clocks in a turn that is worth skipping.
const longestPoll = 128

// chipRead is a read of the chip by the first instruction of a loop.
type chipRead struct {
	at           uint64 // master clocks from power-on
	untilRefresh int32
	address      uint32
	pc           uint16
}

// skipPolls follows a read of the chip that gave value. If the CPU is in a poll
// loop, it moves on to the same read in a later turn, and returns that one's value.
//
// It is exact because the chip is still looked at whenever a skipped turn would
// have read it, w65816.PollLoop says what the turn would have done with each
// value, and no turn is skipped that reaches the next event or the chip's interrupt.
func (b *bus) skipPolls(chip *socket, address uint32, value uint8) uint8 {
	cpu, p := &b.cpu, b.slot.polls
	if p.last.pc == cpu.PC && p.last.address+1 == address {
		return value // the high byte
	}
	if period := b.sinceLastPoll(address); period != 0 && b.leftAlone() {
		access := int32(clock.Access(address, b.io.fastROM))
		loop := p.loops.Enter(cpu, address, access, period)
		if loop != nil && p.target.WatchPoll(address, loop.Wide(), long(cpu.PB, cpu.PC)) {
			value = b.skipTurns(chip, loop, address, value, access, period)
		}
	}
	p.last = chipRead{b.sincePowerOn(), b.io.beam.refreshAt - cpu.Now, address, cpu.PC}
	return value
}

// sinceLastPoll is the time, without refresh, since the same instruction read
// address. It is 0 if that is too long for a poll loop.
func (b *bus) sinceLastPoll(address uint32) int32 {
	last := &b.slot.polls.last
	since := b.sincePowerOn() - last.at
	if since >= uint64(last.untilRefresh) {
		since -= refreshCycles * clock.Slow
	}
	if last.pc != b.cpu.PC || last.address != address || since > longestPoll {
		return 0
	}
	return int32(since)
}

// skipTurns passes over turns of period clocks, each of which begins with a read of access clocks.
func (b *bus) skipTurns(chip *socket, loop *w65816.PollLoop, address uint32, value uint8, access, period int32) uint8 {
	cpu, beam, p, target := &b.cpu, &b.io.beam, b.slot.polls, b.slot.polls.target
	span := min(beam.lineClocks, beam.refreshAt, b.nextConsoleEvent()) - cpu.Now
	var skipped, peeked int32
	wide := loop.Wide()
	if noisy, ok := target.(cart.NoisyPollTarget); ok && span > 2*period && b.cannotSeeMidTurn(span) {
		noise := noisy.PollNoise()
		if !wide {
			noise &= 0xFF
		}
		switch turn, ok := b.describeTurn(address, value&^uint8(noise), access, period); {
		case !ok || noise == 0:
		case turn != p.turn:
			p.turn, p.sameTurns, p.deaf = turn, 0, false
		case p.deaf:
			// If the chip ends early, value has the wrong noise. But then the whole of its turn lies within span.
			skipped = noisy.RunThroughNoise((span-1)/period*period) / period * period
			peeked = skipped
		case p.sameTurns < 1<<bits.OnesCount16(noise)/trialsInSkip:
			p.sameTurns++ // a short wait would not repay the trials
		default:
			p.deaf, p.sameTurns = b.ignoresNoise(loop, turn.signal, noise), 0
			return value // the trials may have moved the loop on
		}
	}
	repeated := int32(-1) // the last value that the loop repeated on
	for quiet := true; quiet && skipped+period < span; {
		word := uint16(value)
		if wide {
			peeked = skipped + access
			high, quiet := target.PeekPoll(peeked, 1, value)
			if !quiet {
				break
			}
			word |= uint16(high) << 8
		}
		if int32(word) != repeated && !loop.Repeats(word) {
			break // in a wide loop, with the chip ready for this turn's high byte
		}
		repeated = int32(word)
		peeked = skipped + period
		var next uint8
		if next, quiet = target.PeekPoll(peeked, 0, 0); !quiet && target.RaisedAt() != 0 {
			p.high, p.hasHigh = uint8(word>>8), wide
			break // the CPU runs this turn itself, in which it may be interrupted
		}
		skipped, value = peeked, next
	}
	if raisedAt := target.RaisedAt(); raisedAt != 0 {
		peeked = min(peeked, raisedAt)
	}
	loop.Leave(cpu, skipped/period)
	chip.RunUntil(peeked)
	b.chipClock += peeked
	if cpu.Now += skipped; skipped > 0 && peeked == skipped {
		value = chip.Read(address, cpu.MDR)
	}
	p.skippedAt = b.sincePowerOn()
	b.planChips()
	return value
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

// isPolling reports whether the CPU is probably in a turn that it has to run itself, between two skips.
func (b *bus) isPolling() bool {
	return b.slot.polls != nil && b.sincePowerOn()-b.slot.polls.skippedAt <= 2*longestPoll
}

func (b *bus) sincePowerOn() uint64 { return b.io.beam.lineStart + uint64(b.cpu.Now) }

// leftAlone reports whether the CPU has the bus to itself and no interrupt to
// take, with the chip at the same time as the CPU.
func (b *bus) leftAlone() bool {
	cpu := &b.cpu
	return !cpu.HorizonDropped() && !cpu.Yield && !cpu.NMI && (!cpu.IRQ || cpu.NoIRQ) &&
		!b.io.dma.busy() && !b.io.math.busy() && b.chipClock == cpu.Now
}

func (s *slot) forgetLastPoll() {
	if s.polls != nil {
		s.polls.last, s.polls.hasHigh = chipRead{}, false
	}
}

package machine

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// pollSkipper skips the turns of a loop in which the CPU waits for a cartridge chip.
type pollSkipper struct {
	target  cart.PollTarget
	coaster cart.Coaster // the target, if it is one
	loops   *w65816.PollLoops
	last    chipRead
	// skippedAt is when turns were last skipped, in master clocks from power-on.
	skippedAt uint64
	// high is the second byte of the read in progress, if the chip has run on past it.
	high    uint8
	hasHigh bool
	noise   noiseSkipper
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
			for more := true; more; {
				value, more = b.skipTurns(chip, loop, address, value, access, period)
			}
		}
	}
	p.last = chipRead{b.sincePowerOn(), b.io.beam.refreshAt - cpu.Now, address, cpu.PC}
	return value
}

// mayRepeat notes a read, and reports whether it could be a poll loop's.
func (p *pollSkipper) mayRepeat(cpu *w65816.CPU, address uint32) bool {
	if !p.loops.MayBePolling(cpu) {
		return false
	}
	same := p.last.address == address
	p.last.address = address
	return same
}

// sinceLastPoll is the time, without refresh, since the same instruction read
// address. It is 0 if that is too long for a poll loop.
func (b *bus) sinceLastPoll(address uint32) int32 {
	last := &b.slot.polls.last
	since := b.sincePowerOn() - last.at
	if since >= uint64(last.untilRefresh) {
		since -= refreshClocks
	}
	if last.pc != b.cpu.PC || last.address != address || since > longestPoll {
		return 0
	}
	return int32(since)
}

// skipTurns passes over turns of period clocks, each of which begins with a read of access clocks.
// It gives the value of the last read, and whether to call it again.
func (b *bus) skipTurns(chip *socket, loop *w65816.PollLoop, address uint32, value uint8, access, period int32) (last uint8, more bool) {
	cpu, beam, p, target := &b.cpu, &b.io.beam, b.slot.polls, b.slot.polls.target
	patience := b.coast(loop, value, access, period)
	span := min(min(beam.lineClocks, beam.refreshAt, b.nextConsoleEvent())-cpu.Now, patience)
	skipped, usable := b.skipNoise(loop, address, value, access, period, span)
	if !usable {
		return value, false
	}
	peeked, wide := skipped, loop.Wide()
	repeated := int32(-1) // the last value that the loop repeated on
	quiet := true
	for quiet && skipped+period < span {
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
	return value, quiet && span == patience && skipped+period >= span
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
	b.catchUpMath()
	return !cpu.HorizonDropped() && !cpu.Yield && !cpu.NMI && (!cpu.IRQ || cpu.NoIRQ) &&
		!b.io.dma.busy() && !b.io.math.busy() && b.chipClock == cpu.Now
}

func (s *slot) forgetLastPoll() {
	if s.polls != nil {
		s.polls.last, s.polls.hasHigh = chipRead{}, false
	}
}

package machine

import "github.com/snesbench/snesbench/pkg/machine/internal/w65816"

// shortestCoast is the fewest turns that are worth a coast.
const shortestCoast = 4

// coast lets the chip run on for as long as it leaves the polled value alone, over any
// number of lines, and skips the turns of that time. It returns how long skipTurns should
// then look at each turn, to get the chip past what stopped it, or never if none were skipped.
//
// It is exact because the CPU, reading the same value, stays in its loop up to its
// horizon. The chip goes no further, so it cannot run past an access of any other kind.
func (b *bus) coast(loop *w65816.PollLoop, value uint8, access, period int32) (patience int32) {
	cpu, p := &b.cpu, b.slot.polls
	if p.coaster == nil || cpu.Now+period >= b.io.beam.lineClocks {
		return never
	}
	room := b.findHorizon(never) - cpu.Now - period
	if room < shortestCoast*period+refreshClocks {
		return never
	}
	word := uint16(value)
	if loop.Wide() {
		high, quiet := p.target.PeekPoll(access, 1, value)
		if word |= uint16(high) << 8; !quiet {
			return never
		}
	}
	if !loop.Repeats(word) {
		return never
	}
	steady := p.coaster.Coast(word, loop.Wide(), room)
	turns := (steady - (steady/shortestLine+1)*refreshClocks) / period
	if turns < shortestCoast {
		return never
	}
	start := b.sincePowerOn()
	loop.Leave(cpu, turns)
	b.chipsAt = never
	b.schedule()
	b.step(turns * period)
	b.runChips()
	b.planChips()
	return steady - int32(b.sincePowerOn()-start) + 2*period + 1
}

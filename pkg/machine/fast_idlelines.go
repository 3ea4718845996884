package machine

import "github.com/snesbench/snesbench/pkg/clock"

// longestTurn keeps one turn of an idle loop well short of the gaps between a line's fixed events.
const longestTurn = 256

// skipIdleLines carries a CPU in an idle loop, whose turns each last period
// clocks, past refresh and the start of an ordinary line.
//
// It is exact because neither changes anything that the loop reads. Refresh adds
// 40 clocks whichever cycle it follows, so it may as well come before the turns
// that are skipped. HDMA is not like that: its length depends on the cycle that it interrupts.
func (b *bus) skipIdleLines(period int32) {
	if period > longestTurn {
		return
	}
	beam, now := &b.io.beam, &b.cpu.Now
	for {
		stop := b.nextEventInLine()
		if beam.refreshAt < min(stop, beam.lineClocks)-refreshCycles*clock.Slow-period {
			b.refresh()
		}
		if beam.refreshAt != never || stop < beam.lineClocks+period || !b.nextLineStartsQuietly() {
			break
		}
		*now += (beam.lineClocks - *now + period - 1) / period * period
		b.nextLine()
	}
	b.schedule()
	b.cpu.SetHorizon(b.nextEvent)
}

// nextLineStartsQuietly reports whether the next line neither begins a field or
// its vertical blank, nor can raise the timer's interrupt.
func (b *bus) nextLineStartsQuietly() bool {
	s, line := &b.io.interrupts, b.io.beam.line
	if line+1 >= int32(b.region.Lines()) || line+1 >= b.vblankLine() && (!b.io.beam.frameEnded || !s.inVBlank) {
		return false
	}
	return s.nmitimen&enableIRQ == 0 ||
		s.nmitimen&enableVIRQ != 0 && int32(s.vtime) != line && int32(s.vtime) != line+1
}

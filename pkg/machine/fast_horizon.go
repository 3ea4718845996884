package machine

import "github.com/snesbench/snesbench/pkg/clock"

// The processor runs by itself, on plain memory, up to the horizon: the next event
// that it could notice. That is exact because the other chips are brought up to date
// when it touches them, and cannot affect it otherwise before then.
//
// The other events are *quiet*, and wait for its next cycle on the bus: refresh, the
// steps of the automatic read, and the start of a line on which no interrupt can come.
// Only refresh touches the processor, and it adds the same time whichever cycle it
// follows. So until then the processor's clock leaves it out, and so does the horizon.

// quietLineClocks is how long a line lasts on that clock.
const quietLineClocks = clock.LineClocks - refreshClocks

// No line is shorter than one, and none has its refresh before the other.
const shortestLine, firstRefresh = clock.LineClocks - dot, refreshClock - dmaCycle

// endCycle sets the horizon. DMA counts the processor's cycles, so it sees each one while
// it is busy. Reference mode instead brings every chip up to date after every cycle.
func (b *bus) endCycle() {
	switch {
	case b.reference:
		b.catchUpSound()
		b.catchUpMath()
		b.ppu.CatchUp(int(b.cpu.Now))
		b.cpu.SetHorizon(0)
	case b.io.dma.busy():
		b.cpu.SetHorizon(0)
	default:
		b.cpu.SetHorizon(b.horizon)
	}
}

// runQuietEvents puts the processor's clock right, between two of its cycles.
func (b *bus) runQuietEvents() { b.step(0) }

// findHorizon takes the time at which the chips must next be run.
func (b *bus) findHorizon(chipsAt int32) int32 {
	beam, hdma := &b.io.beam, b.io.dma.hdmaActive() != 0
	at := min(beam.hdmaSetupAt, b.compareAt, chipsAt)
	if hdma {
		at = min(at, beam.hdmaAt)
	}
	if at > beam.lineClocks {
		at = beam.lineClocks + b.quietAfterLine(hdma, chipsAt)
	}
	return b.beforeRefresh(at)
}

// beforeRefresh moves a time to the clock that leaves out this line's refresh, if that is still to come.
func (b *bus) beforeRefresh(time int32) int32 {
	return min(time, max(b.io.beam.refreshAt, time-refreshClocks))
}

// quietAfterLine is how far the horizon lies beyond the end of this line.
func (b *bus) quietAfterLine(hdma bool, chipsAt int32) int32 {
	beam, s := &b.io.beam, &b.io.interrupts
	if b.compareAt != never {
		return 0
	}
	var quiet int32
	if lines := b.firstBusyLine() - beam.line - 1; lines > 0 {
		quiet = lines*quietLineClocks - dot // one may be the short line
	} else if due := s.htimeClock() + irqDelay; s.nmitimen&enableIRQ == enableHIRQ && !s.matching && due < quietLineClocks && b.nextBlankEdge() > beam.line+1 {
		quiet = min(due, max(firstRefresh, due-refreshClocks))
	}
	if hdma && beam.line < b.vblankLine() {
		quiet = min(quiet, hdmaClock-refreshClocks)
	}
	if chipsAt != never {
		chips := chipsAt - beam.lineClocks
		quiet = min(quiet, chips-(chips+shortestLine-firstRefresh)/shortestLine*refreshClocks)
	}
	return quiet
}

// nextBlankEdge is the next line that may begin a field or its vertical blank.
func (b *bus) nextBlankEdge() int32 {
	switch line := b.io.beam.line; {
	case line < b.vblankLine():
		return b.vblankLine()
	case !b.io.beam.frameEnded || !b.io.interrupts.inVBlank:
		return line + 1
	}
	return int32(b.region.Lines())
}

// firstBusyLine is that line, or an earlier one that can raise the timer's interrupt.
func (b *bus) firstBusyLine() int32 {
	s, line, first := &b.io.interrupts, b.io.beam.line, b.nextBlankEdge()
	switch {
	case s.nmitimen&enableIRQ == enableHIRQ:
		return line + 1
	case s.nmitimen&enableVIRQ != 0 && int32(s.vtime) >= line:
		return min(first, max(int32(s.vtime), line+1))
	}
	return first
}

// passQuietLines goes from the start of a line over all the ordinary ones that the processor has left behind.
func (b *bus) passQuietLines() {
	beam, end := &b.io.beam, int32(longLine)
	if beam.line <= shortLine {
		end = shortLine
	}
	lines := min(b.cpu.Now/quietLineClocks, min(end, b.firstBusyLine())-beam.line)
	if lines < 2 || beam.line < interlaceLatchLine || b.io.joypad.stepAt != never {
		return
	}
	b.stallForRefresh(lines)
	b.rebase((lines - 1) * clock.LineClocks)
	b.ppu.PassLines(int(lines - 1))
	beam.line += lines - 1
	b.nextLine()
}

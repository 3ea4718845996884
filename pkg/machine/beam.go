package machine

import (
	"math"

	"github.com/snesbench/snesbench/pkg/clock"
)

// never is the time of an event that does not fall on this line.
const never = math.MaxInt32

// Positions on a scanline, in master clocks, for version 2 of the 5A22.
const (
	hdmaSetupClock = 12   // on line 0; up to 6 later, by the phase of the DMA clock
	refreshClock   = 538  // up to 6 earlier, by the phase of the DMA clock
	hdmaClock      = 1104 // dot 276
	hblankEnd      = 2    // the last clock of the previous line's horizontal blank
	hblankStart    = 1096

	refreshCycles = 5 // during which the multiplier goes on
	refreshClocks = refreshCycles * clock.Slow

	interlaceLatchLine = 1   // no reference gives it: see docs/internals/picture.md
	shortLine          = 240 // NTSC, not interlaced, odd field: 1360 clocks
	longLine           = 311 // PAL, interlaced, odd field: 1368 clocks
)

// beamState is the processor's copy of the video counters, and the events of the current line.
type beamState struct {
	lineStart      uint64 `state:"line_start"` // master clocks from power-on
	line           int32  `state:"line,max=312"`
	lineClocks     int32  `state:"line_clocks,min=1360,max=1368"`
	previousLine   int32  `state:"previous_line,max=312"`
	previousClocks int32  `state:"previous_line_clocks,min=1360,max=1368"`
	refreshAt      int32  `state:"refresh_at,min=0"`
	hdmaSetupAt    int32  `state:"hdma_setup_at,min=0"`
	hdmaAt         int32  `state:"hdma_at,min=0"`
	field          bool   `state:"field"`
	interlace      bool   `state:"interlace"`
	frameEnded     bool   `state:"frame_ended"` // this field has reached vertical blank
}

func (b *bus) vblankLine() int32 { return int32(b.ppu.VBlankLine()) }

// dmaPhase is the time since the last edge of the DMA clock, which ticks every 8 master clocks.
func (b *bus) dmaPhase(h int32) int32 { return (int32(b.io.beam.lineStart) + h) & (dmaCycle - 1) }

// nextConsoleEvent leaves out refresh and the end of the line.
func (b *bus) nextConsoleEvent() int32 {
	return min(b.io.beam.hdmaSetupAt, b.io.beam.hdmaAt, b.io.joypad.stepAt, b.compareAt)
}

func (b *bus) schedule() {
	if !b.reference {
		b.nextEvent = min(b.io.beam.lineClocks, b.io.beam.refreshAt, b.nextConsoleEvent(), b.chipsAt)
		b.horizon = b.findHorizon(b.chipsAt)
	}
}

// runEvents does what has come due. Counter events happen at their own exact
// times, in order; refresh and HDMA wait for the end of the current step.
func (b *bus) runEvents() {
	beam := &b.io.beam
	for {
		now := min(b.cpu.Now, beam.lineClocks-1)
		for b.compareAt <= now {
			b.compareCounters(b.compareAt)
			b.compareAt = b.nextComparison(b.compareAt)
		}
		for b.io.joypad.stepAt <= now {
			b.stepAutoRead()
		}
		if b.cpu.Now >= beam.refreshAt {
			beam.refreshAt = never
			b.stallForRefresh(1)
			continue
		}
		if b.cpu.Now < beam.lineClocks {
			break
		}
		if b.nextLine(); b.cpu.Now >= 2*quietLineClocks && !b.reference {
			b.passQuietLines()
		}
	}
	if b.cpu.Now >= beam.hdmaSetupAt {
		beam.hdmaSetupAt = never
		b.io.dma.requestHDMASetup()
	}
	if b.cpu.Now >= beam.hdmaAt {
		beam.hdmaAt = never
		b.io.dma.requestHDMA()
	}
	if b.cpu.Now >= b.chipsAt {
		b.catchUpChips()
	}
	b.schedule()
}

// stallForRefresh stops the processor while work RAM is refreshed, on so many lines.
func (b *bus) stallForRefresh(lines int32) {
	b.cpu.Stall(lines * refreshClocks)
	b.mathClock -= uint32(lines) * refreshCycles
}

// rebase moves the origin of time forward.
func (b *bus) rebase(clocks int32) {
	b.cpu.Rebase(clocks)
	b.soundClock -= clocks
	b.chipClock -= clocks
	if b.chipsAt != never {
		b.chipsAt -= clocks
	}
	if b.io.joypad.stepAt != never {
		b.io.joypad.stepAt -= clocks
	}
	b.io.beam.lineStart += uint64(clocks)
}

func (b *bus) nextLine() {
	beam := &b.io.beam
	clocks := beam.lineClocks
	b.rebase(clocks)
	beam.previousLine, beam.previousClocks = beam.line, clocks

	beam.line++
	if beam.line == interlaceLatchLine {
		beam.interlace = b.ppu.Interlace()
	}
	lines := int32(b.region.Lines())
	if beam.interlace && !beam.field {
		lines++
	}
	if beam.line >= lines {
		beam.line, beam.field, beam.frameEnded = 0, !beam.field, false
	}
	b.startLine()
}

// startLine plans the events of the line that the counters have just reached.
func (b *bus) startLine() {
	beam := &b.io.beam
	beam.lineClocks = clock.LineClocks
	if beam.field {
		if b.region == clock.NTSC && !beam.interlace && beam.line == shortLine {
			beam.lineClocks -= 4
		} else if b.region == clock.PAL && beam.interlace && beam.line == longLine {
			beam.lineClocks += 4
		}
	}
	b.ppu.StartLine(int(beam.line), beam.field, int(beam.lineClocks))

	phase := b.dmaPhase(0)
	beam.refreshAt, beam.hdmaSetupAt, beam.hdmaAt = refreshClock-phase, never, never
	if beam.line == 0 {
		beam.hdmaSetupAt = hdmaSetupClock + phase
	}
	if beam.line < b.vblankLine() {
		b.planHDMA()
	} else if !beam.frameEnded {
		beam.frameEnded, b.cpu.Yield = true, true
		b.planAutoRead()
	}
	b.compareAt = b.nextComparison(0)
}

// planHDMA makes this line's HDMA an event only if a channel is on, since most lines of most games have none.
func (b *bus) planHDMA() {
	if b.io.dma.hdmaEnabled != 0 {
		b.io.beam.hdmaAt = hdmaClock
	}
}

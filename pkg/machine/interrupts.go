package machine

// The 5A22 compares its counters once a dot, two clocks into it, and the
// counters reach the comparators a few clocks late.
const (
	dot          = 4
	comparePhase = 2

	irqDelay       = 10 // the age of the counters that HTIME and VTIME are compared with
	fieldEdgeDelay = 6  // no IRQ fires on the comparison that falls this long after a field starts
)

// The bits of NMITIMEN.
const (
	enableAutoRead = 0x01
	enableHIRQ     = 0x10
	enableVIRQ     = 0x20
	enableNMI      = 0x80
	enableIRQ      = enableHIRQ | enableVIRQ
)

type interruptState struct {
	nmitimen uint8  `state:"nmitimen"`
	htime    uint16 `state:"htime,max=511"`
	vtime    uint16 `state:"vtime,max=511"`

	inVBlank bool `state:"nmi.in_vblank"`
	nmiFlag  bool `state:"nmi.flag"` // RDNMI bit 7
	nmiHold  bool `state:"nmi.hold"` // for one dot after it is set, a read does not clear the flag

	matching  bool `state:"irq.matching"`
	irqFlag   bool `state:"irq.flag"` // TIMEUP bit 7
	irqHold   bool `state:"irq.hold"`
	timerLine bool `state:"irq.timer_line"` // the flag, a dot later
	chipLine  bool `state:"irq.cartridge_line"`
}

// compareCounters is one step of the NMI and IRQ logic, at time h of this line.
func (b *bus) compareCounters(h int32) {
	s := &b.io.interrupts
	if s.nmiHold && s.nmitimen&enableNMI != 0 {
		b.cpu.NMI = true
	}
	s.nmiHold = false
	if inVBlank := b.io.beam.line >= b.vblankLine(); inVBlank != s.inVBlank {
		s.inVBlank, s.nmiFlag, s.nmiHold = inVBlank, inVBlank, inVBlank
		b.cpu.InvalidateIdleLoop()
	}

	s.irqHold = false
	if s.irqFlag && s.nmitimen&enableIRQ != 0 {
		b.setTimerLine(true)
	}
	matching := b.timerMatches(h)
	if matching && !s.matching {
		s.irqFlag, s.irqHold = true, true
		b.cpu.InvalidateIdleLoop()
	}
	s.matching = matching
}

func (b *bus) timerMatches(h int32) bool {
	s, beam := &b.io.interrupts, &b.io.beam
	if s.nmitimen&enableIRQ == 0 || beam.line == 0 && h == fieldEdgeDelay {
		return false
	}
	line, position := beam.line, h-irqDelay
	if position < 0 {
		line, position = beam.previousLine, position+beam.previousClocks
	}
	return (s.nmitimen&enableVIRQ == 0 || line == int32(s.vtime)) &&
		(s.nmitimen&enableHIRQ == 0 || position == s.htimeClock())
}

func (s *interruptState) htimeClock() int32 { return (int32(s.htime) + 1) * dot }

// nextDot is the time of the 5A22's first comparison after the given time.
func nextDot(after int32) int32 { return (after+dot-comparePhase)&^(dot-1) + comparePhase }

func (b *bus) planComparison() {
	b.compareAt = b.nextComparison(b.cpu.Now)
	b.schedule()
}

func (b *bus) setTimerLine(active bool) {
	s := &b.io.interrupts
	s.timerLine = active
	b.cpu.IRQ = active || s.chipLine
}

func (b *bus) writeNMITIMEN(value uint8) {
	s := &b.io.interrupts
	if value&^s.nmitimen&enableNMI != 0 && s.nmiFlag {
		b.cpu.NMI = true
	}
	switch value & enableIRQ {
	case 0:
		s.irqFlag = false
		b.setTimerLine(false)
	case enableVIRQ:
		b.setTimerLine(s.timerLine || s.irqFlag)
	}
	s.nmitimen = value
	b.switchAutoRead()
	b.cpu.SkipSample = true
	b.planComparison()
}

// writeTimer sets the low or the high byte of HTIME or VTIME.
func (b *bus) writeTimer(timer *uint16, high bool, value uint8) {
	const nineBits = 0x1ff
	setByte(timer, high, value)
	*timer &= nineBits
	b.planComparison()
}

// takeFlag is a read of RDNMI or TIMEUP: bit 7, which the read clears unless it is being set.
func (b *bus) takeFlag(flag *bool, held bool) uint8 {
	if !*flag {
		return 0
	}
	b.cpu.InvalidateIdleLoop()
	*flag = held
	return 0x80
}

func (b *bus) readTIMEUP() uint8 {
	s := &b.io.interrupts
	if !s.irqHold {
		b.setTimerLine(false)
	}
	return b.takeFlag(&s.irqFlag, s.irqHold)
}

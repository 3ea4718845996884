package machine

// A chip that may interrupt at any moment has to run in step with the CPU, which
// doubles the cost of a frame. Four tricks avoid most of that. A CPU that is idle
// (runChipAhead) or polling (skipPolls) cannot disturb the chip, which so runs first.
// A CPU that masks the line need not be told. And a busy CPU goes on a guess: that
// no interrupt comes while it is busy. If one does, the frame is run again, in step.

const (
	// guessedClocks is how far a CPU goes on a guess before the chips catch up.
	guessedClocks = 1024
	// inStepClocks is the least that the chips can promise without counting as in step.
	inStepClocks = 256
	// carefulFrames is how long a wrong guess keeps the machine from guessing.
	carefulFrames = 60
)

// irqShortcuts change only how long a frame takes, so they are not state.
type irqShortcuts struct {
	masked bool // the line may be out of date, as the CPU masks it
	// guessed says that it may be out of date on a guess, and wrong that it has been in this frame.
	guessed, wrong bool

	mayGuess   bool // in this frame
	wouldGuess bool // this frame has had a use for it
	careful    int  // frames left
	frameStart *Snapshot
}

// runFrame is the bus's, and takes back a frame in which a guess was wrong.
func (m *Machine) runFrame(words [MaxPlayers]uint16, shown bool) {
	b, s := &m.bus, &m.bus.slot.irq
	// A field that is drawn twice would lose the one that it is woven with.
	s.mayGuess = s.wouldGuess && s.careful == 0 && b.observer == nil && (!shown || !b.ppu.DrewInterlaced())
	s.wouldGuess, s.wrong, s.careful = false, false, max(s.careful-1, 0)
	if s.mayGuess && s.frameStart == nil {
		s.frameStart = m.NewSnapshot()
	} else if s.mayGuess {
		m.Save(s.frameStart)
	}
	b.runFrame(words, shown)
	s.mayGuess = false
	if s.wrong {
		s.careful = carefulFrames
		m.Load(s.frameStart)
		b.runFrame(words, shown)
	}
}

// putOffIRQ gives how long the chips may be left alone, if their line is sure to hold for steadyFor.
func (b *bus) putOffIRQ(steadyFor int32) int32 {
	s := &b.slot.irq
	switch {
	case !b.cpu.HeedsIRQ(): // heedIRQ comes before its next sample of the line
		if !s.masked {
			s.masked = true
			b.cpu.InvalidateIdleLoop() // it may clear the mask in each turn
		}
		return never
	case b.cpu.Yield || b.chipClock > b.cpu.Now || b.cpu.Idle() || b.isPolling():
		return steadyFor
	}
	if s.wouldGuess, s.guessed = true, s.mayGuess; s.guessed {
		return guessedClocks
	}
	return steadyFor
}

// checkGuess follows a run of the chips, before the CPU can clear what they have raised.
func (b *bus) checkGuess() {
	if raised, _ := b.slot.all.IRQ(); raised != b.io.interrupts.chipLine {
		b.slot.irq.wrong = true
	}
}

// heedIRQ brings the line up to date for a CPU that has cleared its mask, or begun to wait.
func (b *bus) heedIRQ() {
	if s := &b.slot.irq; s.masked || s.guessed {
		b.runQuietEvents()
		s.masked = false
		b.cpu.InvalidateIdleLoop()
		b.runChips()
		b.planChips()
		b.cpu.SetHorizon(0)
	}
}

// stopGuessing is for a CPU that has been found idle, and so will be interrupted on time.
func (b *bus) stopGuessing(int32) {
	if b.slot.irq.guessed {
		b.runQuietEvents()
		b.catchUpChips()
		b.endCycle()
	}
}

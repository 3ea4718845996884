package machine

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// chipHooks are the speed hooks that one chip offers. Those that it lacks are nil.
type chipHooks struct {
	independent cart.IndependentAccessor
	blockReader cart.BlockReader
}

// boardHooks are the speed hooks that move a chip's time on alone. The chips
// share a clock, so these are nil on a board with more than one.
type boardHooks struct {
	aheadRunner cart.AheadRunner
	polls       *pollSkipper
	sharer      cart.RAMSharer
}

// connectSpeedHooks is left out in reference mode, which so tests every hook.
func (b *bus) connectSpeedHooks() {
	s := &b.slot
	if s.hasChips() {
		b.cpu.Unmasked, b.cpu.PassIdleTime = b.heedIRQ, b.stopGuessing
	} else {
		b.cpu.PassIdleTime = b.passIdleTime
	}
	for _, socket := range s.sockets {
		socket.independent, _ = socket.Chip.(cart.IndependentAccessor)
		socket.blockReader, _ = socket.Chip.(cart.BlockReader)
		if lender, ok := socket.Chip.(cart.PageLender); ok {
			lender.LendPagesWith(cart.NewConsolePages(&b.cpu, &b.io.fastROM))
		}
	}
	if len(s.sockets) == 1 {
		s.aheadRunner, _ = s.sockets[0].Chip.(cart.AheadRunner)
		if target, ok := s.sockets[0].Chip.(cart.PollTarget); ok {
			s.polls = &pollSkipper{target: target, loops: w65816.NewPollLoops()}
			s.polls.noise.target, _ = target.(cart.NoisyPollTarget)
			s.polls.coaster, _ = target.(cart.Coaster)
			s.sharer, _ = target.(cart.RAMSharer)
		}
	}
}

// runChipAhead spares a chip that may interrupt from running in step while
// the CPU is idle. It is exact because such a CPU cannot touch the chip before the
// console's next event or the chip's own interrupt, and the chip goes no further than either.
func (b *bus) runChipAhead() {
	limit := min(b.nextConsoleEvent(), b.nextObservation(), b.io.beam.lineClocks)
	if b.chipsAt >= limit || b.chipClock != b.cpu.Now || b.cpu.Yield || b.io.dma.busy() {
		return
	}
	b.chipClock += b.slot.aheadRunner.RunAhead(max(limit-1-b.cpu.Now, 0))
	b.planChips()
}

package gsu

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ interface {
	cart.PageLender
	cart.AheadRunner
	cart.PollTarget
	cart.NoisyPollTarget
} = (*GSU)(nil)

type page = *[cart.PageSize]byte

// LendPagesWith lets the console use ROM and RAM directly. That is exact because each belongs
// to one processor at a time, and only the console's write to a port can give it to the chip.
func (g *GSU) LendPagesWith(empty cart.ConsolePages) { g.romPages, g.ramPages = empty, empty }

func (g *GSU) lendROM(address uint32, offset int) {
	g.romPages.Lend(address, page(g.rom[offset&^(cart.PageSize-1):]), nil)
}

func (g *GSU) lendRAM(address uint32, offset int) {
	memory := page(g.ram[offset&^(cart.PageSize-1):])
	g.ramPages.Lend(address, memory, memory)
}

func (g *GSU) recallOwnedPages() {
	if g.ownsROM() {
		g.romPages.Recall()
	}
	if g.ownsRAM() {
		g.ramPages.Recall()
	}
}

// RunAhead is RunUntil, cut short if the chip stops, which is the only time that it interrupts.
func (g *GSU) RunAhead(end int32) int32 {
	if !g.running || g.RaisedAt() != 0 {
		return 0
	}
	if g.run(end, throughStop); !g.running {
		end = min(end, g.now)
	}
	g.pass(end)
	return end
}

// WatchPoll accepts SFR, unless a read of its high byte would clear the interrupt.
func (g *GSU) WatchPoll(address uint32, wide bool, _ uint32) bool {
	area, _ := g.locate(address)
	return area == cart.None && uint16(address) == firstPort+portSFR && (!wide || !g.irq) && g.RaisedAt() == 0
}

// PeekPoll is not quiet once the chip has stopped.
func (g *GSU) PeekPoll(at int32, index int, _ uint8) (value uint8, quiet bool) {
	if g.running && g.now < at {
		g.run(at, throughStop)
	}
	if index == 0 {
		return g.sfrLow(at), g.RaisedAt() == 0
	}
	return g.sfrHigh(), g.RaisedAt() == 0
}

// PollNoise is all of SFR but GO, while the chip runs.
func (g *GSU) PollNoise() uint16 {
	if !g.running {
		return 0
	}
	return sfrZero | sfrCarry | sfrSign | sfrOverflow | sfrReading | (alt1|alt2|sfrHighWith|sfrHighIRQ)<<8
}

// RunThroughNoise goes up to the next STOP.
func (g *GSU) RunThroughNoise(end int32) int32 {
	if g.run(end, untilStop); g.running && g.pipeline == opcodeSTOP {
		return min(end, g.now)
	}
	return end
}

// RaisedAt is when the chip stopped, if it has since its last run.
func (g *GSU) RaisedAt() int32 { return g.irqDelay.RisesAt() }

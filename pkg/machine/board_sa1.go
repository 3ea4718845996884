package machine

import (
	"math/bits"

	"github.com/snesbench/snesbench/pkg/machine/internal/sa1"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// sa1Board is an SA-1 cartridge. The CPU reads ROM as plain memory, and uses
// RAM so too while the chip is dormant.
type sa1Board struct {
	*sa1.SA1
	bus                *bus
	romLoans, ramLoans w65816.LentPages
}

func newSA1Board(b *bus) *sa1Board {
	return &sa1Board{SA1: sa1.New(b.image.Filled(), b.sram, b.region, b.reference), bus: b}
}

func (s *sa1Board) section() state.Section {
	return state.NewSection("sa1", state.Struct(&s.State), state.Struct(&s.CPU.State))
}

func (s *sa1Board) reset(power bool) {
	if power {
		s.Power()
	}
	s.Reset()
	s.loaded()
}

func (s *sa1Board) loaded() {
	s.Loaded()
	s.romLoans.Recall(&s.bus.cpu)
	s.ramLoans.Recall(&s.bus.cpu)
}

func (s *sa1Board) run(masterClocks int32)            { s.Run(masterClocks) }
func (s *sa1Board) runAhead(masterClocks int32) int32 { return s.RunAhead(masterClocks) }
func (s *sa1Board) line() (irq bool, steadyFor int32) { return s.Line() }

func (s *sa1Board) aloof(address uint32, write bool) bool { return s.Aloof(address, write) }

func (s *sa1Board) watch(address uint32, _ bool) bool {
	return s.Watch(address) && s.Contended(long(s.bus.cpu.PB, s.bus.cpu.PC))
}

func (s *sa1Board) glimpse(at int32) (word uint16, quiet bool) { return s.Glimpse(at) }
func (s *sa1Board) stretch(address uint32) []byte              { return s.Converted(address) }

// observe tells the chip which memory the CPU, or its DMA, is keeping busy.
func (s *sa1Board) observe() {
	const offCartridge = 0 // work RAM
	switch cpu, dma := &s.bus.cpu, &s.bus.io.dma; {
	case dma.flags&moving != 0 && dma.enabled != 0:
		c := &dma.channels[bits.TrailingZeros8(dma.enabled)]
		s.Contend(long(c.bank, c.address))
	case cpu.Asleep():
		s.Contend(offCartridge)
	default:
		s.Contend(long(cpu.PB, cpu.PC))
	}
}

func (s *sa1Board) read(address uint32, open uint8) uint8 {
	value, isROM := s.Read(address, open)
	if isROM || s.Dormant() {
		s.lend(address)
	}
	return value
}

func (s *sa1Board) write(address uint32, value uint8) {
	banks := s.ROMBanks()
	if s.Write(address, value); s.Dormant() {
		s.lend(address)
		return
	}
	s.ramLoans.Recall(&s.bus.cpu)
	if s.ROMBanks() != banks {
		s.romLoans.Recall(&s.bus.cpu)
	}
}

func (s *sa1Board) lend(address uint32) {
	if s.bus.cpu.Readable(address) != nil {
		return
	}
	if read, write, lasting := s.Plain(address); lasting {
		s.bus.lend(&s.romLoans, address, read, write)
	} else if read != nil {
		s.bus.lend(&s.ramLoans, address, read, write)
	}
}

package sdd1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ interface {
	cart.PageLender
	cart.IndependentAccessor
} = (*SDD1)(nil)

// LendPagesWith lets the console use ROM and RAM directly. That is exact because only
// its own writes move a bank or arm a channel, and each recalls the pages concerned.
func (s *SDD1) LendPagesWith(empty cart.ConsolePages) { s.pages = empty }

// Independent is true of every access, since the chip has no time of its own.
func (s *SDD1) Independent(uint32, bool) bool { return true }

// Loaded recalls pages that another state's banks may not show.
func (s *SDD1) Loaded() { s.pages.Recall() }

func (s *SDD1) lendROM(address uint32, offset int) {
	for n, c := range s.channels {
		if s.enabled&s.next>>n&1 != 0 && c.address/cart.PageSize == address/cart.PageSize {
			return
		}
	}
	s.pages.Lend(address, cart.PageOf(s.rom, offset), nil)
}

func (s *SDD1) lendRAM(address uint32, offset int) {
	s.pages.Lend(address, cart.PageOf(s.ram, offset), cart.PageOf(s.ram, offset))
}

func (s *SDD1) recallArmedPages() {
	for n, c := range s.channels {
		if s.enabled&s.next>>n&1 != 0 && !s.pages.Wants(c.address) {
			s.pages.Recall()
		}
	}
}

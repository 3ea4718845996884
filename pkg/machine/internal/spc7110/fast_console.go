package spc7110

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ cart.PageLender = (*SPC7110)(nil)

// LendPagesWith lets the console use ROM and RAM directly. That is exact because
// only its own write to a bank's port changes what they show, and that recalls them.
func (s *SPC7110) LendPagesWith(empty cart.ConsolePages) { s.pages = empty }

// Loaded recalls pages that another state's banks may not show.
func (s *SPC7110) Loaded() { s.pages.Recall() }

func (s *SPC7110) lendROM(address uint32, memory []byte, offset int) {
	s.pages.Lend(address, cart.PageOf(memory, offset), nil)
}

func (s *SPC7110) lendRAM(address uint32, offset int) {
	s.pages.Lend(address, cart.PageOf(s.ram, offset), cart.PageOf(s.ram, offset))
}

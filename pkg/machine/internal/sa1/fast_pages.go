package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// Both processors use pages of memory directly where they can. That is exact
// because a page is mapped only if an access to it does nothing else, and is
// recalled when a register changes where it leads, what it costs or its protection.

// mapOwnPage lets the chip's processor use the page of address directly.
func (s *SA1) mapOwnPage(address uint32, read, write Page, cost int32) {
	if address/pageSize == vectorPage {
		read = s.withOwnVectors(read)
	}
	s.ownPages.Lend(&s.CPU, address, read, write, cost)
}

// writablePage is page, if none of it is protected.
func (s *SA1) writablePage(in area, offset int, iramEnables uint8) Page {
	if in == inIRAM && iramEnables == 0xFF || in == inBWRAM && !s.protected(offset&^(pageSize-1)) {
		return s.page(in, offset)
	}
	return nil
}

func (s *SA1) withOwnVectors(rom Page) Page {
	s.vectors = *rom
	for address := uint32(vectorNMI); address <= vectorEmulationIRQ+1; address++ {
		if vector, ok := s.control.ownVector(address); ok {
			s.vectors[address%pageSize] = vector
		}
	}
	return &s.vectors
}

// LendPagesWith lets the console use ROM directly, and RAM too while the chip is proven idle.
func (s *SA1) LendPagesWith(empty cart.ConsolePages) { s.romPages, s.ramPages = empty, empty }

// lendToConsole offers the page of address. romPages are good until the ROM's
// banks are switched, and ramPages for as long as the chip is proven idle.
func (s *SA1) lendToConsole(address uint32, in area, offset int) {
	read := s.page(in, offset)
	switch {
	case read == nil || !s.romPages.Wants(address):
	case in == inROM && address/pageSize != vectorPage:
		s.romPages.Lend(address, read, nil)
	case !s.provenIdle() || s.dma.converting || in == inROM && s.control.scnt&(scntNMIVector|scntIRQVector) != 0:
	case s.idleLoop.uses[in]:
		s.ramPages.Lend(address, read, nil)
	default:
		s.ramPages.Lend(address, read, s.writablePage(in, offset, s.mapper.siwp))
	}
}

package machine

import (
	"fmt"
	"math"
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/gsu"
	"github.com/snesbench/snesbench/pkg/machine/internal/sa1"
)

// slot is the chips on the cartridge. They share one clock, which runs behind the CPU's.
type slot struct {
	sockets      []socket
	interrupters []cart.Interrupter
	observers    []cart.BusObserver
	// claims says which socket answers in each block of addresses. It is nil on a board without chips.
	claims *[addressEnd / claimBlock]claim

	boardHooks
}

// socket is one chip in the slot.
type socket struct {
	cart.Chip
	ranges []cart.Range

	chipHooks
}

// claim is a socket's index plus one, if that socket has the whole block, or one of the constants.
type claim uint8

const (
	unclaimed     claim = 0
	partlyClaimed claim = math.MaxUint8

	claimBlock = 256 // addresses
)

// longestRun is more than a frame, at whose end the chips are run in any case.
const longestRun = 1 << 20

// newChips makes the chips that the cartridge's board holds.
func (b *bus) newChips() []cart.Chip {
	switch b.image.Board {
	case cart.SA1:
		return []cart.Chip{sa1.New(b.image.Filled(), b.sram, b.region, b.reference)}
	case cart.GSU:
		return []cart.Chip{gsu.New(b.image.Filled(), b.sram)}
	}
	return nil
}

// insert adds a chip. Two chips that claim one address are a programming error, so it panics.
func (s *slot) insert(chip cart.Chip) {
	if s.claims == nil {
		s.claims = new([addressEnd / claimBlock]claim)
	}
	ranges := chip.Claims()
	for _, r := range ranges {
		for _, other := range s.sockets {
			if slices.ContainsFunc(other.ranges, r.Overlaps) {
				panic(fmt.Sprintf("machine: %s and %s both claim part of %x", other.Section().Name, chip.Section().Name, r))
			}
		}
		s.mark(r, claim(len(s.sockets)+1))
	}
	s.sockets = append(s.sockets, socket{Chip: chip, ranges: ranges})
	if interrupter, ok := chip.(cart.Interrupter); ok {
		s.interrupters = append(s.interrupters, interrupter)
	}
	if observer, ok := chip.(cart.BusObserver); ok {
		s.observers = append(s.observers, observer)
	}
}

func (s *slot) mark(r cart.Range, owner claim) {
	for bank := int(r.FirstBank); bank <= int(r.LastBank); bank++ {
		for first := int(r.First) &^ (claimBlock - 1); first <= int(r.Last); first += claimBlock {
			block := &s.claims[(bank<<16|first)/claimBlock]
			if *block = owner; first < int(r.First) || first+claimBlock-1 > int(r.Last) {
				*block = partlyClaimed
			}
		}
	}
}

func (s *slot) hasChips() bool { return s.claims != nil }

// claimant is the socket that answers address on a board with chips, or nil.
func (s *slot) claimant(address uint32) *socket {
	if i := uint(s.claims[uint16(address/claimBlock)]) - 1; i < uint(len(s.sockets)) {
		return &s.sockets[i]
	}
	return s.searchClaims(address)
}

func (s *slot) searchClaims(address uint32) *socket {
	if s.claims[uint16(address/claimBlock)] == unclaimed {
		return nil
	}
	for i := range s.sockets {
		for _, r := range s.sockets[i].ranges {
			if r.Contains(address) {
				return &s.sockets[i]
			}
		}
	}
	return nil
}

// claimsPage reports whether a chip answers any address of the page that starts at address.
func (s *slot) claimsPage(address uint32) bool {
	type blocks = [pageSize / claimBlock]claim
	return s.hasChips() && blocks(s.claims[address/claimBlock:]) != blocks{}
}

func (s *slot) reset(power bool) {
	for i := range s.sockets {
		s.sockets[i].Reset(power)
	}
}

func (s *slot) loaded() {
	for i := range s.sockets {
		if chip, ok := s.sockets[i].Chip.(cart.Reloader); ok {
			chip.Loaded()
		}
	}
}

package machine

import (
	"fmt"
	"math"
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/cx4"
	"github.com/snesbench/snesbench/pkg/machine/internal/gsu"
	"github.com/snesbench/snesbench/pkg/machine/internal/necdsp"
	"github.com/snesbench/snesbench/pkg/machine/internal/obc1"
	"github.com/snesbench/snesbench/pkg/machine/internal/rtc"
	"github.com/snesbench/snesbench/pkg/machine/internal/sa1"
	"github.com/snesbench/snesbench/pkg/machine/internal/sdd1"
	"github.com/snesbench/snesbench/pkg/machine/internal/spc7110"
)

// slot is the chips on the cartridge. They share one clock, which runs behind the CPU's.
type slot struct {
	sockets     []*socket
	observers   []cart.BusObserver
	dmaListener cart.DMAListener
	// all is the chips as one. A single chip that can interrupt stands for itself.
	all timedChip

	boardHooks
	irq irqShortcuts

	// owners[claims[n]] is the socket that has the whole of the nth block of addresses, or nil.
	owners [math.MaxUint8 + 1]*socket
	claims [addressEnd / claimBlock]claim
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

// constructors has an entry for each of cart.EmulatedChips. One may make several chips.
var constructors = map[string]func(*bus) []cart.Chip{
	"SA-1":     func(b *bus) []cart.Chip { return []cart.Chip{sa1.New(b.image.Filled(), b.sram, b.region, b.reference)} },
	"Super FX": func(b *bus) []cart.Chip { return []cart.Chip{gsu.New(b.image.Filled(), b.sram, b.reference)} },
	"S-DD1":    func(b *bus) []cart.Chip { return []cart.Chip{sdd1.New(b.image.Filled(), b.sram)} },
	cart.OBC1:  func(b *bus) []cart.Chip { return []cart.Chip{obc1.New(b.sram)} },
	cart.SRTC:  func(b *bus) []cart.Chip { return []cart.Chip{rtc.NewSharp(b.date, b.region)} },
	"SPC7110":  func(b *bus) []cart.Chip { return []cart.Chip{spc7110.New(b.image.ROM, b.sram)} },

	cart.SPC7110WithClock: func(b *bus) []cart.Chip {
		return []cart.Chip{spc7110.New(b.image.ROM, b.sram), rtc.NewEpson(b.date, b.region)}
	},

	cart.UPD7725:  newNECDSP,
	cart.UPD96050: newNECDSP,
	cart.Cx4:      func(b *bus) []cart.Chip { return []cart.Chip{cx4.New(b.image.Filled(), b.sram, b.region)} },
}

func newNECDSP(b *bus) []cart.Chip {
	return []cart.Chip{necdsp.New(b.image, b.sram, b.region, b.reference)}
}

// newChips makes the chips that the cartridge's board holds.
func (b *bus) newChips() []cart.Chip {
	if b.image.Board.Chip == "" {
		return nil
	}
	return constructors[b.image.Board.Chip](b)
}

// insert adds a chip. Two chips that claim one address are a programming error, so it panics.
func (s *slot) insert(chip cart.Chip) {
	ranges := chip.Claims()
	for _, r := range ranges {
		for _, other := range s.sockets {
			if slices.ContainsFunc(other.ranges, r.Overlaps) {
				panic(fmt.Sprintf("machine: %s and %s both claim part of %x", other.Section().Name, chip.Section().Name, r))
			}
		}
		s.mark(r, claim(len(s.sockets)+1))
	}
	added := &socket{Chip: chip, ranges: ranges}
	s.sockets = append(s.sockets, added)
	s.owners[len(s.sockets)], s.all = added, chipGroup(s.sockets)
	if timed, ok := chip.(timedChip); ok && len(s.sockets) == 1 {
		s.all = timed
	}
	if listener, ok := chip.(cart.DMAListener); ok {
		s.dmaListener = listener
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

func (s *slot) hasChips() bool { return s.all != nil }

// claimant is the socket that answers address, or nil.
func (s *slot) claimant(address uint32) (chip *socket) {
	if chip = s.owners[s.claims[uint16(address/claimBlock)]]; chip == nil {
		chip = s.searchClaims(address)
	}
	return
}

func (s *slot) searchClaims(address uint32) *socket {
	if s.claims[uint16(address/claimBlock)] == unclaimed {
		return nil
	}
	for _, chip := range s.sockets {
		for _, r := range chip.ranges {
			if r.Contains(address) {
				return chip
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
	for _, chip := range s.sockets {
		chip.Reset(power)
	}
}

func (s *slot) loaded() {
	for _, socket := range s.sockets {
		if chip, ok := socket.Chip.(cart.Reloader); ok {
			chip.Loaded()
		}
	}
}

// timedChip is the part of a chip that has to do with time.
type timedChip interface {
	RunUntil(end int32)
	cart.Interrupter
}

// chipGroup makes one timedChip of any chips. They share the IRQ line, which any of them can raise.
type chipGroup []*socket

func (g chipGroup) RunUntil(end int32) {
	for _, chip := range g {
		chip.RunUntil(end)
	}
}

func (g chipGroup) IRQ() (raised bool, steadyFor int32) {
	steadyFor = never
	for _, socket := range g {
		if chip, ok := socket.Chip.(cart.Interrupter); ok {
			level, holds := chip.IRQ()
			raised, steadyFor = raised || level, min(steadyFor, holds)
		}
	}
	return raised, steadyFor
}

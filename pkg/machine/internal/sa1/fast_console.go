package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ interface {
	cart.PageLender
	cart.IndependentAccessor
	cart.BlockReader
	cart.AheadRunner
	cart.PollTarget
} = (*SA1)(nil)

// Independent is true for ROM that no vector replaces, which the chip cannot
// change, and for all that a proven idle chip would not notice.
func (s *SA1) Independent(address uint32, write bool) bool {
	if address/pageSize == vectorPage {
		return !write && uint16(address) < vectorNMI
	}
	if !s.provenIdle() {
		return false
	}
	in, offset := s.decodeConsole(address)
	if write {
		return in != inPorts && !s.idleLoop.dependsOn(in, offset)
	}
	return in != inBWRAM || !s.dma.converting || !s.dma.startsTile(offset)
}

// ReadBlock is the rest of a converted tile. That is exact because only a tile's first byte
// converts it: the others are I-RAM, which a proven idle chip leaves alone. If the chip
// does not look at those bytes, the moment of the conversion does not matter either.
func (s *SA1) ReadBlock(address uint32) []byte {
	if !s.dma.converting || !s.provenIdle() {
		return nil
	}
	in, offset := s.decodeConsole(address)
	if in != inBWRAM {
		return nil
	}
	if s.dma.startsTile(offset) {
		if s.mayWatchTile(int(s.dma.destination % iramSize)) {
			return nil
		}
		s.readConverted(offset)
	}
	return s.restOfTile(offset)
}

// RunAhead is RunUntil, which request cuts short if the chip asks the console for an interrupt.
func (s *SA1) RunAhead(end int32) int32 {
	if s.RaisedAt() != 0 {
		return 0
	}
	s.runningAhead = true
	s.RunUntil(end)
	s.runningAhead = false
	return s.end
}

// WatchPoll accepts RAM and SFR, whose reads have no effect.
func (s *SA1) WatchPoll(address uint32, _ bool, code uint32) bool {
	if running, _ := s.decodeConsole(code); running != s.contended || s.RaisedAt() != 0 {
		return false
	}
	in, offset := s.decodeConsole(address)
	s.polledIn = in
	if memory := s.page(in, offset); memory != nil && offset%pageSize < pageSize-1 {
		s.polled = (*[2]byte)(memory[offset%pageSize:])
		return in == inIRAM || in == inBWRAM && !s.dma.converting
	}
	s.polled = nil
	return in == inPorts && offset == portSFR
}

// PeekPoll is not quiet once a read would convert a tile.
func (s *SA1) PeekPoll(at int32, index int, open uint8) (value uint8, quiet bool) {
	s.runningAhead = true
	quiet = s.RunPart(at)
	s.runningAhead = false
	switch {
	case s.polled != nil:
		return s.polled[index&1], quiet
	case index == 0:
		return s.control.sfr(), quiet
	}
	return open, quiet
}

// RaisedAt is when the chip asked the console for an interrupt, if it has since its last run.
func (s *SA1) RaisedAt() int32 { return s.irqDelay.RisesAt() }

package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// Two ways to spare a busy chip most of the cost of stopping for the console.

var _ interface {
	cart.RAMSharer
	cart.Coaster
} = (*SA1)(nil)

// SharedRAM accepts a word of either RAM that is in one unit of protection, and open.
// A chip that may be idle is left to Read and Write, which can wake it and lend its pages.
func (s *SA1) SharedRAM(address uint32, write bool) *[2]byte {
	if s.idleLoop.phase != busy || address%protectedUnit == protectedUnit-1 || s.dma.converting {
		return nil
	}
	switch in, offset := s.decodeConsole(address); {
	case in == inIRAM && (!write || s.mapper.siwp>>(offset/protectedUnit&7)&1 != 0):
		return (*[2]byte)(s.iram[offset:])
	// The chip's own enable could change between the bytes, but the console's cannot.
	case in == inBWRAM && len(s.bwram) > 0 && (!write || s.mapper.sbwe):
		return (*[2]byte)(s.bwram[offset&(len(s.bwram)-1):])
	}
	return nil
}

// RunPart keeps the processor's horizon from one call to the next, since nothing but its own cycles can move it.
func (s *SA1) RunPart(at int32) (quiet bool) {
	if s.end = at; s.CPU.Now < at && (!s.inSlice || !s.CPU.ExtendSlice(at)) {
		s.runTo(s.end) // which an interrupt may have brought closer
		s.inSlice = !s.held()
	}
	return s.RaisedAt() == 0 && !s.dma.converting
}

// RAMChanged ends any idle loop.
func (s *SA1) RAMChanged() { s.CPU.InvalidateIdleLoop() }

// Coast runs the fast path, which stops short of a store to the watched word, and a DMA to the other RAM.
func (s *SA1) Coast(word uint16, wide bool, end int32) int32 {
	watched := s.polled
	if watched == nil {
		watched = &s.noWord
		*watched = [2]byte{s.control.sfr(), uint8(word >> 8)}
	}
	if watched[0] != uint8(word) || wide && watched[1] != uint8(word>>8) || s.held() {
		return 0
	}
	s.end, s.inSlice = end, false
	if s.dma.moving && s.dma.target() != s.polledIn {
		s.moveBytes()
	}
	if !s.dma.moving {
		s.CPU.Yield = false
		s.setHorizon()
		s.CPU.RunSparing(watched, (*cpuBus)(s))
	}
	return min(s.CPU.Now, end)
}

// IsHarmless is true of the arithmetic, the ports that can only be read, and memory other than the watched RAM.
func (b *cpuBus) IsHarmless(address uint32) bool {
	if inPortRun(address, portMCNT, portMB+1, true) || inPortRun(address, portSFR, portVDP+1, true) {
		return true
	}
	in, _ := (*SA1)(b).decode(address)
	if in == inBitmap {
		in = inBWRAM
	}
	return in != inPorts && in != b.polledIn && address%protectedUnit != protectedUnit-1
}

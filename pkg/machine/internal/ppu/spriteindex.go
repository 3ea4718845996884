package ppu

import (
	"math/bits"

	"github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"
)

// spriteSet has a bit for each sprite, or for each slot of a scan.
type spriteSet struct{ low, high uint64 }

func (a spriteSet) count() int { return bits.OnesCount64(a.low) + bits.OnesCount64(a.high) }

// rotated moves bit n to bit 0.
func (a spriteSet) rotated(n int) spriteSet {
	if n&64 != 0 {
		a.low, a.high = a.high, a.low
	}
	by := uint(n & 63)
	return spriteSet{a.low>>by | a.high<<(64-by), a.high>>by | a.low<<(64-by)}
}

const scannedLines = tallHeight + 1

// spriteIndex answers "which sprites are on this line" without a scan of OAM.
// It is a pure function of OAM, OBSEL and SETINI, and is rebuilt on the first use
// after any of them changes or a state is loaded.
type spriteIndex struct {
	valid   bool
	sprites [spriteCount]sprite
	lines   [256]spriteSet
	slivers [256]int16 // of all the sprites on a line, before any limit
}

func (ix *spriteIndex) refresh(s *State) {
	if !ix.valid {
		ix.rebuild(s)
	}
}

// rebuild marks where each sprite starts and ends, then sums down the screen.
func (ix *spriteIndex) rebuild(s *State) {
	var edges [2][256]uint64
	var steps [256]int16
	var onLine [2]uint64 // at the top: sprites that wrap round from the bottom
	var slivers int16
	squash := s.setini / setiniObjInterlace & 1
	sizes := s.spriteSizes()
	for n := range uint(spriteCount) {
		y, high := s.oam[4*n+1], s.oam[oamHighTable+n/4]>>(n%4*2)
		size := &sizes[high>>1&1]
		end := y + size.height>>squash
		if y >= scannedLines && (end > y || end == 0) {
			continue // parked below the screen, as most are
		}
		count := ix.sprites[n].place(int(s.oam[4*n])-int(high&1)<<8, y, size.width)
		if count == 0 {
			continue
		}
		half, bit := n/64, uint64(1)<<(n%64)
		edges[half][y] ^= bit
		edges[half][end] ^= bit
		steps[y] += count
		steps[end] -= count
		if end < y {
			onLine[half] |= bit
			slivers += count
		}
	}
	low, high := onLine[0], onLine[1]
	for y := range scannedLines {
		low, high, slivers = low^edges[0][y], high^edges[1][y], slivers+steps[y]
		ix.lines[y], ix.slivers[y] = spriteSet{low, high}, slivers
	}
	ix.valid = true
}

// lineScan is what the scan of one line finds.
type lineScan struct {
	found    [maxLineSprites]uint8 // sprite numbers, the topmost first
	count    int
	overSlot int // the slot that found one sprite too many, or spriteCount
}

// scan finds the first 32 sprites on a line, in the slots that were not blanked.
func (ix *spriteIndex) scan(s *State, line int, slots spriteSet, out *lineScan) {
	ix.refresh(s)
	first := s.firstSprite(line)
	set := ix.lines[uint8(line)].rotated(first)
	out.count, out.overSlot = 0, spriteCount
	for half, word := range [2]uint64{set.low & slots.low, set.high & slots.high} {
		for ; word != 0; word &= word - 1 {
			slot := 64*half + bits.TrailingZeros64(word)
			if out.count == maxLineSprites {
				out.overSlot = slot
				return
			}
			out.found[out.count] = uint8((first + slot) % spriteCount)
			out.count++
		}
	}
}

func (ix *spriteIndex) sliverCount(n uint8) int {
	sp := &ix.sprites[n%spriteCount]
	return int(sp.endSliver - sp.firstSliver)
}

// sliverList has room for the last sprite to run past the limit.
type sliverList [maxLineSlivers + 8]kernel.PlacedSliver

// fetchOrder lists the slivers that a line has time for. The fetch starts from
// the last sprite found, so it is the topmost sprites that drop out.
func (ix *spriteIndex) fetchOrder(s *State, line int, slots spriteSet, room *sliverList) []kernel.PlacedSliver {
	ix.refresh(s)
	if ix.slivers[uint8(line)] == 0 {
		return nil
	}
	var scan lineScan
	ix.scan(s, line, slots, &scan)
	list := room[:0]
	for i := scan.count - 1; i >= 0 && len(list) < maxLineSlivers; i-- {
		n := scan.found[i]
		list = s.appendSlivers(list, n, &ix.sprites[n%spriteCount], line)
	}
	return list[:min(len(list), maxLineSlivers)]
}

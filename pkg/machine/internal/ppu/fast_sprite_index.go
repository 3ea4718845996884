package ppu

import "math/bits"

// The sprite index answers "which sprites are on this line" without a scan of
// OAM. It is exact because it is a function of OAM, OBSEL and SETINI alone, and is
// rebuilt on the first use after any of them changes or a state is loaded.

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

type spriteIndex struct {
	valid   bool
	lines   [256]spriteSet
	slivers [256]int16 // of all the sprites on a line, before any limit
}

func (u *spriteUnit) invalidate() { u.valid = false }

func (u *spriteUnit) refresh(s *State) {
	if !u.valid {
		u.rebuild(s)
	}
}

// rebuild marks where each sprite starts and ends, then sums down the screen.
func (u *spriteUnit) rebuild(s *State) {
	var edges [2][256]uint64
	var steps [256]int16
	var onLine [2]uint64 // at the top: sprites that wrap round from the bottom
	var slivers int16
	squash := s.spriteSquash()
	sizes := s.spriteSizes()
	for n := range uint(spriteCount) {
		y, size := s.spriteY(n), &sizes[s.spriteIsLarge(n)]
		end := y + size.height>>squash
		if y >= scannedLines && (end > y || end == 0) {
			continue // parked below the screen, as most are
		}
		count := u.placed[n].place(s.spriteX(n), y, size.width)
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
		u.lines[y], u.slivers[y] = spriteSet{low, high}, slivers
	}
	u.valid = true
}

// knownEmpty reports whether the index shows that a line has no sprites.
func (u *spriteUnit) knownEmpty(line int) bool {
	return u.valid && u.slivers[uint8(line)] == 0 && !u.reference
}

// scan is scanOAM, from the index.
func (u *spriteUnit) scan(s *State, line int, slots spriteSet, out *lineScan) {
	if u.reference {
		u.scanOAM(s, line, slots, out)
		return
	}
	u.refresh(s)
	first := s.firstSprite(line)
	set := u.lines[uint8(line)].rotated(first)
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

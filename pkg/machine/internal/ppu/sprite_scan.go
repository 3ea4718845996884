package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// During each line the PPU scans OAM for the next line's sprites, one entry in
// each slot, and then fetches their slivers. Too many sprites set Range Over, and
// too many slivers Time Over.

// spriteUnit finds the sprites of a line.
type spriteUnit struct {
	placed    [spriteCount]sprite // valid for the sprites that a scan has found
	reference bool                // scan OAM itself, never the index
	spriteIndex
}

// spriteSet has a bit for each sprite, or for each slot of a scan.
type spriteSet struct{ low, high uint64 }

var allSlots = spriteSet{^uint64(0), ^uint64(0)}

func (a spriteSet) has(n int) bool { return [2]uint64{a.low, a.high}[n/64]>>(n%64)&1 != 0 }

// flipScan records that forced blank is switched at clock h.
func (s *State) flipScan(h int) {
	if int(s.line) < s.vblankLine() {
		slots := uint(eventsBefore(h, 0, slotClocks, spriteCount))
		s.scanFlipped[0] ^= 1<<slots - 1
		s.scanFlipped[1] ^= 1<<(max(slots, 64)-64) - 1
	}
}

// liveSlots is the part of this line's scan that forced blank does not cover.
func (s *State) liveSlots() spriteSet {
	if s.forcedBlank() {
		return spriteSet{s.scanFlipped[0], s.scanFlipped[1]}
	}
	return spriteSet{^s.scanFlipped[0], ^s.scanFlipped[1]}
}

// lineScan is what the scan of one line finds.
type lineScan struct {
	found    [maxLineSprites]uint8 // sprite numbers, the topmost first
	count    int
	overSlot int // the slot that found one sprite too many, or spriteCount
}

// scanOAM finds the first 32 sprites on a line, in the slots that were not blanked.
func (u *spriteUnit) scanOAM(s *State, line int, slots spriteSet, out *lineScan) {
	first, sizes := s.firstSprite(line), s.spriteSizes()
	out.count, out.overSlot = 0, spriteCount
	for slot := range spriteCount {
		n := uint(first+slot) % spriteCount
		y, size := s.spriteY(n), sizes[s.spriteIsLarge(n)]
		if uint8(line)-y >= size.height>>s.spriteSquash() || !slots.has(slot) ||
			u.placed[n].place(s.spriteX(n), y, size.width) == 0 {
			continue
		}
		if out.count == maxLineSprites {
			out.overSlot = slot
			return
		}
		out.found[out.count] = uint8(n)
		out.count++
	}
}

func (u *spriteUnit) sliverCount(n uint8) int {
	sp := &u.placed[n%spriteCount]
	return int(sp.endSliver - sp.firstSliver)
}

// sliverList has room for the last sprite to run past the limit.
type sliverList [maxLineSlivers + 8]kernel.PlacedSliver

// fetchOrder lists the slivers that a line has time for. The fetch starts from
// the last sprite found, so it is the topmost sprites that drop out.
func (u *spriteUnit) fetchOrder(s *State, line int, slots spriteSet, room *sliverList) []kernel.PlacedSliver {
	if u.knownEmpty(line) {
		return nil
	}
	var scan lineScan
	u.scan(s, line, slots, &scan)
	listed := 0
	for i := scan.count - 1; i >= 0 && listed < maxLineSlivers; i-- {
		n := scan.found[i%maxLineSprites]
		sp, count := &u.placed[n%spriteCount], u.sliverCount(n)
		if sp.look.tag == 0 {
			sp.look = s.spriteLook(n, sp)
		}
		s.listSlivers(room[listed:listed+count], sp, line)
		listed += count
	}
	return room[:min(listed, maxLineSlivers)]
}

// countLine sets Range Over and Time Over if a line has too much.
func (p *PPU) countLine(line int, slots spriteSet) {
	s := &p.State
	var scan lineScan
	p.sprites.scan(s, line, slots, &scan)
	slivers := 0
	for _, n := range scan.found[:scan.count] {
		slivers += p.sprites.sliverCount(n)
	}
	s.rangeOver = s.rangeOver || scan.overSlot < spriteCount
	s.timeOver = s.timeOver || slivers > maxLineSlivers
}

// settleRangeOverSoFar is for a read of STAT77, which sees Range Over as soon as
// the scan in progress meets the 33rd sprite.
func (p *PPU) settleRangeOverSoFar(h int) {
	s := &p.State
	p.settleSpriteFlags(h)
	if s.rangeOver || h > spriteFetch || int(s.line) >= s.vblankLine() {
		return
	}
	var scan lineScan
	p.sprites.scan(s, int(s.line), s.liveSlots(), &scan)
	s.rangeOver = scan.overSlot < eventsBefore(h, 0, slotClocks, spriteCount)
}

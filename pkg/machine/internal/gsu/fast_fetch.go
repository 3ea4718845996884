package gsu

import "math/bits"

// A fetch comes from the cache if its line is loaded, and otherwise from the bus.
// To spare most fetches the test of their line, the chip remembers a span of
// loaded lines. That is exact because a line stays loaded until the whole cache
// is emptied, and moveCache then forgets the span.

func (g *GSU) inCachedSpan(pc uint16) bool { return pc-g.cachedFrom < g.cachedSize }

// fetch refills the pipeline from R15.
func (g *GSU) fetch() {
	if pc := g.r[regPC]; g.inCachedSpan(pc) {
		g.fetchFromCache(pc)
		return
	}
	g.fetchAndFindSpan()
}

// fetchAndFindSpan is a fetch outside the span. If it hits the cache, the span
// becomes the run of loaded lines around it.
func (g *GSU) fetchAndFindSpan() {
	pc := g.r[regPC]
	if !g.cached(pc) {
		g.fetchFromBus()
		return
	}
	loaded, line := bits.RotateLeft32(g.validLines, -int(g.cbr%cacheSize/lineSize)), int((pc-g.cbr)/lineSize)
	before, onwards := bits.LeadingZeros32(^(loaded<<(31-line)))-1, bits.TrailingZeros32(^(loaded >> line))
	g.cachedFrom, g.cachedSize = g.cbr+uint16(line-before)*lineSize, uint16(before+onwards)*lineSize
	g.fetchFromCache(pc)
}

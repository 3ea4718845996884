package w65816

import "bytes"

// moveBlock runs many repeats of MVN (step 1) or MVP (step -1), each of which takes
// overhead beside its read and its write, and reports whether it ran any.
//
// It is exact because they stay in one page of plain memory at each end, finish
// before the horizon, and do not write to the page that holds the instruction.
func (c *CPU) moveBlock(toBank, fromBank uint8, step int, overhead ticks) bool {
	from, to := long(fromBank, c.X), long(toBank, c.Y)
	source, target := c.Readable(from), c.Writable(to)
	if source == nil || target == nil || target == c.Readable(c.programCounter()) || c.watched != 0 {
		return false
	}
	each := overhead + c.reads.cost[pageOf(from)] + c.writes.cost[pageOf(to)]
	reach := min(c.x.mask, pageMask)
	room := reach - max(c.X&reach, c.Y&reach)
	if step < 0 {
		room = min(c.X&reach, c.Y&reach)
	}
	count := min(int(min(c.A, room))+1, int((c.fetchHorizon-1-c.Now)/each.clocks()))
	if count <= 0 {
		return false
	}
	x, y := int(c.X&pageMask), int(c.Y&pageMask)
	if source == target { // a byte may be read after it is written
		for i := range count {
			c.loop.changed |= uint32(target[y+i*step] ^ source[x+i*step])
			target[y+i*step] = source[x+i*step]
		}
	} else {
		lowest := min(0, (count-1)*step)
		if old, moved := target[y+lowest:][:count], source[x+lowest:][:count]; !bytes.Equal(old, moved) {
			copy(old, moved)
			c.InvalidateIdleLoop()
		}
	}
	c.DB, c.MDR = toBank, target[y+(count-1)*step]
	c.X, c.Y = (c.X+uint16(count*step))&c.x.mask, (c.Y+uint16(count*step))&c.x.mask
	c.Now += int32(count) * each.clocks()
	c.Cycles += uint32(count) * uint32(each&cycleMask)
	if c.A -= uint16(count); c.A == 0xffff {
		c.PC += 3
	}
	return true
}

package ppu

// PassLines is StartLine for each of the next few lines, which are as long as this one, have
// no writes, and begin neither a field nor its vertical blank. Unless they are drawn, only two counters move.
func (p *PPU) PassLines(count int) {
	s := &p.State
	if p.drawing {
		for range count {
			p.StartLine(int(s.line)+1, s.field, int(s.lineClocks))
		}
		return
	}
	s.line += uint16(count)
	if left := max(int(s.mosaicLeft), 1); count < left {
		s.mosaicLeft -= uint8(count)
	} else {
		s.mosaicLeft = uint8(s.mosaicSize() - (count-left)%s.mosaicSize())
	}
}

package machine

// feedsPPU reports whether a channel writes only to the PPU's registers below SETINI, which moves events.
func (c *dmaChannel) feedsPPU() bool {
	return c.control&dmaToABus == 0 && int(c.port)+int(patternPorts[c.control&dmaPattern][3]) < portSETINI
}

// moveUnit is one channel's HDMA transfer, if that is from plain memory to the PPU
// and ends before the next event. It is exact because each byte keeps its own time.
func (b *bus) moveUnit(c *dmaChannel, address uint32) bool {
	pattern, memory, at := c.control&dmaPattern, b.cpu.Readable(address), address%pageSize
	size := patternBytes[pattern]
	clocks := int32(size) * dmaCycle
	if memory == nil || at > pageSize-4 || !c.feedsPPU() || b.cpu.Now+clocks >= b.nextEvent || b.observer != nil {
		return false
	}
	data, h := (*[4]byte)(memory[at:]), int(b.cpu.Now)+dmaCycle
	b.cpu.Now += clocks
	b.io.dma.paused += uint32(clocks)
	b.cpu.MDR = data[(size-1)%4]
	switch pattern {
	case 0:
		b.ppu.Write(c.port, data[0], h)
	case 2, 6:
		b.ppu.WriteTwice(c.port, data[0], data[1], h)
	case 3, 7:
		b.ppu.WriteTwice(c.port, data[0], data[1], h)
		b.ppu.WriteTwice(c.port+1, data[2], data[3], h+2*dmaCycle)
	default:
		for unit := range size {
			b.ppu.Write(c.portFor(unit), data[unit%4], h+int(unit)*dmaCycle)
		}
	}
	return true
}

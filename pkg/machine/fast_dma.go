package machine

// moveBlock moves many bytes of a general DMA at once, and returns how many.
//
// It is exact because it takes only bytes from plain memory, whose cycles end
// before the horizon, to a port at which the moment of a write cannot
// matter. Nothing else runs in that time to see them arrive early.
func (b *bus) moveBlock(c *dmaChannel) uint16 {
	address := long(c.bank, c.address)
	if c.control&dmaToABus != 0 || c.stride() > 1 || b.observer != nil {
		return 0
	}
	var source []byte
	if memory := b.cpu.Readable(address); memory != nil {
		source = memory[address%pageSize:]
	} else if chip := b.slot.claimant(address); chip != nil && chip.blockReader != nil {
		source = chip.blockReader.ReadBlock(address)
	}
	size := min((b.horizon-1-b.cpu.Now)/dmaCycle, int32(c.count-1)+1, int32(len(source))) &^ 1
	if size <= 0 {
		return 0
	}
	data := source[:size]
	if c.stride() == 0 {
		data = b.fill[:size]
		for i := range data {
			data[i] = source[0]
		}
	}
	if !b.writeBlock(c, address, data) {
		return 0
	}
	b.cpu.MDR = data[size-1]
	b.dmaWait(size * dmaCycle)
	return uint16(size)
}

func (b *bus) writeBlock(c *dmaChannel, source uint32, data []byte) bool {
	switch ports := patternPorts[c.control&dmaPattern]; {
	case ports == patternPorts[1]:
		return c.portFor(b.io.dma.unit) == portVMDATAL && c.port == portVMDATAL && b.ppu.WriteVRAMBlock(data)
	case ports != patternPorts[0]:
		return false
	}
	switch c.port {
	case portOAMDATA, portVMDATAL, portVMDATAH, portCGDATA:
		return b.ppu.WriteBlock(c.port, data)
	case portWMDATA:
		if !inWRAM(source) {
			for _, value := range data {
				*b.wram.next() = value
			}
		}
		return true
	}
	return false
}

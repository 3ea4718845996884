package machine

import "math/bits"

// The line counter's bits.
const (
	hdmaRepeat = 0x80
	hdmaLines  = 0x7f
)

func (d *dmaState) hdmaActive() uint8 { return d.hdmaEnabled &^ d.hdmaDone }

func (d *dmaState) requestHDMASetup() {
	d.hdmaDone, d.hdmaDue = 0, 0
	if d.hdmaEnabled != 0 {
		d.flags |= wantHDMA | wantSetup
	}
}

func (d *dmaState) requestHDMA() {
	if d.hdmaActive() != 0 {
		d.flags = d.flags&^wantSetup | wantHDMA
	}
}

func (b *bus) writeHDMAEN(value uint8) {
	b.io.dma.hdmaEnabled = value
	if b.io.beam.line < b.vblankLine() && b.cpu.Now < hdmaClock {
		b.planHDMA()
	}
	b.schedule()
}

func (b *bus) serviceHDMA() {
	d := &b.io.dma
	setup := d.flags&wantSetup != 0
	d.flags &^= wantHDMA | wantSetup
	if d.hdmaEnabled == 0 {
		return
	}
	b.dmaWait(dmaCycle)
	if setup {
		b.setUpHDMA()
		b.schedule()
	} else {
		b.runHDMALine()
	}
}

func (b *bus) setUpHDMA() {
	d := &b.io.dma
	d.hdmaDue = 0xff // even on channels that are off, which matters if one is turned on mid-frame
	d.enabled &^= d.hdmaEnabled
	for rest := d.hdmaEnabled; rest != 0; rest &= rest - 1 {
		c := d.lowest(rest)
		c.tableAddress, c.lineCounter = c.address, 0
		b.readTable(c, rest&-rest)
	}
}

// runHDMALine makes every channel's transfer, and only then reads their tables.
func (b *bus) runHDMALine() {
	d := &b.io.dma
	active := d.hdmaActive()
	d.enabled &^= active
	for rest := active & d.hdmaDue; rest != 0; rest &= rest - 1 {
		c := d.lowest(rest)
		bank, address := c.bank, &c.tableAddress
		if c.control&dmaIndirect != 0 {
			bank, address = c.indirectBank, &c.count
		}
		if b.moveUnit(c, long(bank, *address)) {
			*address += uint16(patternBytes[c.control&dmaPattern])
			continue
		}
		for unit := range patternBytes[c.control&dmaPattern] {
			b.transfer(c, long(bank, *address), unit)
			*address++
		}
	}
	for rest := active; rest != 0; rest &= rest - 1 {
		c, bit := d.lowest(rest), rest&-rest
		c.lineCounter--
		if d.hdmaDue &^= bit; c.lineCounter&hdmaRepeat != 0 {
			d.hdmaDue |= bit
		}
		b.readTable(c, bit)
	}
}

func (d *dmaState) lowest(channels uint8) *dmaChannel {
	return &d.channels[bits.TrailingZeros8(channels)%8]
}

// readTable spends a cycle on the table on every line, and takes the next entry when the count has run out.
func (b *bus) readTable(c *dmaChannel, bit uint8) {
	d := &b.io.dma
	entry := b.dmaRead(long(c.bank, c.tableAddress))
	if c.lineCounter&hdmaLines != 0 {
		return
	}
	c.lineCounter = entry
	c.tableAddress++
	d.hdmaDone, d.hdmaDue = d.hdmaDone&^bit, d.hdmaDue|bit
	if entry == 0 {
		d.hdmaDone, d.hdmaDue = d.hdmaDone|bit, d.hdmaDue&^bit
	}
	if c.control&dmaIndirect == 0 {
		return
	}
	c.count = 0
	b.shiftInIndirect(c)
	// The last active channel reads only one byte of the address after its table's end (test_hdma).
	if laterChannels := -bit << 1; entry != 0 || d.hdmaActive()&laterChannels != 0 {
		b.shiftInIndirect(c)
	}
}

func (b *bus) shiftInIndirect(c *dmaChannel) {
	c.count = c.count>>8 | uint16(b.dmaRead(long(c.bank, c.tableAddress)))<<8
	c.tableAddress++
}

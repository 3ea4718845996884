package machine

// The bits of DMAPx.
const (
	dmaPattern   = 0x07
	dmaFixed     = 0x08
	dmaDecrement = 0x10
	dmaIndirect  = 0x40
	dmaToABus    = 0x80
)

// patternPorts is what each transfer pattern adds to the B-bus address, byte by byte.
var patternPorts = [8][4]uint8{
	{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 0, 0, 0}, {0, 0, 1, 1},
	{0, 1, 2, 3}, {0, 1, 0, 1}, {0, 0, 0, 0}, {0, 0, 1, 1},
}

// patternBytes is how many bytes HDMA moves on a line in each pattern.
var patternBytes = [8]uint8{1, 2, 2, 4, 4, 4, 2, 4}

type dmaChannel struct {
	address      uint16 `state:"a1t"`
	count        uint16 `state:"das"` // also HDMA's indirect address
	tableAddress uint16 `state:"a2a"`
	control      uint8  `state:"dmap"`
	port         uint8  `state:"bbad"`
	bank         uint8  `state:"a1b"`
	indirectBank uint8  `state:"dasb"`
	lineCounter  uint8  `state:"nltr"`
	spare        uint8  `state:"unused"`
}

var poweredChannel = dmaChannel{0xffff, 0xffff, 0xffff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}

func (c *dmaChannel) portFor(unit uint8) uint8 {
	return c.port + patternPorts[c.control&dmaPattern][unit%4]
}

// stride is how the A-bus address moves after each byte of a general DMA.
func (c *dmaChannel) stride() uint16 {
	switch {
	case c.control&dmaFixed != 0:
		return 0
	case c.control&dmaDecrement != 0:
		return 0xffff
	}
	return 1
}

// register finds $43x0-$43xF: a byte, or half of a word, or neither where nothing answers.
func (c *dmaChannel) register(address uint16) (single *uint8, word *uint16, high bool) {
	switch n := address & 0xf; n {
	case 0x0:
		single = &c.control
	case 0x1:
		single = &c.port
	case 0x2, 0x3:
		word, high = &c.address, n == 0x3
	case 0x4:
		single = &c.bank
	case 0x5, 0x6:
		word, high = &c.count, n == 0x6
	case 0x7:
		single = &c.indirectBank
	case 0x8, 0x9:
		word, high = &c.tableAddress, n == 0x9
	case 0xa:
		single = &c.lineCounter
	case 0xb, 0xf:
		single = &c.spare
	}
	return single, word, high
}

func (c *dmaChannel) read(address uint16, open uint8) uint8 {
	switch single, word, high := c.register(address); {
	case single != nil:
		return *single
	case word != nil:
		return byteOf(*word, high)
	}
	return open
}

func (c *dmaChannel) write(address uint16, value uint8) {
	switch single, word, high := c.register(address); {
	case single != nil:
		*single = value
	case word != nil:
		setByte(word, high, value)
	}
}

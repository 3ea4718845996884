package sa1

const addressMask = 1<<24 - 1

// The bits of DCNT.
const (
	dcntSource    = 0x03
	dcntToBWRAM   = 0x04
	dcntAutomatic = 0x10 // conversion of type 1
	dcntConvert   = 0x20
	dcntEnable    = 0x80

	fromROM   = 0
	fromBWRAM = 1
	fromIRAM  = 2
)

type dma struct {
	source      uint32 `state:"sda"`
	destination uint32 `state:"dda"`
	count       uint16 `state:"dtc"`
	dcnt        uint8  `state:"dcnt"`
	cdma        uint8  `state:"cdma"`
	moving      bool   `state:"moving"`     // a normal DMA holds the processor
	converting  bool   `state:"converting"` // the console reads tiles in place of BW-RAM

	pixels [2 * tileSize]byte `state:"brf"`
	row    uint8              `state:"row"` // of the two tiles that BRF is filling
}

func (d *dma) writeDCNT(value uint8) {
	if d.dcnt = value; value&dcntEnable == 0 {
		d.row = 0
	}
}

// writeDDA starts a transfer with the last byte that its destination needs.
func (s *SA1) writeDDA(index uint16, value uint8) {
	const lastOfIRAM, lastOfBWRAM = 1, 2
	d := &s.dma
	setByte(&d.destination, index, value)
	switch {
	case d.dcnt&dcntEnable == 0:
	case d.dcnt&dcntConvert != 0:
		if d.dcnt&dcntAutomatic != 0 && index == lastOfIRAM {
			d.converting = true
			s.control.consoleFlags |= flagDMA
		}
	case d.dcnt&dcntToBWRAM == 0 && index == lastOfIRAM, d.dcnt&dcntToBWRAM != 0 && index == lastOfBWRAM:
		d.moving = true
	}
}

// moveBytes carries on a normal DMA until it ends or the Run does.
func (s *SA1) moveBytes() {
	d := &s.dma
	from, to := [...]area{fromROM: inROM, fromBWRAM: inBWRAM, fromIRAM: inIRAM, dcntSource: openBus}[d.dcnt&dcntSource], inIRAM
	if d.dcnt&dcntToBWRAM != 0 {
		to = inBWRAM
	}
	cost := max(s.cost(from), s.cost(to))
	s.CPU.Delay()
	for ; d.count != 0; d.count-- {
		if s.CPU.Now >= s.end {
			return
		}
		switch from {
		case to, openBus: // no such transfer
		case inROM:
			s.poke(to, int(d.destination&addressMask), s.readSource(d.source))
		default:
			s.poke(to, int(d.destination&addressMask), s.peek(from, int(d.source&addressMask), s.CPU.MDR))
		}
		d.source, d.destination = (d.source+1)&addressMask, (d.destination+1)&addressMask
		s.elapse(cost)
	}
	d.moving = false
	s.raise(flagDMA)
}

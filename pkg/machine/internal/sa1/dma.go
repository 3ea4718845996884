package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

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
	d.destination = cart.WithByte(d.destination, index, value)
	switch {
	case d.dcnt&dcntEnable == 0:
	case d.dcnt&dcntConvert != 0:
		if d.dcnt&dcntAutomatic != 0 && index == lastOfIRAM {
			d.converting = true
			s.request(flagDMA)
		}
	case d.dcnt&dcntToBWRAM == 0 && index == lastOfIRAM, d.dcnt&dcntToBWRAM != 0 && index == lastOfBWRAM:
		d.moving, s.CPU.Yield = true, true
		s.setHorizon()
	}
}

func (d *dma) target() area {
	if d.dcnt&dcntToBWRAM != 0 {
		return inBWRAM
	}
	return inIRAM
}

// moveBytes carries on a normal DMA until it ends or the run does.
func (s *SA1) moveBytes() {
	d := &s.dma
	from, to := [...]area{fromROM: inROM, fromBWRAM: inBWRAM, fromIRAM: inIRAM, dcntSource: openBus}[d.dcnt&dcntSource], d.target()
	cost := max(s.cost(from), s.cost(to))
	for d.count != 0 {
		if s.CPU.Now >= s.end {
			return
		}
		// As many bytes as start in time, within one page at each end.
		source, destination := int(d.source%pageSize), int(d.destination%pageSize)
		size := min(int(d.count), int((s.end-s.CPU.Now+cost-1)/cost), pageSize-source, pageSize-destination)
		in, offset := from, int(d.source&addressMask)
		if from == inROM {
			in, offset = s.decode(d.source & addressMask)
		}
		if read, write := s.page(in, offset), s.page(to, int(d.destination&addressMask)); in == from && in != to && read != nil && write != nil {
			copy(write[destination:], read[source:source+size])
		}
		d.source, d.destination = (d.source+uint32(size))&addressMask, (d.destination+uint32(size))&addressMask
		d.count -= uint16(size)
		s.elapse(int32(size) * cost)
	}
	d.moving = false
	s.raise(flagDMA)
}

package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The bits of VBD.
const (
	vbdLength        = 0x0F // 0 means 16
	vbdAutoIncrement = 0x80
)

// bitStream reads fields of 1 to 16 bits from ROM, least significant bit first.
type bitStream struct {
	address uint32 `state:"vda"`
	bit     uint8  `state:"bit,max=7"`
	vbd     uint8  `state:"vbd"`
}

func (b *bitStream) write(port uint16, value uint8) {
	if port == portVBD {
		if b.vbd = value; value&vbdAutoIncrement == 0 {
			b.advance()
		}
		return
	}
	if b.address = cart.WithByte(b.address, port-portVDA, value); port == portVDA+2 {
		b.bit = 0
	}
}

func (b *bitStream) advance() {
	bits := b.bit + (b.vbd-1)&vbdLength + 1
	b.address, b.bit = (b.address+uint32(bits/8))&addressMask, bits%8
}

// readBitStream gives a byte of the next 16 bits. The program masks off those that it does not want.
func (s *SA1) readBitStream(index uint16) uint8 {
	b := &s.bitStream
	at := b.address + uint32(index)
	value := uint8((uint16(s.readSource(at+1))<<8 | uint16(s.readSource(at))) >> b.bit)
	if index == 1 && b.vbd&vbdAutoIncrement != 0 {
		b.advance()
	}
	s.CPU.InvalidateIdleLoop()
	return value
}

// readSource reads through the mapper.
func (s *SA1) readSource(address uint32) uint8 {
	in, offset := s.decode(address & addressMask)
	return s.peek(in, offset, s.CPU.MDR)
}

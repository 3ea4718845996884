// Package obc1 is the OBC1, which helps to build a table of sprites in the
// cartridge's RAM. It follows fullsnes.
package obc1

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

var _ interface {
	cart.Chip
	cart.PageLender
	cart.IndependentAccessor
} = (*OBC1)(nil)

// RAMSize is that of the one board with the chip.
const RAMSize = 8 << 10

// The ports, as offsets in the RAM, which keeps what is written to the last two.
const (
	portFirstByte = 0x1FF0 // of the chosen sprite's four
	portLastByte  = 0x1FF3
	portHighBits  = 0x1FF4 // its two bits in the high table
	portTable     = 0x1FF5
	portSprite    = 0x1FF6
)

// The two tables, each laid out as OAM is.
const (
	firstTable  = 0x1C00
	secondTable = 0x1800
	highTable   = 0x200
)

// OBC1 is the chip, with the RAM behind it.
type OBC1 struct {
	ram   []byte
	pages cart.ConsolePages
}

// New takes RAM of RAMSize.
func New(ram []byte) *OBC1 { return &OBC1{ram: ram} }

// Section is empty, since the chip keeps its registers in the RAM.
func (o *OBC1) Section() state.Section { return state.NewSection("obc1") }

// Claims is the RAM.
func (o *OBC1) Claims() []cart.Range {
	return append(cart.InSystemBanks(0x6000, 0x7FFF), cart.Range{FirstBank: 0x70, LastBank: 0x71, First: 0x6000, Last: 0x7FFF},
		cart.Range{FirstBank: 0x70, LastBank: 0x71, First: 0xE000, Last: 0xFFFF},
		cart.Range{FirstBank: 0xF0, LastBank: 0xF1, First: 0x6000, Last: 0x7FFF},
		cart.Range{FirstBank: 0xF0, LastBank: 0xF1, First: 0xE000, Last: 0xFFFF})
}

// Reset changes nothing.
func (o *OBC1) Reset(bool) {}

// RunUntil has nothing to do.
func (o *OBC1) RunUntil(int32) {}

// locate gives the byte of RAM that an address reaches.
func (o *OBC1) locate(address uint32) int {
	table, sprite := firstTable, int(o.ram[portSprite]&0x7F)
	if o.ram[portTable]&1 != 0 {
		table = secondTable
	}
	switch offset := int(address % RAMSize); {
	case offset >= portFirstByte && offset <= portLastByte:
		return table + 4*sprite + offset - portFirstByte
	case offset == portHighBits:
		return table + highTable + sprite/4
	default:
		return offset
	}
}

// Read gives the whole byte of the high table, not the sprite's bits alone.
func (o *OBC1) Read(address uint32, _ uint8) uint8 {
	o.lend(address)
	return o.ram[o.locate(address)]
}

// Write is a write by the console.
func (o *OBC1) Write(address uint32, value uint8) {
	o.lend(address)
	at := o.locate(address)
	if address%RAMSize == portHighBits {
		shift := o.ram[portSprite] % 4 * 2
		value = o.ram[at]&^(3<<shift) | value&3<<shift
	}
	o.ram[at] = value
}

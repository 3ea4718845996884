// Package sdd1 is the S-DD1, which switches banks of ROM and decompresses
// graphics as a DMA reads them. It follows fullsnes.
package sdd1

import (
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

var _ interface {
	cart.Chip
	cart.Reloader
	cart.DMAListener
} = (*SDD1)(nil)

// The ports.
const (
	firstPort = 0x4800
	lastPort  = 0x480F

	portEnable    = 0x0 // a bit for each DMA channel
	portNext      = 0x1 // likewise, and cleared when the transfer ends
	portFirstBank = 0x4
	portLastBank  = 0x7

	bankNumber = 0x0F // in MiB
	bankFold   = 0x80 // of the second and fourth port: banks $20-$3F or $A0-$BF repeat the 32 below them
)

const (
	firstWindow  = 0xC0
	firstRAMBank = 0x70
	lastRAMBank  = 0x73
)

// State is all that the chip remembers.
type State struct {
	enabled uint8    `state:"enable"`
	next    uint8    `state:"enable_next"`
	banks   [4]uint8 `state:"bank"`
	// The chip cannot read the console's DMA registers, so it keeps what it saw written to them.
	channels  [8]channel `state:"channel"`
	streaming bool       `state:"streaming"`
	decoder   decoder    `state:"decoder"`
}

type channel struct {
	address uint32 `state:"address,max=16777215"`
	count   uint16 `state:"count"`
}

// SDD1 is the chip, with the ROM and RAM behind it.
type SDD1 struct {
	State
	rom, ram []byte
	pages    cart.ConsolePages
}

// New takes a ROM whose size is a power of two.
func New(rom, ram []byte) *SDD1 { return &SDD1{rom: rom, ram: ram} }

// Section is the chip's state.
func (s *SDD1) Section() state.Section { return state.NewSection("sdd1", state.Struct(&s.State)) }

// Claims is the ports, the ROM, and the RAM if there is any.
func (s *SDD1) Claims() []cart.Range {
	claims := slices.Concat(cart.InSystemBanks(firstPort, lastPort), cart.InSystemBanks(0x8000, 0xFFFF), cart.WholeBanks(firstWindow, 0xFF))
	if len(s.ram) == 0 {
		return claims
	}
	return slices.Concat(claims, cart.InSystemBanks(0x6000, 0x7FFF), cart.WholeBanks(firstRAMBank, lastRAMBank))
}

// Reset shows the first 4 MiB in order.
func (s *SDD1) Reset(bool) {
	s.State = State{banks: [4]uint8{0, 1, 2, 3}}
	s.Loaded()
}

// RunUntil has nothing to do: the chip keeps up with any DMA.
func (s *SDD1) RunUntil(int32) {}

// locate decodes a claimed address: cart.None is a port.
func (s *SDD1) locate(address uint32) (cart.Area, int) {
	bank, low := int(address>>16), int(address&0xFFFF)
	switch {
	case bank >= firstWindow:
		return cart.ROM, s.windowOffset(address)
	case bank >= firstRAMBank && bank <= lastRAMBank:
		return cart.RAM, (bank<<15 | low&0x7FFF) & (len(s.ram) - 1)
	case low >= 0x8000:
		if s.banks[1+2*(bank>>7)]&bankFold != 0 {
			bank &^= 0x20
		}
		return cart.ROM, (bank&0x3F<<15 | low&0x7FFF) & (len(s.rom) - 1)
	case low >= 0x6000:
		return cart.RAM, (bank&0x3F<<13 | low&0x1FFF) & (len(s.ram) - 1)
	}
	return cart.None, 0
}

func (s *SDD1) windowOffset(address uint32) int {
	return (int(s.banks[address>>20&3]&bankNumber)<<20 | int(address&0xFFFFF)) & (len(s.rom) - 1)
}

func (s *SDD1) compressed(address uint32) uint8 { return s.rom[s.windowOffset(address)] }

// Read gives a decompressed byte at the address of an enabled channel.
func (s *SDD1) Read(address uint32, open uint8) uint8 {
	area, offset := s.locate(address)
	if area == cart.None {
		return s.readPort(address&0xF, open)
	}
	if area == cart.RAM {
		s.lendRAM(address, offset)
		return s.ram[offset]
	}
	if address>>16 >= firstWindow {
		for n := range s.channels {
			if s.enabled&s.next>>n&1 != 0 && s.channels[n].address == address {
				return s.decompress(n)
			}
		}
	}
	s.lendROM(address, offset)
	return s.rom[offset]
}

func (s *SDD1) decompress(n int) uint8 {
	c := &s.channels[n]
	if !s.streaming {
		s.streaming = true
		s.decoder.start(s, c.address)
	}
	value := s.decoder.nextByte(s)
	if c.count--; c.count == 0 {
		s.streaming = false
		s.next &^= 1 << n
	}
	return value
}

func (s *SDD1) readPort(port uint32, open uint8) uint8 {
	switch {
	case port == portEnable:
		return s.enabled
	case port == portNext:
		return s.next
	case port >= portFirstBank && port <= portLastBank:
		return s.banks[port-portFirstBank]
	}
	return open
}

// Write is a write by the console.
func (s *SDD1) Write(address uint32, value uint8) {
	area, offset := s.locate(address)
	if area == cart.RAM {
		s.lendRAM(address, offset)
		s.ram[offset] = value
	}
	if area != cart.None {
		return
	}
	switch port := address & 0xF; {
	case port == portEnable:
		s.enabled = value
	case port == portNext:
		s.next = value
	case port >= portFirstBank && port <= portLastBank:
		s.banks[port-portFirstBank] = value & (bankFold | bankNumber)
		s.pages.Recall()
	}
	s.recallArmedPages()
}

// HearDMAWrite keeps a channel's address, $43x2-$43x4, and its count, $43x5-$43x6.
func (s *SDD1) HearDMAWrite(address uint16, value uint8) {
	c := &s.channels[address>>4&7]
	switch register := address & 0xF; register {
	case 2, 3, 4:
		c.address = cart.WithByte(c.address, register-2, value)
		s.recallArmedPages()
	case 5, 6:
		c.count = cart.WithByte(c.count, register-5, value)
	}
}

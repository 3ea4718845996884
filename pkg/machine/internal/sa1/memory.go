package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/w65816"

const pageSize = w65816.PageSize

// Page is a page of memory that a processor may use directly.
type Page = *[pageSize]byte

// area is what answers at an address.
type area uint8

const (
	openBus area = iota
	inROM
	inIRAM
	inBWRAM
	inBitmap // BW-RAM with one pixel to an address
	inPorts
)

const (
	romBankSize   = 1 << 20
	romBankBits   = 0x07
	romBankInLow  = 0x80 // the LoROM banks follow the register too
	blockSize     = 8 << 10
	blockBits     = 0x1F
	bitmapBlock   = 0x80 // in BMAP
	bwramSpace    = 256 << 10
	bwpaBits      = 0x0F
	protectedUnit = 256

	// The vectors of both processors can come from registers, so their page is not plain ROM.
	vectorPage = 0x00F800 / pageSize
)

// mapper is the Super MMC and the write protection.
type mapper struct {
	romBanks     [4]uint8 `state:"mmc"` // CXB, DXB, EXB and FXB
	bmaps        uint8    `state:"bmaps"`
	bmap         uint8    `state:"bmap"`
	sbwe         bool     `state:"sbwe"`
	cbwe         bool     `state:"cbwe"`
	bwpa         uint8    `state:"bwpa"`
	siwp         uint8    `state:"siwp"`
	ciwp         uint8    `state:"ciwp"`
	twoBitPixels bool     `state:"bbf"`
}

// decodeConsole locates an address of the console's processor.
func (s *SA1) decodeConsole(address uint32) (area, int) {
	bank, low := int(address>>16&0xFF), int(address&0xFFFF)
	switch {
	case bank >= 0xC0:
		return inROM, s.romOffset(s.mapper.romBanks[bank>>4&3], bank&0x0F<<16|low)
	case bank >= 0x40 && bank < 0x50:
		return inBWRAM, int(address) % bwramSpace
	case bank >= 0x40 && bank < 0x80:
	case low >= 0x8000:
		slot := uint8(bank>>6&2 | bank>>5&1)
		if register := s.mapper.romBanks[slot]; register&romBankInLow != 0 {
			slot = register
		}
		return inROM, s.romOffset(slot, bank&0x1F<<15|low&0x7FFF)
	case low >= 0x6000:
		return inBWRAM, int(s.mapper.bmaps&blockBits)*blockSize + low%blockSize
	case low >= 0x3000 && low < 0x3000+iramSize:
		return inIRAM, low % iramSize
	case isPort(address):
		return inPorts, low
	}
	return openBus, 0
}

func (s *SA1) romOffset(bank uint8, offset int) int {
	return (int(bank&romBankBits)*romBankSize + offset) & (len(s.rom) - 1)
}

// decode locates an address of the chip's own processor, which sees more than the console.
func (s *SA1) decode(address uint32) (area, int) {
	bank, low := int(address>>16&0xFF), int(address&0xFFFF)
	switch {
	case bank >= 0x40 && bank < 0x60:
		return inBWRAM, int(address) % bwramSpace
	case bank >= 0x60 && bank < 0x80:
		return inBitmap, bank&0x0F<<16 | low
	case bank >= 0xC0 || low >= 0x8000:
	case low < iramSize:
		return inIRAM, low
	case low >= 0x6000 && s.mapper.bmap&bitmapBlock != 0:
		return inBitmap, int(s.mapper.bmap&^bitmapBlock)*blockSize + low%blockSize
	case low >= 0x6000:
		return inBWRAM, int(s.mapper.bmap&blockBits)*blockSize + low%blockSize
	}
	return s.decodeConsole(address)
}

// peek reads memory, taking no time. What is not memory reads as open.
func (s *SA1) peek(in area, offset int, open uint8) uint8 {
	switch {
	case in == inROM:
		return s.rom[offset]
	case in == inIRAM:
		return s.iram[offset%iramSize]
	case len(s.bwram) == 0:
	case in == inBWRAM:
		return s.bwram[offset&(len(s.bwram)-1)]
	case in == inBitmap:
		at, shift, mask := s.pixel(offset)
		return s.peek(inBWRAM, at, open) >> shift & mask
	}
	return open
}

// poke writes RAM whether or not it is protected.
func (s *SA1) poke(in area, offset int, value uint8) {
	cell := &s.iram[offset%iramSize]
	if in == inBWRAM {
		if len(s.bwram) == 0 {
			return
		}
		cell = &s.bwram[offset&(len(s.bwram)-1)]
	}
	if *cell != value {
		if *cell = value; s.idleLoop.dependsOn(in, offset) {
			s.invalidateIdle()
		}
	}
}

// pixel locates a pixel of the bitmap view. The leftmost is in a byte's low bits.
func (s *SA1) pixel(index int) (offset, shift int, mask uint8) {
	if s.mapper.twoBitPixels {
		return index / 4, index % 4 * 2, 0x03
	}
	return index / 2 % bwramSpace, index % 2 * 4, 0x0F
}

// protected reports whether BW-RAM refuses a write at offset. Either
// processor's enable opens it to both (SA1RamProtectionTest).
func (s *SA1) protected(offset int) bool {
	m := &s.mapper
	return !m.sbwe && !m.cbwe && offset < protectedUnit<<(m.bwpa&bwpaBits)
}

// store writes RAM for the processor whose I-RAM write enables are given.
func (s *SA1) store(in area, offset int, value, iramEnables uint8) {
	if in == inBitmap {
		at, shift, mask := s.pixel(offset)
		in, offset, value = inBWRAM, at, s.peek(inBWRAM, at, 0)&^(mask<<shift)|value&mask<<shift
	}
	if in == inIRAM && iramEnables>>(offset/protectedUnit)&1 != 0 || in == inBWRAM && !s.protected(offset) {
		s.poke(in, offset, value)
	}
}

// page is the memory behind the page that holds offset, or nil.
func (s *SA1) page(in area, offset int) Page {
	switch offset &^= pageSize - 1; {
	case in == inROM:
		return Page(s.rom[offset:])
	case in == inIRAM:
		return &s.iram
	case in == inBWRAM && len(s.bwram) > 0:
		return Page(s.bwram[offset&(len(s.bwram)-1):])
	}
	return nil
}

// cost is the length of the processor's access. The console's processor has
// priority, so the memory that it is running from is slower (SNES Speed Test).
func (s *SA1) cost(in area) int32 {
	const (
		alone  = "\x01\x01\x01\x02\x02\x01" // in cycles, by area
		shared = "\x01\x02\x03\x04\x04\x01"
	)
	if in == s.contended || in == inBitmap && s.contended == inBWRAM {
		return cycle * int32(shared[in])
	}
	return cycle * int32(alone[in])
}

// waitAfterJump is the wait after a jump into ROM, which keeps up with the processor
// only by reading a word ahead (SNES Speed Test).
func (s *SA1) waitAfterJump() { s.elapse(s.cost(inROM)) }

// access begins a cycle of the chip's processor, and maps its page for the next ones if it can.
func (s *SA1) access(address uint32) (area, int) {
	in, offset := s.decode(address)
	cost := s.cost(in)
	s.elapse(cost)
	if memory := s.page(in, offset); memory != nil && s.CPU.Readable(address) == nil {
		s.mapOwnPage(address, memory, s.writablePage(in, offset, s.mapper.ciwp), cost)
	}
	return in, offset
}

func (s *SA1) read(address uint32) uint8 {
	s.trace(address)
	if data, cost := s.CPU.ReadPage(address); data != nil {
		s.elapse(cost)
		return data[address%pageSize]
	}
	in, offset := s.access(address)
	if vector, ok := s.control.ownVector(address); ok {
		return vector
	}
	return s.peek(in, offset, s.CPU.MDR)
}

func (s *SA1) write(address uint32, value uint8) {
	s.trace(address)
	if data, cost := s.CPU.WritePage(address); data != nil {
		s.elapse(cost)
		data[address%pageSize] = value
		return
	}
	in, offset := s.access(address)
	s.store(in, offset, value, s.mapper.ciwp)
}

// isPort reports whether address is $2200-$23FF of banks $00-$3F or $80-$BF.
func isPort(address uint32) bool { return address&0x40FE00 == portCCNT }

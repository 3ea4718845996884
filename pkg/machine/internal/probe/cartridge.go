// Package probe makes cartridges that try a chip case by case and log what the
// console reads, and runs them on another emulator, so that tests can compare
// the two logs. Only tests use it.
package probe

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// Header is what a cartridge says of itself.
type Header struct {
	Title            string
	MapMode          byte // $FFD5. Odd ones, and the SPC7110's, are laid out as HiROM.
	Chipset, Subtype byte // $FFD6 and $FFBF
	ROMSize, RAMSize int  // in bytes
}

// Cartridge is a program under construction. It runs once, from $00:8000 up
// through the upper halves of the banks, with an 8-bit A and 16-bit X and Y.
type Cartridge struct {
	// Appended follows the ROM in the file, as firmware does.
	Appended []byte

	header Header
	rom    []byte
	used   []bool
	next   uint32 // the address of the next instruction
	inRAM  []byte // the routines, which start-up copies to work RAM
	draft  *[]byte

	cases  []span
	counts []int // the places in the log that hold a count of polls
	logged int
}

type span struct {
	name string
	from int
}

// Where things are in the first bank, and in work RAM.
const (
	routinesInROM = 0xE000
	startUp       = 0xFE00
	headerAt      = 0xFFB0

	routinesInRAM = 0x0200
	routinesSize  = 0x1C00
	stackTop      = 0x01FF
	doneAt        = 0x1FF0
	logAt         = 0x2000

	// LogSize is the most that one cartridge can log.
	LogSize = 128<<10 - logAt
)

const doneMark = "PROBE HAS ENDED."

// New starts a cartridge. Its ROM has at least 64 KiB.
func New(header Header) *Cartridge {
	return &Cartridge{header: header, rom: make([]byte, header.ROMSize), used: make([]bool, header.ROMSize), next: 0x8000}
}

// Offset is the place in the ROM of an address in the upper half of a bank.
func (c *Cartridge) Offset(address uint32) int {
	const spc7110 = 0x0A
	if mode := c.header.MapMode & 0x0F; mode&1 != 0 || mode == spc7110 {
		return int(address)
	}
	return int(address>>16<<15 | address&0x7FFF)
}

// Put places data in the ROM. It panics if that is where code, or other data, is.
func (c *Cartridge) Put(offset int, data []byte) {
	for i, value := range data {
		if c.used[offset+i] {
			panic(fmt.Sprintf("probe: offset %#x of the ROM is used twice", offset+i))
		}
		c.rom[offset+i], c.used[offset+i] = value, true
	}
}

// Code adds instructions, which stay together in one bank.
func (c *Cartridge) Code(code ...byte) {
	if c.draft != nil {
		*c.draft = append(*c.draft, code...)
		return
	}
	const jumpSize = 4
	end := c.next | 0xFFFF
	if c.next>>16 == 0 {
		end = routinesInROM
	}
	if c.next+uint32(len(code))+jumpSize > end {
		following := c.next&^0xFFFF + 0x18000
		c.Put(c.Offset(c.next), long(opJML, following))
		c.next = following
	}
	c.Put(c.Offset(c.next), code)
	c.next += uint32(len(code))
}

// Routine puts what body adds in work RAM, where it runs even while a chip has
// the ROM. It returns a function that adds a call.
func (c *Cartridge) Routine(body func()) (call func()) {
	var code []byte
	logged, counts := c.logged, len(c.counts)
	c.draft = &code
	body()
	size, own := c.logged-logged, append([]int(nil), c.counts[counts:]...)
	c.draft, c.logged, c.counts = nil, logged, c.counts[:counts]

	address := uint32(routinesInRAM + len(c.inRAM))
	if c.inRAM = append(append(c.inRAM, code...), opRTL); len(c.inRAM) > routinesSize {
		panic("probe: the routines do not fit in work RAM")
	}
	return func() {
		c.Code(long(opJSL, address)...)
		for _, at := range own {
			c.counts = append(c.counts, at-logged+c.logged)
		}
		c.logged += size
	}
}

// Case names what is logged from here on.
func (c *Cartridge) Case(format string, args ...any) {
	c.cases = append(c.cases, span{fmt.Sprintf(format, args...), c.logged})
}

// HasRAM reports whether the header gives the cartridge RAM.
func (c *Cartridge) HasRAM() bool { return c.header.RAMSize > 0 }

// Cases is how many there are.
func (c *Cartridge) Cases() int { return len(c.cases) }

// File ends the program, and gives the cartridge as a file. Call it once.
func (c *Cartridge) File() []byte {
	if c.logged > LogSize {
		panic(fmt.Sprintf("probe: a log of %d bytes does not fit in work RAM", c.logged))
	}
	c.Write(doneAt, []byte(doneMark)...)
	c.Code(opBRA, 0xFE)
	c.Put(c.Offset(routinesInROM), c.inRAM)

	var boot []byte
	c.draft = &boot
	c.Code(opSEI, opCLC, opXCE, opREP, flagM|flagX)
	c.Code(word(opLDXImmediate, stackTop)...)
	c.Code(opTXS)
	c.Code(word(opLDXImmediate, routinesInROM)...)
	c.Code(word(opLDYImmediate, routinesInRAM)...)
	c.Code(word(opLDAImmediate, len(c.inRAM))...)
	c.Code(opMVN, 0, 0, opSEP, flagM)
	c.Write(regWMADD, logAt&0xFF, logAt>>8, 0)
	c.Code(long(opJML, 0x8000)...)
	c.Put(c.Offset(startUp), boot)
	c.putHeader()
	return append(c.rom, c.Appended...)
}

func (c *Cartridge) putHeader() {
	const subtype, title, mapMode, complement, checksum, reset = 0x0F, 0x10, 0x25, 0x2C, 0x2E, 0x4C
	const usa, extended = 1, 0x33
	sizeCode := func(size int) (code byte) {
		for 1<<10<<code < size {
			code++
		}
		return code
	}
	h, header := c.header, make([]byte, 0x50)
	copy(header, "00TEST")
	header[subtype] = h.Subtype
	copy(header[title:], fmt.Sprintf("%-21s", h.Title))
	copy(header[mapMode:], []byte{h.MapMode, h.Chipset, sizeCode(h.ROMSize), sizeCode(h.RAMSize), usa, extended, 0, 0xFF, 0xFF})
	binary.LittleEndian.PutUint16(header[reset:], startUp)
	c.Put(c.Offset(headerAt), header)
	var sum uint16
	for _, value := range c.rom {
		sum += uint16(value)
	}
	binary.LittleEndian.PutUint16(c.rom[c.Offset(headerAt+complement):], ^sum)
	binary.LittleEndian.PutUint16(c.rom[c.Offset(headerAt+checksum):], sum)
}

// Log finds the log in work RAM, or in a state file that holds work RAM in one
// piece. It is nil until the program has ended.
func (c *Cartridge) Log(memory []byte) []byte {
	_, log, _ := bytes.Cut(memory, []byte(doneMark))
	if len(log) < c.logged {
		return nil
	}
	return log[:c.logged]
}

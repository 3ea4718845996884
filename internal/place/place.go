// Package place turns what a person types, such as wram[0x40], $7e0040 or hp+2,
// into a place in a game's memory, and a place back into a name.
package place

import (
	"fmt"
	"strconv"
	"strings"
)

// The memories that are no instance's to read.
const (
	// Bus holds the registers, and whatever else answers the CPU at an address
	// that is not memory. The offset is the address, with its mirrors folded.
	Bus = "bus"
	ROM = "rom"
)

// Place is a byte, or a run of bytes, in one memory.
type Place struct {
	// Memory is a name that --dump takes, or Bus or ROM.
	Memory string
	Offset int
	// Size is that of a range, or of a label whose file gives it. Otherwise it is 0.
	Size int
}

// Len is how many bytes the place covers: one, unless it has a size.
func (p Place) Len() int { return max(p.Size, 1) }

// Contains reports whether a byte of a memory is in the place.
func (p Place) Contains(memory string, offset int) bool {
	return offset >= p.Offset && offset-p.Offset < p.Len() && memory == p.Memory
}

// String is text that Find takes: "wram[0x40]", "wram[0x40..0x43]" or "$2100".
func (p Place) String() string {
	span := func(format string) string {
		text := fmt.Sprintf(format, p.Offset)
		if p.Size > 1 {
			text += fmt.Sprintf(".."+format, p.Offset+p.Size-1)
		}
		return text
	}
	if p.Memory == Bus {
		return span("$%04x")
	}
	return p.Memory + "[" + span("%#x") + "]"
}

// Memories is a running game.
type Memories interface {
	Memory(name string) ([]byte, error)
}

// Read gives size bytes from the start of the place. They are valid until the next frame.
func (p Place) Read(game Memories, size int) ([]byte, error) {
	switch p.Memory {
	case Bus:
		return nil, fmt.Errorf("%s is a register or an open address, which holds no value to read: name a place in RAM", p)
	case ROM:
		return nil, fmt.Errorf("%s is in the ROM, which never changes: name a place in RAM", p)
	}
	memory, err := game.Memory(p.Memory)
	switch {
	case err != nil:
		return nil, err
	case len(memory) == 0:
		return nil, fmt.Errorf("this game has no %s", p.Memory)
	case size > len(memory)-p.Offset:
		return nil, fmt.Errorf("%s reaches past the end of %s, whose last byte is %#x", Place{p.Memory, p.Offset, size}, p.Memory, len(memory)-1)
	}
	return memory[p.Offset:][:size], nil
}

// ParseOffset reads a number below 2 GiB: decimal, or hex after 0x or $.
func ParseOffset(text string) (int, error) {
	text, base := strings.ToLower(strings.TrimSpace(text)), 10
	if digits, hex := strings.CutPrefix(strings.Replace(text, "$", "0x", 1), "0x"); hex {
		text, base = digits, 16
	}
	offset, err := strconv.ParseUint(text, base, 31)
	return int(offset), err
}

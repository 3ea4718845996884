package place

import (
	"slices"
	"strings"
)

// memoryNames are whole memories, even where a symbol has the same name.
var memoryNames = []string{"wram", "sram", "vram", "cgram", "oam", "aram", "rtc"}

// MemoryOf is the memory that text such as wram, wram:0-9 or wram[0..9] begins with, or empty.
func MemoryOf(text string) string {
	name, _, _ := strings.Cut(strings.Replace(text, "[", ":", 1), ":")
	if name = strings.ToLower(strings.TrimSpace(name)); slices.Contains(memoryNames, name) {
		return name
	}
	return ""
}

// FindBytes is Find, and also takes a whole memory by its name and a range such as wram:0-0x1fff.
func (f *Finder) FindBytes(game Memories, text string) (Place, error) {
	memory := MemoryOf(text)
	_, offsets, hasOffsets := strings.Cut(text, ":")
	switch {
	case memory == "" || strings.Contains(text, "["):
		return f.Find(text)
	case hasOffsets:
		return f.Find(memory + "[" + offsets + "]")
	}
	whole, err := game.Memory(memory)
	return Place{Memory: memory, Size: len(whole)}, err
}

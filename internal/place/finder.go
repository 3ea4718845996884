package place

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const addressEnd = 1 << 24

// Locator says which byte answers an address on the CPU's bus.
type Locator func(address uint32) (memory string, offset int)

// Finder knows one game's memory map and symbols. It is safe for concurrent use.
// A nil Finder knows no symbols, and of the map only where work RAM is.
type Finder struct {
	locate  Locator
	symbols *Symbols
	labels  func() map[string][]label
}

// label is a symbol at its place.
type label struct {
	offset int
	*symbol
}

// NewFinder takes nil for either part that is not known.
func NewFinder(locate Locator, symbols *Symbols) *Finder {
	f := &Finder{locate: locate, symbols: symbols}
	f.labels = sync.OnceValue(f.placeLabels)
	return f
}

// WithSymbols is a finder for the same memory map, with other symbols.
func (f *Finder) WithSymbols(symbols *Symbols) *Finder {
	return NewFinder(cmp.Or(f, &Finder{}).locate, symbols)
}

// Symbols may be nil.
func (f *Finder) Symbols() *Symbols {
	if f == nil {
		return nil
	}
	return f.symbols
}

// At is the place of an address on the CPU's bus.
func (f *Finder) At(address uint32) Place {
	switch {
	case f != nil && f.locate != nil:
		memory, offset := f.locate(address)
		return Place{Memory: memory, Offset: offset}
	case address>>17 == 0x7e>>1:
		return Place{Memory: "wram", Offset: int(address & 0x1ffff)}
	case address&0x40e000 == 0:
		return Place{Memory: "wram", Offset: int(address & 0x1fff)}
	}
	return Place{Memory: Bus, Offset: int(address)}
}

var (
	inMemory = regexp.MustCompile(`^([\w.]+)\s*\[(.*)\]$`)
	// bankAndOffset is an address as debuggers print it, which needs no $.
	bankAndOffset = regexp.MustCompile(`^(?i)(?:\$|0x)?([0-9a-f]{2})[:/]?([0-9a-f]{4})$`)
)

// stateFields are the memories under the names that diff gives them.
var stateFields = map[string]string{
	"wram.data": "wram", "sram.data": "sram", "ppu.vram": "vram", "ppu.cgram": "cgram", "ppu.oam": "oam", "apu.ram": "aram",
}

// Find reads a place: an offset in a memory, as in wram[0x40]; an address on the
// CPU's bus, as in $7e0040; or a symbol. Any may have +N after it, and two with
// .. or - between them are a range. Whether the memory exists, and is that large,
// is for Read to say.
func (f *Finder) Find(text string) (Place, error) {
	text = strings.TrimSpace(text)
	memory, inner := "", text
	if parts := inMemory.FindStringSubmatch(text); parts != nil {
		memory, inner = strings.ToLower(parts[1]), parts[2]
		memory = cmp.Or(stateFields[memory], memory)
	}
	from, to, isRange := strings.Cut(strings.Replace(inner, "..", "-", 1), "-")
	first, err := f.findByte(memory, from)
	if err != nil || !isRange {
		return first, err
	}
	last, err := f.findByte(memory, to)
	if err != nil {
		return Place{}, fmt.Errorf("the end of the range %s: %w", text, err)
	}
	if last.Memory != first.Memory || last.Offset < first.Offset {
		return Place{}, fmt.Errorf("%s is not a rising range in one memory: it goes from %s to %s", text, first, last)
	}
	first.Size = min(last.Offset-first.Offset, addressEnd) + 1
	return first, nil
}

// findByte reads an offset in a memory, or an address if no memory is named.
func (f *Finder) findByte(memory, text string) (Place, error) {
	base, added, hasSum := strings.Cut(text, "+")
	base = strings.TrimSpace(base)
	var extra int
	if hasSum {
		var err error
		if extra, err = f.Number(added); err != nil {
			return Place{}, err
		}
		if extra < 0 || extra >= addressEnd {
			return Place{}, fmt.Errorf("%s is beyond any memory", text)
		}
	}
	if memory == "" && inMemory.MatchString(base) {
		p, err := f.Find(base)
		return Place{Memory: p.Memory, Offset: p.Offset + extra}, err
	}
	found, err := f.term(base, memory == "")
	if err != nil {
		return Place{}, err
	}
	if found.value < 0 || found.value >= addressEnd-extra {
		return Place{}, fmt.Errorf("%s is beyond the 24 bits of an address", strings.TrimSpace(text))
	}
	p := f.At(uint32(found.value + extra))
	if memory != "" && (found.name == "" || p.Memory != memory) {
		p = Place{Memory: memory, Offset: found.value + extra}
	}
	if !hasSum {
		p.Size = found.size
	}
	return p, nil
}

// term reads a symbol, or a number as a symbol without a name.
func (f *Finder) term(text string, isAddress bool) (symbol, error) {
	if text == "" {
		return symbol{}, errors.New("a place is missing: write one such as wram[0x40], $7e0040 or a symbol")
	}
	found, unknown := f.Symbols().find(text)
	if unknown == nil {
		return found, nil
	}
	if parts := bankAndOffset.FindStringSubmatch(text); parts != nil && isAddress {
		value, err := strconv.ParseInt(parts[1]+parts[2], 16, 32)
		return symbol{value: int(value)}, err
	}
	value, err := ParseOffset(text)
	_, notDecimal := strconv.Atoi(text)
	switch {
	case isAddress && notDecimal == nil:
		return symbol{}, fmt.Errorf("%s could be decimal or hex: write an address as 0x%[1]s, or as '$%[1]s' in single quotes", text)
	case err == nil:
		return symbol{value: value}, nil
	case strings.ContainsAny(text[:1], "$0123456789") || strings.ContainsAny(text, "[] "):
		return symbol{}, fmt.Errorf("%q is not a place such as wram[0x40], $7e0040 or hp+2", text)
	}
	return symbol{}, unknown
}

// Number reads a number, as ParseOffset does, or the value of a symbol.
func (f *Finder) Number(text string) (int, error) {
	found, err := f.term(strings.TrimSpace(text), false)
	return found.value, err
}

// nearby is how far past a label of unknown size a byte of RAM is still named after it.
const nearby = 16

// Name is "hp" or "hp+2", or empty if no symbol covers the first byte of the place.
func (f *Finder) Name(p Place) string {
	if f.Symbols() == nil {
		return ""
	}
	labels := f.labels()[p.Memory]
	i, exact := slices.BinarySearchFunc(labels, p.Offset, label.compareTo)
	if exact {
		return labels[i].name
	}
	if i == 0 || p.Memory == Bus {
		return ""
	}
	before := labels[i-1]
	past, reach := p.Offset-before.offset, cmp.Or(before.size, nearby)
	if p.Memory == ROM {
		reach = 1 << 12 // the size of a label in code is that of one instruction
	}
	if past >= reach {
		return ""
	}
	return fmt.Sprintf("%s+%d", before.name, past)
}

// placeLabels sorts the labels of each memory, and keeps the best name of each byte.
func (f *Finder) placeLabels() map[string][]label {
	placed := map[string][]label{}
	for i := range f.symbols.all {
		s := &f.symbols.all[i]
		if s.value < 0 || s.value >= addressEnd {
			continue
		}
		p := f.At(uint32(s.value))
		// A constant is seldom an address, unless it is a register's.
		isRegister := p.Memory == Bus && (p.Offset&^0xff == 0x2100 || p.Offset&^0x1ff == 0x4200)
		if s.kind == constant && !isRegister || s.kind == copied && p.Memory != ROM && p.Offset < 0x2000 {
			continue
		}
		placed[p.Memory] = append(placed[p.Memory], label{p.Offset, s})
	}
	for memory, labels := range placed {
		slices.SortStableFunc(labels, func(a, b label) int {
			return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.obscurity(), b.obscurity()), cmp.Compare(b.size, a.size))
		})
		placed[memory] = slices.CompactFunc(labels, func(a, b label) bool { return a.offset == b.offset })
	}
	return placed
}

package place

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

const maxSymbolFile = 256 * files.MiB

// Symbols are the names that a linker gave to addresses and constants.
type Symbols struct {
	// Path is the file, if they are from one.
	Path string
	// ROMCRC is the CRC-32 of the ROM that they were made with, if the file says.
	ROMCRC *uint32

	all []symbol
	// named has each symbol under its name and under its last part, both in lower case.
	named map[string][]int
}

type symbol struct {
	name  string
	value int
	size  int // 0 if unknown
	kind  kind
}

type kind uint8

const (
	address kind = iota
	// copied labels are in code that the ROM holds. In low RAM that is nearly
	// always the sound processor's program, whose addresses are not the CPU's.
	copied
	// constant is any name that was given its value, which may be an address, as in "hp = $40".
	constant
	// unmarked names are from a file that lists labels and constants alike.
	unmarked
)

const scopeMark = "::"

// obscurity ranks the names of one byte: a routine's own comes before a local label's or a tool's.
func (s symbol) obscurity() int {
	rank := strings.Count(s.name, scopeMark) + strings.Count(s.name, ".")
	if strings.Contains(s.name, "@") || strings.HasPrefix(s.name, "__") || strings.HasPrefix(s.name, "SECTION") || strings.HasPrefix(s.name, "RAM_USAGE") {
		rank += 100
	}
	return rank
}

// ReadSymbols reads a file that ParseSymbols understands.
func ReadSymbols(path string) (*Symbols, error) {
	data, err := files.Read(path, maxSymbolFile)
	if err != nil {
		return nil, err
	}
	symbols, err := ParseSymbols(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	symbols.Path = path
	return symbols, nil
}

// ParseSymbols reads ld65's debug file, label file or map, or a symbol file of
// wlalink's in either of its forms, which asar and bass write too.
func ParseSymbols(data []byte) (*Symbols, error) {
	var reader format
	err := files.EachLine(bytes.NewReader(data), func(line string) error {
		if line = strings.TrimSpace(line); reader == nil {
			reader = formatStartedBy(line)
		}
		if reader == nil || line == "" {
			return nil
		}
		return reader.read(line)
	})
	switch {
	case err != nil:
		return nil, err
	case reader == nil:
		return nil, errors.New("this is not a symbol file: give what ld65 writes with --dbgfile, -Ln or -vm -m, or what wlalink writes with -S")
	}
	symbols := reader.symbols()
	if len(symbols.all) == 0 {
		return nil, errors.New("the file names no symbols: assemble with ca65 -g and link with ld65 --dbgfile, or link with wlalink -S")
	}
	symbols.index()
	return symbols, nil
}

func (s *Symbols) index() {
	s.named = map[string][]int{}
	for i, one := range s.all {
		name := strings.ToLower(one.name)
		s.named[name] = append(s.named[name], i)
		if at := strings.LastIndex(name, scopeMark); at >= 0 {
			short := name[at+len(scopeMark):]
			s.named[short] = append(s.named[short], i)
		}
	}
}

// find prefers the whole name as it is written. Otherwise it ignores letter case
// and scopes, as long as that leaves one value.
func (s *Symbols) find(name string) (symbol, error) {
	if s == nil {
		return symbol{}, fmt.Errorf("%q is not a place such as wram[0x40] or '$7e0040', and no symbols are loaded: give --symbols", name)
	}
	var exact, loose []symbol
	for _, i := range s.named[strings.ToLower(name)] {
		if loose = append(loose, s.all[i]); s.all[i].name == name {
			exact = append(exact, s.all[i])
		}
	}
	if exact != nil {
		loose = exact
	}
	if loose == nil {
		return symbol{}, fmt.Errorf("there is no symbol %q%s", name, s.suggest(name))
	}
	if i := slices.IndexFunc(loose, func(other symbol) bool { return other.value != loose[0].value }); i >= 0 {
		return symbol{}, fmt.Errorf("%q could be %s at $%06x or %s at $%06x: write the whole name, or the address",
			name, loose[0].name, loose[0].value, loose[i].name, loose[i].value)
	}
	return loose[0], nil
}

func (s *Symbols) suggest(name string) string {
	const most = 4
	var like []string
	name = strings.ToLower(name)
	for _, one := range s.all {
		if len(like) < most && strings.Contains(strings.ToLower(one.name), name) && !slices.Contains(like, one.name) {
			like = append(like, one.name)
		}
	}
	where := ""
	if s.Path != "" {
		where = " in " + s.Path
	}
	if like == nil {
		return where
	}
	return where + "; there is " + strings.Join(like, ", ")
}

package place

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// wlaFile is what wlalink writes: sections of lines such as "7e:0040 hp" with
// -S, or only lines such as "007e0040 hp" with -s.
type wlaFile struct {
	found   Symbols
	section string
	sizes   map[string]int
}

var wlaLabel = regexp.MustCompile(`^(?i)(?:([0-9a-f]{2,4}):([0-9a-f]{4})|([0-9a-f]{6,8}))\s+(\S+)\s*(?:;.*)?$`)

const sizePrefix = "_sizeof_"

func (f *wlaFile) read(line string) error {
	line, _, _ = strings.Cut(line, ";")
	if line = strings.TrimSpace(line); line == "" {
		return nil
	}
	if name, heading := strings.CutPrefix(line, "["); heading {
		f.section = strings.ToLower(strings.TrimSuffix(name, "]"))
		return nil
	}
	switch f.section {
	case "rom checksum":
		if crc, err := strconv.ParseUint(line, 16, 32); err == nil {
			f.found.ROMCRC = new(uint32(crc))
		}
	case "labels", "symbols", "definitions":
		return f.readSymbol(line)
	}
	return nil
}

func (f *wlaFile) readSymbol(line string) error {
	parts := wlaLabel.FindStringSubmatch(line)
	if parts == nil {
		return fmt.Errorf("%.60q is not a symbol such as \"7e:0040 hp\"", line)
	}
	found := symbol{name: parts[4], value: hexValue(parts[1] + parts[2] + parts[3])}
	if f.section == "definitions" {
		found.kind = constant
	}
	if of, isSize := strings.CutPrefix(found.name, sizePrefix); isSize {
		f.sizes[of] = max(found.value, 0)
	} else if !strings.HasPrefix(found.name, ":") { // asar's names for + and -
		f.found.all = append(f.found.all, found)
	}
	return nil
}

func (f *wlaFile) symbols() *Symbols {
	for i := range f.found.all {
		f.found.all[i].size = f.sizes[f.found.all[i].name]
	}
	return &f.found
}

// WLA writes the symbols in the form of wlalink -S, without local labels and
// those of the sound processor's program, which that form cannot tell apart.
func (s *Symbols) WLA() []byte {
	var labels, definitions []string
	for _, one := range s.all {
		switch {
		case one.value < 0 || strings.Contains(one.name, "@") || one.kind == copied && one.value < 0x8000:
		case one.kind == constant:
			definitions = append(definitions, fmt.Sprintf("%08x %s\n", one.value, one.name))
		default:
			labels = append(labels, fmt.Sprintf("%02x:%04x %s\n", one.value>>16, uint16(one.value), one.name))
			if one.size > 0 && one.kind == address {
				definitions = append(definitions, fmt.Sprintf("%08x %s%s\n", one.size, sizePrefix, one.name))
			}
		}
	}
	slices.Sort(labels)
	slices.Sort(definitions)
	return []byte("[labels]\n" + strings.Join(slices.Compact(labels), "") + "\n[definitions]\n" + strings.Join(slices.Compact(definitions), ""))
}

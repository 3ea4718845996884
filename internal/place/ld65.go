package place

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// hexValue reads a linker's number, which has 32 bits and a sign, even where it is printed with 64.
func hexValue(digits string) int {
	value, _ := strconv.ParseUint(digits, 16, 64) // the digits have been matched
	return int(int32(value))
}

// labelFile is what ld65 -Ln writes: "al 7E2000 .score".
type labelFile struct{ found Symbols }

var viceLabel = regexp.MustCompile(`^(?i)al\s+(?:C:)?([0-9a-f]{1,16})\s+\.?(\S+)$`)

func (f *labelFile) read(line string) error {
	parts := viceLabel.FindStringSubmatch(line)
	if parts == nil {
		if strings.HasPrefix(line, ";") || strings.HasPrefix(line, "#") {
			return nil
		}
		return fmt.Errorf("%.60q is not a label such as \"al 7E2000 .score\"", line)
	}
	found := symbol{name: parts[2], value: hexValue(parts[1]), kind: unmarked}
	if strings.HasPrefix(found.name, "__") && strings.HasSuffix(found.name, "__") {
		found.kind = constant // the linker's own, such as __BSS_SIZE__
	}
	f.found.all = append(f.found.all, found)
	return nil
}

func (f *labelFile) symbols() *Symbols { return &f.found }

// mapFile is what ld65 -m writes. Only its list of exports has names, two to a line.
type mapFile struct {
	found     Symbols
	inExports bool
}

const exportsHeading = "exports list by name"

// A long name runs into its value. The flags are R if it is used, L for a label or E, and the address size.
var export = regexp.MustCompile(`(\S+?)\s*([0-9A-F]{6}|F{8,}[0-9A-F]{0,8})\s+R?([LE])[ZAFL]I?(?:\s+|$)`)

func (f *mapFile) read(line string) error {
	if strings.HasSuffix(line, ":") {
		f.inExports = strings.HasPrefix(strings.ToLower(line), exportsHeading)
	}
	if !f.inExports {
		return nil
	}
	for _, parts := range export.FindAllStringSubmatch(line, -1) {
		found := symbol{name: parts[1], value: hexValue(parts[2])}
		if parts[3] == "E" {
			found.kind = constant
		}
		f.found.all = append(f.found.all, found)
	}
	return nil
}

func (f *mapFile) symbols() *Symbols { return &f.found }

// debugFile is what ld65 --dbgfile writes: records such as `sym id=0,name="hp",val=0x40,type=lab`.
type debugFile struct {
	scopes map[int]scope
	stored map[int]bool // the segments that are in the ROM
	starts map[int]int  // of each segment
	// reserved is the size of the smallest statement at each segment and offset in RAM.
	reserved map[[2]int]int
	records  []record
}

func newDebugFile() *debugFile {
	return &debugFile{scopes: map[int]scope{}, stored: map[int]bool{}, starts: map[int]int{}, reserved: map[[2]int]int{}}
}

type scope struct {
	name   string
	parent int
}

type record map[string]string

var (
	attribute = regexp.MustCompile(`(\w+)=(?:"([^"]*)"|([^,]*))`)
	hexNumber = regexp.MustCompile(`^(?i)0x([0-9a-f]{1,16})$`)
)

// number is -1 for an attribute that is absent.
func (r record) number(key string) int {
	value, err := ParseOffset(r[key])
	if err != nil {
		return -1
	}
	return value
}

func (f *debugFile) read(line string) error {
	kind := strings.ToLower(strings.Fields(line)[0])
	if kind != "sym" && kind != "scope" && kind != "seg" && kind != "span" {
		return nil
	}
	r := record{}
	for _, parts := range attribute.FindAllStringSubmatch(line, -1) {
		r[strings.ToLower(parts[1])] = parts[2] + parts[3]
	}
	if _, named := r["name"]; !named && kind != "span" || r.number("id") < 0 || kind == "sym" && r["type"] == "" {
		return fmt.Errorf("this %s record is cut short: link again", kind)
	}
	switch kind {
	case "scope":
		f.scopes[r.number("id")] = scope{r["name"], r.number("parent")}
	case "seg":
		f.stored[r.number("id")], f.starts[r.number("id")] = r["oname"] != "", r.number("start")
	case "span":
		at, size := [2]int{r.number("seg"), r.number("start")}, r.number("size")
		if size > 0 && !f.stored[at[0]] {
			f.reserved[at] = min(size, cmp.Or(f.reserved[at], size))
		}
	default:
		f.records = append(f.records, r)
	}
	return nil
}

func (f *debugFile) symbols() *Symbols {
	byID, sized := map[int]record{}, map[string]bool{}
	for _, r := range f.records {
		if byID[r.number("id")] = r; r.number("size") > 0 {
			sized[r["val"]] = true
		}
	}
	var found Symbols
	for _, r := range f.records {
		// An import has no value, and the labels of a macro's .local have no name worth showing.
		value := hexNumber.FindStringSubmatch(r["val"])
		if value == nil || strings.HasPrefix(r["name"], "LOCAL-MACRO") {
			continue
		}
		one := symbol{name: f.wholeName(r), value: hexValue(value[1]), size: max(r.number("size"), 0)}
		if parent, local := byID[r.number("parent")]; local {
			one.name = f.wholeName(parent) + one.name
		}
		switch segment := r.number("seg"); {
		case r["type"] == "equ" && segment < 0:
			one.kind = constant
		case f.stored[segment]:
			one.kind = copied
		case r["type"] == "lab" && !sized[r["val"]]: // ca65 sizes a label only by what is on its own line
			one.size = f.reserved[[2]int{segment, one.value - f.starts[segment]}]
		}
		found.all = append(found.all, one)
	}
	return &found
}

func (f *debugFile) wholeName(r record) string {
	const deepest = 32 // ends a circle of scopes in a damaged file
	name, id := r["name"], r.number("scope")
	for range deepest {
		s := f.scopes[id]
		if s.name == "" {
			break
		}
		name, id = s.name+scopeMark+name, s.parent
	}
	return name
}

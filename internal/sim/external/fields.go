package external

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
)

const (
	maxFields     = 100_000
	maxFieldBytes = 16 << 20
)

// A Field is a variable of a program's state, as the program prints it.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Listing has the fields of the running state in the program's order, or none if it names none.
func (g *Instance) Listing() (fields []Field, err error) {
	if !g.backend.can[canFields] {
		return nil, nil
	}
	g.process.Send("fields")
	for size := 0; len(fields) <= maxFields && size <= maxFieldBytes; {
		line, err := g.receive("field", "end")
		if err != nil || line.Verb == "end" {
			return fields, err
		}
		if line.Text == "" {
			return nil, g.process.Nonsense(line, "field NAME VALUE")
		}
		field := Field{Name: line.Text}
		if at := strings.IndexFunc(line.Text, unicode.IsSpace); at >= 0 {
			field = Field{line.Text[:at], strings.TrimSpace(line.Text[at:])}
		}
		fields, size = append(fields, field), size+len(line.Text)
	}
	return nil, g.process.Fail("listed over %d fields, or %d MiB of them", maxFields, maxFieldBytes>>20)
}

// Fields are those of Listing that are whole numbers, or true or false.
func (g *Instance) Fields() (numbers []sim.Field, err error) {
	fields, err := g.Listing()
	for _, field := range fields {
		if value, ok := asNumber(strings.ToLower(field.Value)); ok {
			numbers = append(numbers, sim.Field{Name: field.Name, Value: value})
		}
	}
	return numbers, err
}

func asNumber(text string) (int64, bool) {
	if flag := slices.Index([]string{"false", "true"}, text); flag >= 0 {
		return int64(flag), true
	}
	base := 10
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		text, base = digits, 16
	}
	value, err := strconv.ParseInt(text, base, 64)
	return value, err == nil
}

// FlipBit asks the program, which alone knows its fields.
func (g *Instance) FlipBit(field string, bit int) error {
	if !g.backend.can[canFlip] {
		return sim.NoBitFlips
	}
	fields, err := g.Listing()
	if err != nil {
		return err
	}
	for _, own := range fields { // a fault's field comes in lower case
		if strings.EqualFold(own.Name, field) {
			field = own.Name
		}
	}
	if bit < 0 || strings.ContainsFunc(field, unicode.IsSpace) {
		return fmt.Errorf("there is no bit %d of %q", bit, field)
	}
	return g.flip(field, bit)
}

// HashFlipped is the hash that the running state would have with a field's lowest bit flipped.
func (g *Instance) HashFlipped(field string) (uint64, error) {
	if err := g.flip(field, 0); err != nil {
		return 0, err
	}
	hash, err := g.Checksum(sim.Live)
	return hash, cmp.Or(err, g.flip(field, 0))
}

func (g *Instance) flip(field string, bit int) error {
	g.process.Send("flip", field, strconv.Itoa(bit))
	return g.receiveConsent(fmt.Sprintf("flip bit %d of %s", bit, field))
}

func (g *Instance) receiveConsent(deed string) error {
	line, err := g.receive("ok", "refused")
	if err == nil && line.Verb == "refused" {
		return fmt.Errorf("the game refused to %s: %s", deed, program.Printable(line.Text))
	}
	return err
}

const absent = "absent"

// DiffFields lists the fields that differ, in the first list's order. The order
// itself does not count, for a game may list a map as it comes.
func DiffFields(a, b []Field) (differences []sim.Difference) {
	others := map[string][]string{}
	for _, field := range b {
		others[field.Name] = append(others[field.Name], field.Value)
	}
	add := func(name, first, second string) {
		differences = append(differences, sim.Difference{Field: program.Printable(name), A: program.Printable(first), B: program.Printable(second)})
	}
	take := func(name string) (value string, found bool) {
		if values := others[name]; len(values) > 0 {
			others[name] = values[1:]
			return values[0], true
		}
		return absent, false
	}
	for _, field := range a {
		if other, found := take(field.Name); !found || other != field.Value {
			add(field.Name, field.Value, other)
		}
	}
	for _, field := range b {
		if value, found := take(field.Name); found {
			add(field.Name, absent, value)
		}
	}
	return differences
}

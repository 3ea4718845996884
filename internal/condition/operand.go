package condition

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
)

const (
	widestNumber = 4 // bytes
	listedFields = 40
)

// operand is one side of a comparison.
type operand struct {
	name string
	// read is nil for a constant.
	read     func() (int64, error)
	constant int64
	// bytes is the width of a number in memory, and otherwise 0.
	bytes  int
	signed bool
}

func (o operand) get() (int64, error) {
	if o.read == nil {
		return o.constant, nil
	}
	value, err := o.read()
	if spare := 64 - 8*o.bytes; o.signed && o.bytes > 0 {
		value = value << spare >> spare
	}
	return value, err
}

// scope is where names are found.
type scope struct {
	places *place.Finder
	game   sim.Instance
}

func (s scope) fields() ([]sim.Field, error) {
	reader, ok := sim.Optional[sim.FieldReader](s.game)
	if !ok {
		return nil, nil
	}
	fields, err := reader.Fields()
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	return fields, err
}

// fieldIndex prefers the exact spelling to one in another letter case.
func fieldIndex(fields []sim.Field, name string) int {
	if i := slices.IndexFunc(fields, func(f sim.Field) bool { return f.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f sim.Field) bool { return strings.EqualFold(f.Name, name) })
}

func (s scope) field(name string) operand {
	return operand{name: name, read: func() (int64, error) {
		fields, err := s.fields()
		if err != nil {
			return 0, err
		}
		if i := fieldIndex(fields, name); i >= 0 {
			return fields[i].Value, nil
		}
		return 0, fmt.Errorf("the game no longer has the field %s", name)
	}}
}

// variable is a field, or a little-endian number in memory.
func (s scope) variable(name string) (operand, error) {
	fields, err := s.fields()
	if err != nil || fieldIndex(fields, name) >= 0 {
		return s.field(name), err
	}
	o, err := s.inMemory(name)
	if err == nil || fields == nil {
		return o, err
	}
	var names []string
	for _, f := range fields[:min(len(fields), listedFields)] {
		names = append(names, f.Name)
	}
	if len(fields) > listedFields {
		names = append(names, fmt.Sprintf("and %d more", len(fields)-listedFields))
	}
	return o, fmt.Errorf("the game has no field %q: it has %s", name, strings.Join(names, ", "))
}

func (s scope) inMemory(name string) (operand, error) {
	p, err := s.places.FindNumber(name)
	if err != nil {
		return operand{}, err
	}
	if p.Len() > widestNumber {
		return operand{}, fmt.Errorf("%s has %d bytes, and a number at most %d: name a byte or a range of them, as in %s",
			name, p.Len(), widestNumber, place.Place{Memory: p.Memory, Offset: p.Offset, Size: 2})
	}
	o := operand{name: name, bytes: p.Len(), read: func() (value int64, _ error) {
		bytes, err := p.Read(s.game, p.Len())
		for i, b := range bytes {
			value |= int64(b) << (8 * i)
		}
		return value, err
	}}
	_, err = o.read()
	return o, err
}

// value is what the variable named left is compared with: a number, a constant's name, or a second variable.
func (s scope) value(text, left string) (operand, error) {
	fields, err := s.fields()
	if err != nil {
		return operand{}, err
	}
	if strings.Contains(text, "[") || strings.Contains(text, "..") || fieldIndex(fields, text) >= 0 {
		return s.variable(text)
	}
	isVariable, err := s.places.IsVariable(text, left)
	if err != nil {
		return operand{}, err
	} else if isVariable {
		return s.variable(text)
	}
	var sum operand
	for term := range strings.SplitSeq(text, "+") {
		number, err := s.number(strings.TrimSpace(term))
		if err != nil {
			return sum, err
		}
		sum.constant += number
	}
	return sum, nil
}

func (s scope) number(text string) (int64, error) {
	digits, negative := strings.CutPrefix(strings.ToLower(text), "-")
	for _, notation := range []struct {
		prefix string
		base   int
	}{{"0x", 16}, {"$", 16}, {"0b", 2}, {"%", 2}, {"", 10}} {
		rest, written := strings.CutPrefix(digits, notation.prefix)
		value, err := strconv.ParseUint(rest, notation.base, 63)
		switch {
		case !written || err != nil:
		case negative:
			return -int64(value), nil
		default:
			return int64(value), nil
		}
	}
	value, err := s.places.Number(text)
	if err != nil {
		return 0, fmt.Errorf("%q is neither a number, such as 12, 0x0c or %%1100, nor the name of a constant", text)
	}
	return int64(value), nil
}

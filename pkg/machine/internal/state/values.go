package state

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Value is a field by name, in the same form on every host.
type Value struct {
	Name  string
	Width int // of an element: 1, 2, 4 or 8 bytes
	Array bool
	Data  []byte // little-endian
}

// Len is the number of elements.
func (v Value) Len() int { return len(v.Data) / v.Width }

// At is element i, without its sign.
func (v Value) At(i int) uint64 {
	var n uint64
	for k, b := range v.Data[i*v.Width:][:v.Width] {
		n |= uint64(b) << (8 * k)
	}
	return n
}

// extend is the number that an element of width bytes stands for.
func extend(element uint64, width int, signed bool) int64 {
	if unused := 64 - 8*width; signed {
		return int64(element) << unused >> unused
	}
	return int64(element)
}

// Export lists every field of the snapshot flat.
func (l *Layout) Export(flat []byte) []Value {
	var values []Value
	for f := range l.fields {
		values = append(values, f.get(flat))
	}
	return values
}

func (f *field) get(flat []byte) Value {
	data := slices.Clone(flat[f.offset:][:f.size()])
	swapOrder(data, f.width)
	return Value{Name: f.name, Width: f.width, Array: f.array, Data: data}
}

// set stores a value if it has the field's shape and lies in its range.
func (f *field) set(flat []byte, v Value) error {
	if v.Width != f.width || len(v.Data) != f.size() {
		return fmt.Errorf("%s has %d bytes where this machine has %d", f.name, len(v.Data), f.size())
	}
	for i := 0; f.bounds.checked && i < f.count; i++ {
		if n := extend(v.At(i), f.width, f.signed); n < f.bounds.min || n > f.bounds.max {
			return fmt.Errorf("%s would be %d, outside its range of %d to %d", f.name, n, f.bounds.min, f.bounds.max)
		}
	}
	swapOrder(flat[f.offset:][:copy(flat[f.offset:], v.Data)], f.width)
	return nil
}

// Import fills the snapshot flat from values, which must name every field and no other.
func (l *Layout) Import(flat []byte, values []Value) error {
	byName := make(map[string]Value, len(values))
	for _, v := range values {
		byName[v.Name] = v
	}
	count := 0
	for f := range l.fields {
		v, ok := byName[f.name]
		if !ok {
			return fmt.Errorf("%s is missing", f.name)
		}
		if err := f.set(flat, v); err != nil {
			return err
		}
		count++
	}
	if count != len(values) {
		return errors.New("it has fields that this machine lacks")
	}
	return nil
}

// Flip inverts one bit of the field, or of the array element, that path names in the snapshot flat.
func (l *Layout) Flip(flat []byte, path string, bit int) error {
	f, index, err := l.find(path)
	if err != nil {
		return err
	}
	if bit < 0 || bit >= 8*f.width {
		return fmt.Errorf("%s has bits 0 to %d, not %d", path, 8*f.width-1, bit)
	}
	v := f.get(flat)
	v.Data[index*f.width+bit/8] ^= 1 << (bit % 8)
	if err := f.set(flat, v); err != nil {
		return fmt.Errorf("%w: choose a lower bit or another field", err)
	}
	return nil
}

func (l *Layout) find(path string) (*field, int, error) {
	name, subscript := path, ""
	if open := strings.LastIndexByte(path, '['); open > 0 && strings.HasSuffix(path, "]") {
		name, subscript = path[:open], path[open+1:len(path)-1]
	}
	for f := range l.fields {
		if !f.array && f.name == path {
			return f, 0, nil
		}
		if f.array && f.name == name {
			index, err := strconv.ParseUint(subscript, 0, 31)
			if err != nil || int(index) >= f.count {
				return nil, 0, fmt.Errorf("%s needs an index below %#x, as in %s[0]", name, f.count, name)
			}
			return f, int(index), nil
		}
	}
	return nil, 0, fmt.Errorf("the state has no field %q; %s", path, l.suggest(path))
}

// suggest lists the first fields of the chip that path starts with, or else the chips.
func (l *Layout) suggest(path string) string {
	const most = 12
	chip, _, _ := strings.Cut(path, ".")
	var names []string
	for _, s := range l.sections {
		if s.name == chip {
			names = names[:0]
			for _, f := range s.fields[:min(most, len(s.fields))] {
				names = append(names, f.name)
			}
			return "its fields include " + strings.Join(names, ", ")
		}
		names = append(names, s.name)
	}
	return "a field starts with one of " + strings.Join(names, ", ")
}

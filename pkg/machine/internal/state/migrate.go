package state

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// Change is one step of a migration: it turns the fields of an older state into
// those of a newer one. It may reuse the slice, but not write to a Value's Data.
// The ones here leave alone a state that lacks the field or its section, as one
// of another cartridge may.
type Change func(values []Value) ([]Value, error)

// Shape is the type of a field.
type Shape struct {
	Width  int // of an element: 1, 2, 4 or 8 bytes
	Length int // of an array; 0 for a single number
	Signed bool
}

// Migrate applies the changes in order. It does not alter values.
func Migrate(values []Value, changes ...Change) (migrated []Value, err error) {
	migrated = slices.Clone(values)
	for _, change := range changes {
		if migrated, err = change(migrated); err != nil {
			return nil, err
		}
	}
	return migrated, nil
}

// Add gives the state a new field, with initial in each element.
func Add(name string, shape Shape, initial int64) Change {
	section, _, _ := strings.Cut(name, ".")
	return func(values []Value) ([]Value, error) {
		if !slices.ContainsFunc(values, under(section)) || slices.ContainsFunc(values, under(name)) {
			return values, nil
		}
		v, err := shape.encode(name, slices.Repeat([]int64{initial}, max(shape.Length, 1)))
		return append(values, v), err
	}
}

// Rename renames a field, or a struct with all of its fields.
func Rename(from, to string) Change {
	return func(values []Value) ([]Value, error) {
		for i, v := range values {
			if under(from)(v) {
				values[i].Name = to + v.Name[len(from):]
			}
		}
		return values, nil
	}
}

// Remove drops a field, or a struct with all of its fields.
func Remove(name string) Change {
	return func(values []Value) ([]Value, error) { return slices.DeleteFunc(values, under(name)), nil }
}

// Resize gives a field another width or length. New elements are zero. It
// fails if a value does not fit, or an element that is dropped is not zero.
func Resize(name string, shape Shape) Change {
	return func(values []Value) (_ []Value, err error) {
		at := slices.IndexFunc(values, func(v Value) bool { return v.Name == name })
		if at < 0 {
			return values, nil
		}
		old, elements := values[at], make([]int64, max(shape.Length, 1))
		for i := range old.Len() {
			if n := extend(old.At(i), old.Width, shape.Signed); i < len(elements) {
				elements[i] = n
			} else if n != 0 {
				return nil, fmt.Errorf("%s[%d] is in use, and the field now has %d elements", name, i, len(elements))
			}
		}
		values[at], err = shape.encode(name, elements)
		return values, err
	}
}

// under matches the field called name, and every field inside a struct or an array of structs called that.
func under(name string) func(Value) bool {
	return func(v Value) bool {
		rest, ok := strings.CutPrefix(v.Name, name)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
}

func (s Shape) encode(name string, elements []int64) (Value, error) {
	v := Value{Name: name, Width: s.Width, Array: s.Length > 0}
	for i, n := range elements {
		v.Data = binary.LittleEndian.AppendUint64(v.Data, uint64(n))[:(i+1)*s.Width]
		if extend(v.At(i), s.Width, s.Signed) != n {
			return v, fmt.Errorf("%s is %d, which does not fit in %d bits", name, n, 8*s.Width)
		}
	}
	return v, nil
}

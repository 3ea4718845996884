package state

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// field is one integer or bool of a part, or one array of them.
type field struct {
	name   string
	offset int // in the flat snapshot
	width  int // of an element, in bytes
	count  int
	array  bool
	signed bool
	bounds bounds
}

func (f *field) size() int { return f.width * f.count }

// bounds is the range that a chip relies on, where it is narrower than the type's.
type bounds struct {
	checked  bool
	min, max int64
}

// appendFields walks a type. A fault in it is a programming error, so it panics.
func appendFields(fields []field, t reflect.Type, f field) []field {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			member := t.Field(i)
			tag, ok := member.Tag.Lookup("state")
			if !ok {
				panic(fmt.Sprintf("state: %v.%s has no state tag", t, member.Name))
			}
			name, limits := parseTag(tag)
			if name != "" {
				name = "." + name
			}
			fields = appendFields(fields, member.Type, field{name: f.name + name, offset: f.offset + int(member.Offset), bounds: limits})
		}
		return fields
	case reflect.Array:
		element := t.Elem()
		if kind := element.Kind(); kind != reflect.Struct && kind != reflect.Array {
			return append(fields, scalar(element, f, t.Len(), true))
		}
		for i := range t.Len() {
			each := f
			each.name, each.offset = fmt.Sprintf("%s[%d]", f.name, i), f.offset+i*int(element.Size())
			fields = appendFields(fields, element, each)
		}
		return fields
	}
	return append(fields, scalar(t, f, 1, false))
}

func scalar(t reflect.Type, f field, count int, array bool) field {
	f.width, f.count, f.array = int(t.Size()), count, array
	switch t.Kind() {
	case reflect.Bool:
		f.bounds = bounds{true, 0, 1}
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		f.signed = true
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
	default:
		panic(fmt.Sprintf("state: %s is a %v, not a fixed-width integer", f.name, t))
	}
	return f
}

// parseTag reads "name,min=-8,max=8". A maximum alone implies a minimum of 0.
func parseTag(tag string) (string, bounds) {
	options := strings.Split(tag, ",")
	limits := bounds{checked: len(options) > 1, max: math.MaxInt64}
	for _, option := range options[1:] {
		key, text, _ := strings.Cut(option, "=")
		value, err := strconv.ParseInt(text, 0, 64)
		switch {
		case err == nil && key == "min":
			limits.min = value
		case err == nil && key == "max":
			limits.max = value
		default:
			panic(fmt.Sprintf("state: bad tag %q", tag))
		}
	}
	return options[0], limits
}

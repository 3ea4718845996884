package serve

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// fieldsOf yields each plain value within a state by its path, in an order that
// is the same in every process.
func fieldsOf(state any) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		w := walker{yield: yield, seen: map[target]string{}}
		w.walk("", reflect.ValueOf(state))
	}
}

type target struct {
	address uintptr
	kind    reflect.Type
}

type walker struct {
	yield func(string, reflect.Value) bool
	// seen has the first path to what each pointer points at, since pointers may form a ring.
	seen map[target]string
	done bool
}

func (w *walker) walk(path string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		at := target{v.Pointer(), v.Type()}
		if first, ok := w.seen[at]; ok && !v.IsNil() {
			w.walk(path, reflect.ValueOf("&"+first))
			return
		}
		w.seen[at] = path
		w.walk(path, v.Elem())
	case reflect.Interface:
		w.walk(path, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			w.walk(strings.TrimPrefix(path+"."+field.Name, "."), value)
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			w.walk(fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(keyName(a), keyName(b)) })
		for _, key := range keys {
			w.walk(fmt.Sprintf("%s[%s]", path, keyName(key)), v.MapIndex(key))
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer: // only an address could be shown
	default:
		w.done = w.done || !w.yield(path, v)
	}
}

// keyName is one word, and holds no address.
func keyName(key reflect.Value) string {
	var parts []string
	w := walker{seen: map[target]string{}, yield: func(_ string, v reflect.Value) bool {
		parts = append(parts, strings.ReplaceAll(describe(v), " ", `\x20`))
		return true
	}}
	w.walk("", key)
	return strings.Join(parts, ",")
}

func describe(v reflect.Value) string {
	switch {
	case !v.IsValid():
		return "nil"
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case v.CanInt(): // a String method might hide a difference
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	}
	return fmt.Sprint(v)
}

func flip(state any, field, number string) error {
	for name, v := range fieldsOf(state) {
		if name != field {
			continue
		}
		bit, err := strconv.Atoi(number)
		switch {
		case !v.CanSet() || !v.CanInt() && !v.CanUint() && !v.CanFloat():
			return errors.New("only an exported number outside a map can be flipped")
		case err != nil || bit < 0 || bit >= v.Type().Bits():
			return fmt.Errorf("the field has %d bits", v.Type().Bits())
		case v.CanInt():
			v.SetInt(v.Int() ^ 1<<bit)
		case v.CanUint():
			v.SetUint(v.Uint() ^ 1<<bit)
		case v.Kind() == reflect.Float32:
			v.SetFloat(float64(math.Float32frombits(math.Float32bits(float32(v.Float())) ^ 1<<bit)))
		default:
			v.SetFloat(math.Float64frombits(math.Float64bits(v.Float()) ^ 1<<bit))
		}
		return nil
	}
	return errors.New("there is no such field")
}

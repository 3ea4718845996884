package impair

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Set changes the parameter that has this key in a profile file, to a value
// spelled as it is there: Set("delay", "40ms"). A bare key changes both
// directions or both peers; "from1.delay" or "peer2.frame_cost" changes one.
// Parameters depend on each other, so call Validate after the last change.
func (p *Profile) Set(key, value string) error {
	name := strings.ReplaceAll(strings.ToLower(key), "-", "_")
	found := false
	for _, target := range p.parameters() {
		if name != target.key && name != target.table+"."+target.key {
			continue
		}
		found = true
		if err := assign(target.field, value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	if !found {
		return fmt.Errorf("unknown link parameter %q: use one of %s", key, strings.Join(Parameters(), ", "))
	}
	return nil
}

// Parameters lists the bare keys that Set takes.
func Parameters() []string {
	var keys []string
	for _, target := range new(Profile).parameters() {
		if !slices.Contains(keys, target.key) {
			keys = append(keys, target.key)
		}
	}
	return keys
}

type parameter struct {
	table, key string
	field      reflect.Value
}

func (p *Profile) parameters() []parameter {
	return slices.Concat(
		parametersOf("from1", &p.From1.Conditions), parametersOf("from2", &p.From2.Conditions),
		parametersOf("peer1", &p.Peer1), parametersOf("peer2", &p.Peer2),
		[]parameter{{"", "backstep_lead", reflect.ValueOf(&p.BackstepLead).Elem()}},
		[]parameter{{"", "linux_rules", reflect.ValueOf(&p.LinuxRules).Elem()}},
	)
}

func parametersOf[T Conditions | Peer | Phase | Trace](table string, group *T) []parameter {
	var all []parameter
	for field, value := range reflect.ValueOf(group).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		all = append(all, parameter{table, key, value})
	}
	return all
}

func assign(field reflect.Value, value string) error {
	if target, ok := reflect.TypeAssert[encoding.TextUnmarshaler](field.Addr()); ok {
		return target.UnmarshalText([]byte(value))
	}
	if field.Kind() == reflect.Bool {
		truth, err := strconv.ParseBool(compact(value))
		if err != nil {
			return fmt.Errorf("%q is neither true nor false", value)
		}
		field.SetBool(truth)
		return nil
	}
	number, err := strconv.ParseInt(compact(value), 10, 32)
	if err != nil {
		return fmt.Errorf("%q is not a whole number in range", value)
	}
	field.SetInt(number)
	return nil
}

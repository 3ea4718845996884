package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// variable is retro_variable.
type variable struct{ key, value *byte }

// maxOptionValues is RETRO_NUM_CORE_OPTION_VALUES_MAX.
const maxOptionValues = 128

// choices ends both kinds of definition.
type choices struct {
	values   [maxOptionValues]struct{ value, _ *byte }
	fallback *byte
}

// definitionV1 is retro_core_option_definition.
type definitionV1 struct {
	key, _, _ *byte
	choices
}

// definitionV2 is retro_core_option_v2_definition.
type definitionV2 struct {
	key, _, _, _, _, _ *byte
	choices
}

// optionsV2 is retro_core_options_v2.
type optionsV2 struct {
	_           *byte
	definitions *definitionV2
}

type option struct {
	values   []string
	fallback string
}

// spell finds the core's spelling of a value.
func (o option) spell(value string) (string, bool) {
	i := slices.Index(o.values, value)
	if i < 0 {
		i = slices.IndexFunc(o.values, func(v string) bool { return strings.EqualFold(v, value) })
	}
	if i < 0 {
		return o.fallback, false
	}
	return o.values[i], true
}

// options are what the core declared and what the user gave.
type options struct {
	declared map[string]option
	given    map[string]string
}

// declareVariables reads the oldest form: "Title; default|other|other".
func (o *options) declareVariables(first *variable) {
	until(first, func(v *variable) bool {
		if _, list, found := strings.Cut(goString(v.value), ";"); found && v.key != nil {
			values := strings.Split(strings.TrimLeft(list, " "), "|")
			o.declared[goString(v.key)] = option{values, values[0]}
		}
		return v.key != nil
	})
}

func (o *options) declareV1(first *definitionV1) {
	until(first, func(d *definitionV1) bool { return o.declare(d.key, &d.choices) })
}

func (o *options) declareV2(all *optionsV2) {
	if all != nil {
		until(all.definitions, func(d *definitionV2) bool { return o.declare(d.key, &d.choices) })
	}
}

func (o *options) declare(key *byte, c *choices) bool {
	if key == nil {
		return false
	}
	var declared option
	for i := 0; i < len(c.values) && c.values[i].value != nil; i++ {
		declared.values = append(declared.values, goString(c.values[i].value))
	}
	if len(declared.values) > 0 {
		declared.fallback = declared.values[0]
		declared.fallback, _ = declared.spell(goString(c.fallback))
		o.declared[goString(key)] = declared
	}
	return true
}

func (o *options) givenFor(key string) (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if strings.EqualFold(name, key) {
			return o.given[name], true
		}
	}
	return "", false
}

// value is what the core gets. It never gets a value that it did not offer.
func (o *options) value(key string) (string, bool) {
	given, isGiven := o.givenFor(key)
	declared, isDeclared := o.declared[key]
	switch {
	case !isDeclared:
		return given, isGiven
	case !isGiven:
		return declared.fallback, true
	}
	value, _ := declared.spell(given)
	return value, true
}

// changed checks the user's options, once the core has declared all of its own,
// and returns those that are not at their default.
func (o *options) changed() (map[string]string, error) {
	keys := slices.Sorted(maps.Keys(o.declared))
	changed := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		key, known := option{values: keys}.spell(name)
		if !known {
			return nil, fmt.Errorf("has no option %q; it has %d:%s", name, len(keys), o.list(keys))
		}
		value, offered := o.declared[key].spell(o.given[name])
		if !offered {
			return nil, fmt.Errorf("has no value %q for %s; choose from: %s", o.given[name], key, strings.Join(o.declared[key].values, ", "))
		}
		if value != o.declared[key].fallback {
			changed[key] = value
		}
	}
	return changed, nil
}

func (o *options) list(keys []string) string {
	var list strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&list, "\n  %s=%s", key, o.declared[key].fallback)
	}
	return list.String()
}

package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/spec"
)

// maxChoices is the most values on one axis.
const maxChoices = 100_000

// items treats a single value as a list of one, and none as an empty list.
func items(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// text writes a single value as it would be typed after a flag.
func text(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", nil
	case string:
		return strings.TrimSpace(v), nil
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), nil
	case []any, table:
		return "", errors.New(`expected a single value here; write one for each peer as "A,B"`)
	}
	return fmt.Sprint(value), nil
}

func texts(value any) (list []string, err error) {
	for _, item := range items(value) {
		one, err := text(item)
		if err != nil {
			return nil, err
		}
		list = append(list, one)
	}
	return list, nil
}

// parseChoices reads a value, a range, a table of settings, or a list of any of
// these. A table's name becomes a setting of the axis's own key, as a label.
func (r *Recipe) parseChoices(key string, value any) (choices []Settings, labelled bool, err error) {
	seen := map[string]bool{}
	for _, item := range items(value) {
		var more []Settings
		if t, ok := item.(table); ok && t["to"] == nil {
			choice, named, err := parseBundle(key, t)
			if err != nil {
				return nil, false, err
			}
			more, labelled = []Settings{choice}, labelled || named
		} else if more, err = r.parseValues(key, item); err != nil {
			return nil, false, err
		}
		for _, choice := range more {
			identity := fmt.Sprintf("%q", choice)
			if seen[identity] {
				return nil, false, fmt.Errorf("%s is listed twice", strings.Join(slices.Sorted(maps.Values(choice)), " "))
			}
			seen[identity] = true
		}
		if choices = append(choices, more...); len(choices) > maxChoices {
			return nil, false, errTooMany
		}
	}
	if choices == nil {
		return nil, false, errors.New("the list is empty")
	}
	return choices, labelled, nil
}

var errTooMany = fmt.Errorf("more than the limit of %d values on an axis", maxChoices)

func parseBundle(axis string, t table) (choice Settings, named bool, err error) {
	if t, err = flatten(t); err != nil {
		return nil, false, err
	}
	if named = t["name"] != nil; named {
		if t[axis] != nil {
			return nil, false, fmt.Errorf("an axis whose tables have a name needs a key of its own, not that of the setting %s", axis)
		}
		t[axis] = take(t, "name")
	}
	choice = Settings{}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if choice[key], err = text(t[key]); err != nil {
			return nil, false, fmt.Errorf("%s: a table is one choice of an axis, and holds no lists: put axes at the top of the recipe or under [[grid]]", key)
		}
	}
	return choice, named, checkRivals(t)
}

func (r *Recipe) parseValues(key string, item any) ([]Settings, error) {
	word, err := rangeText(item)
	if err != nil {
		return nil, err
	}
	values := []string{word}
	span, isRange, err := parseRange(word)
	switch {
	case err != nil:
		return nil, err
	case isRange && span.count > maxChoices:
		return nil, errTooMany
	case isRange:
		values = make([]string, span.count)
		for i := range values {
			values[i] = span.at(i)
		}
		if warning := fmt.Sprintf(`%s: the steps of %q miss its end, so it stops at %s: give a step that fits after "by", or list the values`,
			key, word, values[span.count-1]); span.short && !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	case key == "profile":
		if values, err = spec.ProfileNames(word, filepath.Dir(r.Path)); err != nil {
			return nil, err
		}
	}
	choices := make([]Settings, len(values))
	for i, value := range values {
		choices[i] = Settings{key: strings.TrimSpace(value)}
	}
	return choices, nil
}

// rangeText is text, with { from = 0, to = 8, step = 2 } spelled "0..8 by 2".
func rangeText(item any) (string, error) {
	t, ok := item.(table)
	if !ok {
		return text(item)
	}
	word, keys := fmt.Sprintf("%v..%v", t["from"], t["to"]), 2
	if t["step"] != nil {
		word, keys = fmt.Sprintf("%s by %v", word, t["step"]), 3
	}
	if len(t) != keys || !rangeSyntax.MatchString(word) {
		return "", errors.New(`write a range as "0..8 by 2", or as { from = 0, to = 8, step = 2 }`)
	}
	return word, nil
}

const quantity = `(-?\d{1,20}(?:\.\d{1,9})?)\s*(%|[a-zµ]*?)`

var rangeSyntax = regexp.MustCompile(`(?i)^` + quantity + `\s*\.\.\s*` + quantity + `(?:\s+(?:by|step)\s+` + quantity + `)?$`)

// span is a range, in exact decimals so that steps of 0.1 land on its end.
type span struct {
	first, step *big.Rat
	unit        string
	count       int
	// short says that the last value is not the end that was written.
	short bool
}

// parseRange reads "0..8" or "0ms..100ms by 20ms". Both ends are included.
func parseRange(word string) (_ span, isRange bool, err error) {
	parts := rangeSyntax.FindStringSubmatch(strings.ToLower(word))
	if parts == nil {
		return span{}, false, nil
	}
	var s span
	numbers, units := [3]*big.Rat{2: big.NewRat(1, 1)}, []string{parts[2], parts[4], parts[6]}
	for i := range numbers {
		if digits := parts[1+2*i]; digits != "" {
			numbers[i], _ = new(big.Rat).SetString(digits) // the syntax allows only decimals
		}
	}
	if s.unit, err = toOneUnit(numbers[:], units); err != nil {
		return s, true, fmt.Errorf("the range %q %w", word, err)
	}
	s.first, s.step = numbers[0], numbers[2]
	length := new(big.Rat).Sub(numbers[1], s.first)
	if s.step.Sign() <= 0 || length.Sign() < 0 {
		return s, true, fmt.Errorf("the range %q must rise, by a step above 0", word)
	}
	if length.Quo(length, s.step).Cmp(big.NewRat(MaxRuns, 1)) >= 0 {
		return s, true, fmt.Errorf("the range %q is longer than the limit of %d runs", word, MaxRuns)
	}
	s.count = int(new(big.Int).Quo(length.Num(), length.Denom()).Int64()) + 1
	s.short = !length.IsInt()
	return s, true, nil
}

// toOneUnit gives the unit that the numbers share. Times that each have their
// own, as in "0s..1s by 250ms", are converted to the smallest.
func toOneUnit(numbers []*big.Rat, units []string) (string, error) {
	given := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(units))), func(unit string) bool { return unit == "" })
	if len(given) < 2 {
		return cmp.Or(given...), nil
	}
	nanoseconds := func(unit string) int64 {
		length, _ := time.ParseDuration("1" + unit) // 0 for what is no unit of time
		return length.Nanoseconds()
	}
	smallest := slices.MinFunc(given, func(a, b string) int { return cmp.Compare(nanoseconds(a), nanoseconds(b)) })
	if nanoseconds(smallest) == 0 || units[2] == "" {
		return "", fmt.Errorf(`mixes %s and %s: use one unit, or give the step its own, as in "0s..1s by 250ms"`, given[0], given[1])
	}
	for i, unit := range units {
		if unit == "" && numbers[i].Sign() != 0 {
			return "", fmt.Errorf("mixes %s and %s: give each number its unit", given[0], given[1])
		}
		numbers[i].Mul(numbers[i], big.NewRat(nanoseconds(unit), nanoseconds(smallest)))
	}
	return smallest, nil
}

func (s span) at(i int) string {
	value := big.NewRat(int64(i), 1)
	value.Add(value.Mul(value, s.step), s.first)
	decimals, _ := value.FloatPrec()
	return value.FloatString(decimals) + s.unit
}

package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// numericAxis is an axis of a sweep whose values are all amounts of one thing.
type numericAxis struct {
	title string
	// values are as the recipe spells them, in the order of their numbers.
	values  []string
	numbers []float64
}

// numeric fails for an axis with a word among its values, such as auto, or with one amount spelled in two ways.
func numeric(name string, values []string) (a numericAxis, ok bool) {
	numbers, units := map[string]float64{}, map[string]bool{}
	a.title = spoken(name)
	for _, value := range values {
		number, unit, ok := sweepdir.Amount(name, value)
		if !ok {
			return a, false
		}
		if numbers[value] = number; number != 0 { // zero needs no unit
			units[unit] = true
		}
		if unit != "" {
			a.title = fmt.Sprintf("%s (%s)", spoken(name), unit)
		}
	}
	a.values = slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	for _, value := range a.values {
		a.numbers = append(a.numbers, numbers[value])
	}
	a.numbers = slices.Compact(a.numbers)
	return a, len(units) == 1 && len(a.numbers) == len(values) && len(values) > 1
}

// finest keeps ticks off the fractions between whole values, such as half a frame of delay.
func (a numericAxis) finest() float64 {
	if slices.ContainsFunc(a.numbers, func(n float64) bool { return n != math.Trunc(n) }) {
		return math.SmallestNonzeroFloat32
	}
	return 1
}

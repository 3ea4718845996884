package fuzz

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// shrink simplifies a recipe for as long as it still fails.
func shrink(r recipe, fails func(recipe) bool) recipe {
	for shrunk := true; shrunk; {
		shrunk = false
		for candidate := range r.simpler() {
			if shrunk = fails(candidate); shrunk {
				r = candidate
				break
			}
		}
	}
	return r
}

// amount matches a number whose lowering makes a match milder or shorter. Rates,
// queues and periods are written in other units, and so are left alone.
var amount = regexp.MustCompile(`(^\d+$)|(\d+)(?:ms|us|%)`)

// simpler yields each recipe with one setting less, then each with one smaller.
// Some are not valid.
func (r recipe) simpler() iter.Seq[recipe] {
	return func(yield func(recipe) bool) {
		for i := range r {
			// Without its frames a match would grow back to full length.
			if r[i].Name != "frames" && !yield(slices.Delete(slices.Clone(r), i, i+1)) {
				return
			}
		}
		for i := range r {
			for _, value := range smallerValues(r[i].Name, r[i].Value) {
				candidate := slices.Clone(r)
				candidate[i].Value = value
				if !yield(candidate) {
					return
				}
			}
		}
	}
}

func smallerValues(name, value string) (values []string) {
	if name == "seed" {
		return nil
	}
	if first, second, each := strings.Cut(value, ","); each && !strings.Contains(value, "=") {
		values = append(values, first, second)
	}
	if fewer := strings.LastIndex(value, "/"); fewer > strings.LastIndex(value, ",") {
		values = append(values, value[:fewer])
	}
	for _, at := range amount.FindAllStringSubmatchIndex(value, -1) {
		from, to := max(at[2], at[4]), max(at[3], at[5]) // the group that did not match is -1
		n, _ := strconv.Atoi(value[from:to])
		for _, smaller := range []int{n / 2, n * 7 / 8} {
			// Zero is not always smaller: a phase of that duration never ends.
			if smaller > 0 {
				values = append(values, value[:from]+strconv.Itoa(smaller)+value[to:])
			}
		}
	}
	return values
}

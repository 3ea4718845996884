package figure

import (
	"cmp"
	"slices"
)

// Frontier keeps the items that no other matches in both costs and beats in
// one, by rising lag. Of equal items it keeps the first.
func Frontier[T any](items []T, costs func(T) (lag, cpu float64)) []T {
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, func(a, b T) int {
		lagA, cpuA := costs(a)
		lagB, cpuB := costs(b)
		return cmp.Or(cmp.Compare(lagA, lagB), cmp.Compare(cpuA, cpuB))
	})
	var frontier []T
	var least float64
	for i, item := range sorted {
		if _, cpu := costs(item); i == 0 || cpu < least {
			frontier, least = append(frontier, item), cpu
		}
	}
	return frontier
}

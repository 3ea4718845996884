package recording

import (
	"slices"
	"strings"
)

// findLabels looks for a column that tells links apart though its name does not
// say so, and makes it one of the link's two ends.
func (t *tableReader) findLabels() {
	varies := func(c *column) bool { return c != nil && len(c.labels()) > 1 }
	if varies(t.source) || varies(t.target) {
		return
	}
	free := t.where(func(c *column) bool {
		return !slices.Contains([]*column{t.delay, t.time, t.sequence, t.source, t.target, t.unitColumn}, c) &&
			!slices.ContainsFunc(t.witnesses, func(w *witness) bool { return w.index == c.index })
	})
	i := slices.IndexFunc(free, func(c *column) bool { return c.partsLinks(t.time) })
	if i < 0 && t.hosts.chooses() && t.source == nil && t.target == nil {
		i = slices.IndexFunc(free, func(c *column) bool { return slices.ContainsFunc(c.cells, t.hosts.isWanted) })
	}
	if i < 0 {
		return
	}
	if t.labels = free[i]; t.target == nil {
		t.target = t.labels
	} else {
		t.source = t.labels
	}
}

// labels are the different values of a column.
func (c column) labels() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(c.cells), isBlank))))
}

// partsLinks reports whether the column's values take turns, or share the same times.
func (c column) partsLinks(times *column) bool {
	labels := c.labels()
	if len(labels) < 2 || len(c.cells) < 2*len(labels) || c.unit != 0 || c.hasDates() {
		return false
	}
	// Measures, and the count of a run's tries, are no names.
	isMeasure := func(cell string) bool { return isFigure(cell) && strings.Trim(cell, "0123456789") != "" }
	if slices.ContainsFunc(labels, isMeasure) || c.counts() && !c.hasAny([]string{"id"}) {
		return false
	}
	return c.takesTurns(len(labels)) || times != nil && c.sharesTimes(len(labels), times)
}

// nearlyAll allows for a row that is missing now and then.
func nearlyAll(part, whole int) bool { return 10*part >= 9*whole }

func (c column) takesTurns(labels int) bool {
	const enoughRounds = 3
	changes, returns := 0, 0
	for i := labels; i < len(c.cells); i++ {
		if c.cells[i] != c.cells[i-1] {
			changes++
		}
		if c.cells[i] == c.cells[i-labels] {
			returns++
		}
	}
	return len(c.cells) >= enoughRounds*labels && nearlyAll(min(changes, returns), len(c.cells)-labels)
}

// sharesTimes reports whether times repeat, but hardly ever under one label.
func (c column) sharesTimes(labels int, times *column) bool {
	if len(times.cells) != len(c.cells) {
		return false
	}
	rowsAt, pairs, most := map[string]int{}, map[[2]string]bool{}, 0
	for i, at := range times.cells {
		rowsAt[at]++
		pairs[[2]string{at, c.cells[i]}], most = true, max(most, rowsAt[at])
	}
	repeats := len(c.cells) - len(rowsAt)
	return 4*repeats >= len(c.cells) && labels <= 2*most && nearlyAll(len(pairs)-len(rowsAt), repeats)
}

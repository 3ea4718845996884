package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/spec"
)

// Keep is how much of each run stays on disk.
type Keep string

// Each Keep includes those before it.
const (
	Summaries Keep = "summaries"
	Logs      Keep = "logs"
	Timings   Keep = "timings"
)

// Settings are values by key, both as text.
type Settings map[string]string

// Axis is a list of choices, each of which gives one setting or several.
type Axis struct {
	Key     string
	Choices []Settings
}

// Grid is every combination of its axes' choices, times its seeds.
type Grid struct {
	Fixed Settings
	// Axes go from the slowest to the fastest. Cells are compared along the last.
	Axes []Axis
	// Labels are the keys that only name a choice, and set nothing.
	Labels []string
	Seeds  Seeds
	Keep   Keep
}

// MaxRuns is the most runs in a sweep.
const MaxRuns = 10_000_000

// Cells counts the combinations. Past MaxRuns it stops counting.
func (g Grid) Cells() int {
	cells := int64(1)
	for _, axis := range g.Axes {
		cells = min(cells*int64(len(axis.Choices)), MaxRuns+1)
	}
	return int(cells)
}

// Cell gives the settings of a combination, and the combination that it is
// compared with: the same but for the last axis, which has its first choice.
func (g Grid) Cell(n int) (settings Settings, baseline int) {
	settings, baseline = maps.Clone(g.Fixed), n
	if len(g.Axes) > 0 {
		baseline -= n % len(g.Axes[len(g.Axes)-1].Choices)
	}
	for _, axis := range slices.Backward(g.Axes) {
		override(settings, axis.Choices[n%len(axis.Choices)])
		n /= len(axis.Choices)
	}
	return settings, baseline
}

// rivals are keys that say the same thing in different ways.
var rivals = append(spec.Rivals(), []string{"seeds", "seed"})

// rivalsOf includes the key itself.
func rivalsOf(key string) []string {
	for _, group := range rivals {
		if slices.Contains(group, key) {
			return group
		}
	}
	return []string{key}
}

// override copies over into base, and removes from base what over says in another way.
func override[V any](base, over map[string]V) {
	for key := range over {
		for _, rival := range rivalsOf(key) {
			delete(base, rival)
		}
	}
	maps.Copy(base, over)
}

func checkRivals(t table) error {
	for _, group := range rivals {
		given := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return t[key] == nil })
		if len(given) > 1 {
			return fmt.Errorf("give %s or %s, not both", given[0], given[1])
		}
	}
	return nil
}

// order puts the game first, then the link and the players, and the netcode's
// settings last. Any other key goes where the * is.
var order = []string{
	"game", "sim", "core", "rom", "region", "load_state", "sram", "link", "profile", "netem", "trace", "*",
	"costs", "bot", "inputs", "protocol", "predictor", "save_interval", "input_delay", "prediction_limit",
}

// CompareKeys orders settings, so that a sweep does not depend on the order of its recipe's lines.
func CompareKeys(a, b string) int {
	rank := func(key string) int {
		if i := slices.Index(order, key); i >= 0 {
			return i
		}
		return slices.Index(order, "*")
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func (a Axis) keys() []string {
	all := Settings{}
	for _, choice := range a.Choices {
		maps.Copy(all, choice)
	}
	return slices.SortedFunc(maps.Keys(all), CompareKeys)
}

// lead is the setting by which the axis is ordered among others.
func (a Axis) lead() string {
	keys := a.keys()
	if len(keys) > 1 {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == a.Key })
	}
	return append(keys, a.Key)[0]
}

func (r *Recipe) parseGrid(shared, own table) (Grid, error) {
	if err := cmp.Or(checkRivals(shared), checkRivals(own)); err != nil {
		return Grid{}, err
	}
	t := maps.Clone(shared)
	override(t, own)
	g := Grid{Fixed: Settings{}}
	compare, compareErr := text(take(t, "compare"))
	if err := cmp.Or(compareErr, g.takeKeep(t), g.Seeds.take(t)); err != nil {
		return Grid{}, err
	}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if err := r.add(&g, key, t[key]); err != nil {
			return Grid{}, fmt.Errorf("%s: %w", key, err)
		}
	}
	slices.SortStableFunc(g.Axes, func(a, b Axis) int { return CompareKeys(a.lead(), b.lead()) })
	return g, cmp.Or(g.checkOverlap(), g.compareAlong(keyName(compare), own["compare"] != nil || len(own) == 0))
}

func (g *Grid) takeKeep(t table) error {
	word, err := text(take(t, "keep"))
	g.Keep = cmp.Or(Keep(strings.ToLower(word)), Logs)
	if err != nil || !slices.Contains([]Keep{Summaries, Logs, Timings}, g.Keep) {
		return fmt.Errorf("keep: use %q, %q or %q", Summaries, Logs, Timings)
	}
	return nil
}

func (r *Recipe) add(g *Grid, key string, value any) error {
	if slices.Contains(headingKeys, key) {
		return errors.New("it describes the whole recipe: move it above the first line in brackets")
	}
	choices, labelled, err := r.parseChoices(key, value)
	switch {
	case err != nil:
		return err
	case labelled:
		g.Labels = append(g.Labels, key)
	}
	if _, plain := choices[0][key]; len(choices) == 1 && plain && !labelled {
		g.Fixed[key] = choices[0][key]
	} else {
		g.Axes = append(g.Axes, Axis{key, choices})
	}
	return nil
}

// checkOverlap refuses two axes of one setting, since one would undo the other.
func (g *Grid) checkOverlap() error {
	owners := map[string]string{}
	for _, axis := range g.Axes {
		for _, key := range axis.keys() {
			setting := rivalsOf(key)[0]
			if owner, taken := owners[setting]; taken && owner != axis.Key {
				return fmt.Errorf("the axes %s and %s both decide %s: keep one, or make two grids", owner, axis.Key, key)
			}
			owners[setting] = axis.Key
		}
	}
	return nil
}

// compareAlong moves an axis to the end. A grid that only inherits the key need not have the axis.
func (g *Grid) compareAlong(key string, needed bool) error {
	i := slices.IndexFunc(g.Axes, func(a Axis) bool { return a.Key == key })
	switch {
	case i >= 0:
		axis := g.Axes[i]
		g.Axes = append(slices.Delete(g.Axes, i, i+1), axis)
	case key != "" && needed:
		return fmt.Errorf("compare: %s is not an axis: name a key that has a list or a range", key)
	}
	return nil
}

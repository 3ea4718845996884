package spec

import (
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
)

// Setting is a name and a value, as on run's command line.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Settings are what a user gave, in order.
type Settings []Setting

// All lists the values given for a setting.
func (given Settings) All(name string) (values []string) {
	for _, one := range given {
		if flagName(one.Name) == name {
			values = append(values, one.Value)
		}
	}
	return values
}

// Last is the value that counts, or empty if none was given.
func (given Settings) Last(name string) string {
	values := append([]string{""}, given.All(name)...)
	return values[len(values)-1]
}

// Without is a copy that lacks the named settings.
func (given Settings) Without(names ...string) Settings {
	return slices.DeleteFunc(slices.Clone(given), func(one Setting) bool { return slices.Contains(names, flagName(one.Name)) })
}

// With is a copy in which a setting has this one value.
func (given Settings) With(name, value string) Settings {
	return append(given.Without(name), Setting{name, value})
}

// Set changes a part of the Spec to a value written as on run's command line. The
// name is a row of the table, or a key of a profile file, as in "loss" or
// "from1.delay". Setting "profile" or "netem" replaces the whole profile, so do
// that first. Call Validate after the last change.
func (s *Spec) Set(name, value string) error {
	value = strings.TrimSpace(value)
	if row, _ := Find(name); row.set != nil {
		return row.set(s, value)
	}
	return s.setLink(flagName(name), value)
}

// Get is a setting's value as Set takes it, or empty for an unknown name. A
// profile and a bot are given by their names.
func (s Spec) Get(name string) string {
	if row, _ := Find(name); row.get != nil {
		return row.get(&s)
	}
	return s.getLink(flagName(name))
}

// Check reports whether a value is well written, whatever the other settings
// are. It opens no file.
func Check(name, value string) error {
	if row, _ := Find(name); row.take != nil {
		return row.take(&sources{}, strings.TrimSpace(value))
	}
	s := defaults(1)
	// Any number of players may yet be given, so a list is taken to have one value for each.
	s.SetGame(&sim.Game{Description: sim.Description{Seats: strings.Count(value, ",") + 1}})
	return s.Set(name, value)
}

func flagName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

func keyName(flag string) string { return strings.ReplaceAll(flag, "-", "_") }

// Shared lists the settings on which two real peers must agree, in a fixed
// order. Compare their games with Game.Match. The rest is each peer's own affair.
func (s Spec) Shared() []Setting {
	var list []Setting
	for _, row := range table {
		if row.shared {
			list = append(list, Setting{row.Name, row.get(&s)})
		}
	}
	return list
}

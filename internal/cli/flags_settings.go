package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
)

// settingFlags are flags made from the rows of spec's table. They hold what was
// typed, in order, for the resolver.
type settingFlags struct {
	given spec.Settings
	cmd   *cobra.Command
	// manyLinks lets links of every kind be named side by side.
	manyLinks bool
}

// The settings that each kind of command takes.
var (
	soloSettings  = settingsAbout(spec.Game, spec.Length, spec.Players, spec.Core, spec.Programs)
	linkSettings  = settingsAbout(spec.Link, spec.Recorded)
	matchSettings = slices.Concat(soloSettings, linkSettings, settingsAbout(spec.Netcode))
	// contentSettings are what a log cannot carry of its game.
	contentSettings = []string{"rom", "firmware", "symbols", "core", "core-system", "core-timeout", "game-cmd", "game-dir", "program-timeout"}
)

func settingsAbout(topics ...spec.Topic) (names []string) {
	for _, row := range spec.Table() {
		if slices.Contains(topics, row.Topic) {
			names = append(names, row.Name)
		}
	}
	return names
}

func without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// add declares the settings in the lists. A command calls it once.
func (f *settingFlags) add(cmd *cobra.Command, lists ...[]string) {
	f.cmd = cmd
	names := slices.Concat(lists...)
	for _, row := range spec.Table() {
		if slices.Contains(names, row.Name) {
			f.declare(cmd, row)
		}
	}
	for _, rivals := range spec.Rivals() {
		if taken := slices.DeleteFunc(rivals, func(name string) bool { return !slices.Contains(names, name) }); len(taken) > 1 &&
			(!f.manyLinks || !slices.Equal(taken, spec.LinkKinds())) {
			cmd.MarkFlagsMutuallyExclusive(taken...)
		}
	}
}

func (f *settingFlags) declare(cmd *cobra.Command, row spec.Row) {
	usage := row.Usage
	if row.Form == spec.Repeated {
		usage += "; repeatable"
	}
	flag := cmd.Flags().VarPF(settingValue{f, row}, row.Name, "", usage)
	flag.Annotations = map[string][]string{settingAnnotation: {string(row.Topic)}}
	if !row.Common {
		flag.Annotations[topicAnnotation] = []string{string(row.Topic)}
	}
	if row.Form == spec.Switch {
		flag.NoOptDefVal = "true"
	}
	if row.Choices != nil {
		completeWith(cmd, row.Name, row.Choices...)
	}
}

type settingValue struct {
	flags *settingFlags
	row   spec.Row
}

func (v settingValue) String() string { return cmp.Or(v.flags.given.Last(v.row.Name), v.row.Default()) }

// GetSlice lists the values as they were typed.
func (v settingValue) GetSlice() []string { return v.flags.given.All(v.row.Name) }

func (v settingValue) Type() string {
	if v.row.Form == spec.Switch {
		return "bool"
	}
	return "value"
}

func (v settingValue) Set(text string) error {
	v.flags.given = append(v.flags.given, spec.Setting{Name: v.row.Name, Value: text})
	if text == "" {
		return nil // refuseEmptyFlags has a better message
	}
	return spec.Check(v.row.Name, text)
}

// isOn reports whether a switch is set.
func (f *settingFlags) isOn(name string) bool {
	on, _ := strconv.ParseBool(f.given.Last(name))
	return on
}

func newResolver() *spec.Resolver { return &spec.Resolver{ReadInputs: store.Inputs} }

// resolver is one for work that may take a while.
func (f *settingFlags) resolver() *spec.Resolver {
	r := newResolver()
	r.Context = f.cmd.Context()
	return r
}

func (f *settingFlags) source() sim.Source { return newResolver().Source(f.given) }

// solo resolves the settings for one machine, and prints their warnings.
func (f *settingFlags) solo(cmd *cobra.Command) (spec.Job, error) {
	job, err := f.resolver().Solo(f.given)
	warnOnce(cmd, job.Warnings)
	return job, settingError(err)
}

// matches resolves a match for each link. It prints how a trace was read, but no warnings.
func (f *settingFlags) matches() ([]spec.Job, error) {
	jobs, err := f.resolver().Matches(f.given)
	if err == nil {
		printTraceReadings(f.cmd, jobs[0].TraceReading())
	}
	return jobs, settingError(err)
}

// settingError makes a fault in the settings wrong usage, worded with flags.
func settingError(err error) error {
	if fault, ok := errors.AsType[*spec.Error](err); ok {
		return usageErrorf("%s", fault.Describe(func(name string) string { return "--" + name }))
	}
	return err
}

// warnOnce prints each distinct warning of the lists.
func warnOnce(cmd *cobra.Command, lists ...[]string) {
	all := slices.Concat(lists...)
	for i, warning := range all {
		if !slices.Contains(all[:i], warning) {
			warnf(cmd, "%s", warning)
		}
	}
}

// completeWith offers a flag's values to the shell.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	directive := cobra.ShellCompDirectiveNoFileComp
	if strings.Contains(cmd.Flag(flag).Usage, "NAME|FILE") {
		directive = cobra.ShellCompDirectiveDefault
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)))
}

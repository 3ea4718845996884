package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/profiles"
)

const (
	allProfiles    = "all"
	defaultProfile = "natural"
)

// linkFlags choose the link, or several.
type linkFlags struct {
	profiles []string
	netem    string
	trace    string
	interval time.Duration
	oneWay   bool
	changes  []string
	phases   settingFlags
}

// link is a profile as it was named, before --set and --phase.
type link struct {
	profile impair.Profile
	// args are the flags that select it again.
	args []string
}

func (f *linkFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.profiles, "profile", nil, "the link's `NAME|FILE`, a comma list of them, or all (default "+defaultProfile+")")
	completeWith(cmd, "profile", append(profiles.Names(), allProfiles)...)
	f.addUnnamed(cmd)
	cmd.MarkFlagsMutuallyExclusive("profile", "netem", "trace")
	flags.StringArrayVar(&f.changes, "set", nil, "change a `KEY=VALUE` of the profile, as in loss=5% or from1.delay=80ms; repeatable")
	f.phases.declare(cmd, "phase", "add a timed `PHASE`, as in start=5s,duration=2s,loss=100%; repeatable")
}

// addUnnamed declares only the links that are not profiles: --netem and --trace.
func (f *linkFlags) addUnnamed(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.netem, "netem", "", "the link in the `WORDS` of tc netem, as in \"delay 40ms 20ms loss 2%\"")
	flags.StringVar(&f.trace, "trace", "", "replay the link recorded in `FILE`: ping's output, or a table with a delay column")
	flags.DurationVar(&f.interval, "trace-interval", 0, "the `TIME` between the trace's probes, if it does not say")
	flags.BoolVar(&f.oneWay, "trace-one-way", false, "the trace holds one-way delays, not round trips")
}

// links loads the links, in the order given.
func (f *linkFlags) links() ([]link, error) {
	switch {
	case f.trace != "":
		return f.traceLink()
	case f.interval != 0 || f.oneWay:
		return nil, usageErrorf("--trace-interval and --trace-one-way need --trace")
	case f.netem != "":
		profile, err := impair.ParseNetem(f.netem)
		return []link{{profile, []string{"--netem", f.netem}}}, withStatus(statusUsage, err)
	}
	var links []link
	for _, name := range f.profileNames() {
		profile, err := profiles.Load(name)
		if err != nil {
			return nil, err
		}
		links = append(links, link{profile, []string{"--profile", name}})
	}
	return links, nil
}

func (f *linkFlags) profileNames() []string {
	var names []string
	for _, name := range f.profiles {
		meant := []string{strings.TrimSpace(name)}
		if strings.EqualFold(meant[0], allProfiles) {
			meant = profiles.Names()
		}
		for _, name := range meant {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return []string{defaultProfile}
	}
	return names
}

func (f *linkFlags) traceLink() ([]link, error) {
	args := []string{"--trace", f.trace}
	if f.interval != 0 {
		args = append(args, "--trace-interval", f.interval.String())
	}
	if f.oneWay {
		args = append(args, "--trace-one-way")
	}
	profile, err := impair.ReadTrace(f.trace, impair.TraceOptions{Interval: f.interval, OneWay: f.oneWay})
	return []link{{profile, args}}, err
}

// apply gives a spec the link, changed by --set and --phase. Call it before costFlags.apply.
func (f *linkFlags) apply(l link, s *spec.Spec) error {
	s.Profile = l.profile
	s.Profile.Name = cmp.Or(s.Profile.Name, strings.TrimPrefix(l.args[0], "--"))
	for _, change := range f.changes {
		key, value, found := strings.Cut(change, "=")
		if !found {
			return usageErrorf("--set %s: write KEY=VALUE, as in loss=5%%", change)
		}
		if err := s.Profile.Set(strings.TrimSpace(key), value); err != nil {
			return usageErrorf("--set: %w", err)
		}
	}
	return f.phases.apply(s)
}

package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/linkreport"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

type showProfileFlags struct {
	link    settingFlags
	timeout time.Duration
	seed    uint64
	toml    bool
}

func newProfilesShowCommand() *cobra.Command {
	var f showProfileFlags
	cmd := &cobra.Command{
		Use:   "show [NAME|FILE]",
		Short: "Show a link's settings, and the round trip and loss that result",
		Example: `  snesbench profiles show satellite
  snesbench profiles show wifi --toml > mine.toml
  snesbench profiles show --netem "delay 40ms 20ms loss 2%"
  snesbench profiles show --trace ping.txt --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(profiles.BuiltIn(), cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.show(cmd, args) },
	}
	f.link.add(cmd, without(linkSettings, "profile"))
	flags := cmd.Flags()
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "warn of gaps that would outlast this time-out")
	flags.Uint64Var(&f.seed, "seed", spec.DefaultSeed, "fixes the link's draws")
	flags.BoolVar(&f.toml, "toml", false, "print only the profile, as a file to edit")
	return cmd
}

func (f *showProfileFlags) open(args []string) (spec.Job, error) {
	given := f.link.given
	named := slices.Concat(args, given.All("netem"), given.All("trace"))
	if len(named) > 1 || len(named) == 0 && given.Last("capacity") == "" || slices.Contains(args, spec.AllProfiles) {
		return spec.Job{}, usageErrorf("name one link: a profile, --netem, --trace or --capacity")
	}
	if len(args) > 0 {
		given = given.With("profile", args[0])
	}
	job, err := newResolver().Link(given)
	return job, settingError(err)
}

func (f *showProfileFlags) show(cmd *cobra.Command, args []string) error {
	if f.toml && wantsJSON(cmd) {
		return usageErrorf("give --toml or --json, not both")
	}
	job, err := f.open(args)
	if err != nil {
		return err
	}
	profile := job.Spec.Profile
	report := linkreport.New(profile, f.seed)
	if f.toml {
		printTraceReadings(cmd, job.TraceReading())
	}
	if len(args) > 0 {
		report.Note = profiles.Note(args[0])
	}
	report.Warnings = append(report.Warnings, slices.Concat(job.Warnings, profile.Warnings(f.timeout))...)
	for _, warning := range report.Warnings {
		warnf(cmd, "%s", warning)
	}
	settings := profile
	if !f.toml {
		settings.Name, settings.Description, settings.Source, settings.Trace, settings.Capacity = "", "", "", nil, nil
	}
	text, err := settings.TOML()
	if err != nil {
		return err
	}
	return printResult(cmd, report, func(w io.Writer) {
		if f.toml {
			fmt.Fprintf(w, "%s", text)
			return
		}
		writeLink(w, report, text)
	})
}

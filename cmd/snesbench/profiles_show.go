package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/profiles"
)

type showProfileFlags struct {
	netem, trace string
	options      impair.TraceOptions
	timeout      time.Duration
	seed         uint64
	toml         bool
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
		ValidArgsFunction: cobra.FixedCompletions(profiles.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.show(cmd, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.netem, "netem", "", "show the link that these `OPTIONS` of tc netem make")
	flags.StringVar(&f.trace, "trace", "", "show the link recorded in `FILE`: ping's output, or a table with a delay column")
	flags.DurationVar(&f.options.Interval, "trace-interval", 0, "the time between the probes of --trace, if it does not say")
	flags.BoolVar(&f.options.OneWay, "trace-one-way", false, "the values of --trace are one-way delays, not round trips")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "warn of gaps that would outlast this time-out")
	flags.Uint64Var(&f.seed, "seed", defaultSeed, "fixes the link's draws")
	flags.BoolVar(&f.toml, "toml", false, "print only the profile, as a file to edit")
	return cmd
}

func (f *showProfileFlags) open(cmd *cobra.Command, args []string) (impair.Profile, error) {
	netem, trace := cmd.Flags().Changed("netem"), cmd.Flags().Changed("trace")
	switch {
	case !trace && f.options != impair.TraceOptions{}:
		return impair.Profile{}, usageErrorf("--trace-interval and --trace-one-way need --trace")
	case len(args) == 1 && !netem && !trace:
		return profiles.Load(args[0])
	case len(args) == 1 || netem == trace:
		return impair.Profile{}, usageErrorf("name one link: a profile, --netem or --trace")
	case trace:
		return impair.ReadTrace(f.trace, f.options)
	}
	profile, err := impair.ParseNetem(f.netem)
	if err != nil {
		err = withStatus(statusUsage, err)
	}
	return profile, err
}

func (f *showProfileFlags) show(cmd *cobra.Command, args []string) error {
	if f.toml && wantsJSON(cmd) {
		return usageErrorf("give --toml or --json, not both")
	}
	profile, err := f.open(cmd, args)
	if err != nil {
		return err
	}
	report := reportLink(profile, f.seed)
	report.Warnings = append(report.Warnings, profile.Warnings(f.timeout)...)
	for _, warning := range report.Warnings {
		warnf(cmd, "%s", warning)
	}
	settings := profile
	if !f.toml {
		settings.Name, settings.Description, settings.Source, settings.Trace = "", "", "", nil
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
		report.write(w, text)
	})
}

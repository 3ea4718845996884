package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/profiles"
)

type showProfileFlags struct {
	link    linkFlags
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
		ValidArgsFunction: cobra.FixedCompletions(profiles.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.show(cmd, args) },
	}
	f.link.addUnnamed(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "warn of gaps that would outlast this time-out")
	flags.Uint64Var(&f.seed, "seed", defaultSeed, "fixes the link's draws")
	flags.BoolVar(&f.toml, "toml", false, "print only the profile, as a file to edit")
	return cmd
}

func (f *showProfileFlags) open(cmd *cobra.Command, args []string) (impair.Profile, error) {
	given := slices.DeleteFunc(append([]string{f.link.netem, f.link.trace}, args...), func(value string) bool { return value == "" })
	if len(given) != 1 || slices.Contains(args, allProfiles) {
		return impair.Profile{}, usageErrorf("name one link: a profile, --netem or --trace")
	}
	f.link.profiles = args
	links, err := f.link.links()
	if err != nil {
		return impair.Profile{}, err
	}
	return links[0].profile, nil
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

package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/linkreport"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

func init() { register(newProfilesCommand) }

func newProfilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "profiles",
		Short:   "List the built-in link profiles",
		Long:    "List the built-in link profiles, with the round trip and loss that a match meets on each.",
		Example: "  snesbench profiles\n  snesbench profiles show combined",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return listProfiles(cmd) },
	}
	cmd.AddCommand(newProfilesShowCommand())
	return cmd
}

func listProfiles(cmd *cobra.Command) error {
	var reports []linkreport.Report
	list := table{textColumns: 2}
	list.add("profile", "link", "median RTT", "99% RTT", "loss each way")
	for _, name := range profiles.BuiltIn() {
		profile, err := profiles.Load(name)
		if err != nil {
			return err
		}
		r := linkreport.New(profile, spec.DefaultSeed)
		r.Note = profiles.Note(name)
		reports = append(reports, r)
		about := profile.Description
		if r.Note != "" {
			about += " (" + r.Note + ")"
		}
		list.add(name, about, fmt.Sprintf("%.1f ms", r.RTTMedianMS), fmt.Sprintf("%.1f ms", r.RTTP99MS),
			fmt.Sprintf("%.2f%%", r.LossEachWayPct()))
	}
	return printResult(cmd, reports, func(w io.Writer) { list.write(w) })
}

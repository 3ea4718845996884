package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/report"
	"github.com/snesbench/snesbench/internal/store"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	var options report.Options
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Draw runs and sweeps as one HTML page",
		Long: `Draw runs, sweeps, the two folders of a real match, datasets, what link wrote, or
folders of those as one HTML page that needs no network. A run gets its verdict,
timeline and costs; a sweep its means with intervals, curves along a numeric axis,
heat maps of delay against limit, and the frontier of lag against CPU.`,
		Example: `  snesbench report my-run
  snesbench report my-sweep host guest --out findings.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if options.Out == "" {
				return usageErrorf("--out needs a file's name")
			}
			set, err := store.FindWithLinks(cmd.Context(), paths)
			if err != nil {
				return datasetStatus(err)
			}
			defer set.Close()
			page, err := report.Save(cmd.Context(), set, options)
			if err != nil {
				return err
			}
			for _, warning := range set.Warnings {
				warnf(cmd, "%s", warning)
			}
			return printResult(cmd, page, func(w io.Writer) { fmt.Fprintln(w, page.Path) })
		},
	}
	cmd.Flags().StringVar(&options.Out, "out", "report.html", "write the page to `FILE`")
	cmd.Flags().BoolVar(&options.Force, "force", false, "replace --out even if it is not an earlier report")
	cmd.Flags().StringVar(&options.Title, "title", "", "the page's `TITLE` (default the first run's or sweep's)")
	return cmd
}

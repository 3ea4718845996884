package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/store"
)

func init() { register(newExportCommand) }

// formatFlags are those that only one format uses.
var formatFlags = []struct {
	format export.Format
	names  []string
}{
	{export.Tar, []string{"with-states", "with-rom", "title", "author", "licence"}},
	{export.Elastic, []string{"index"}},
	{export.Parquet, []string{"observe"}},
}

func newExportCommand() *cobra.Command {
	var options export.Options
	var observed observeFlags
	cmd := &cobra.Command{
		Use:   "export PATH...",
		Short: "Write runs and sweeps as CSV, Parquet, a dataset or a bulk file",
		Long: `Write runs, sweeps, the two folders of a real match, datasets, what link wrote,
or folders of those as:

  csv      summary.csv, a row a peer and run, safe to open in a spreadsheet
  parquet  typed tables of runs, peers, frames, rollbacks, checksums and more, joined by run_id
  tar      a .tar.zst of the logs, recipe, dictionary and digests, which replay checks
  elastic  bulk.ndjson and mapping.json, for Elasticsearch and OpenSearch

--observe plays each match again, and adds observations.parquet: the picture or memory
after so many frames, beside the inputs that were pressed next. It also takes movies and
inputs files, with the flags of their game.

Host timings, saved states and ROMs are left out unless you ask for them.`,
		Example: `  snesbench export runs --out tables
  snesbench export host guest --format parquet --timings --out tables
  snesbench export runs --observe picture,wram:0-0x1fff --every 4 --out tables
  snesbench export my-sweep --format tar --out my-sweep.tar.zst`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := settleExport(cmd, &options); err != nil {
				return err
			}
			paths, err := observed.split(cmd, paths)
			if err != nil {
				return err
			}
			set, err := store.FindWithLinks(cmd.Context(), paths)
			if err != nil {
				return err
			}
			defer set.Close()
			if options.Observations, err = observed.observations(set, paths); err != nil {
				return err
			}
			bar := newProgress(cmd, "export", set.Len()+len(observed.recordings), "runs")
			options.Progress, options.Read = bar.set, observed.read()
			result, err := export.Write(cmd.Context(), set, options)
			bar.finish()
			if err != nil {
				return replayStatus(err)
			}
			for _, warning := range result.Warnings {
				warnf(cmd, "%s", warning)
			}
			if result.WithoutStart > 0 {
				warnf(cmd, "%d of the runs began from a saved state or save file, which is left out: add --with-states if others may have it, or they cannot replay those runs", result.WithoutStart)
			}
			return printResult(cmd, result, func(w io.Writer) { writeExported(w, result, options.Observations != nil) })
		},
	}
	observed.add(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Format), "format", "", "`FORMAT`: "+strings.Join(export.Formats, ", ")+" (default by --out's ending, else csv)")
	flags.StringVar(&options.Out, "out", "", "write into the folder `PATH`, or to a .csv, .ndjson or .tar.zst of that name (default "+export.DefaultOut+")")
	flags.BoolVar(&options.Force, "force", false, "replace the files of an earlier export")
	flags.BoolVar(&options.Timings, "timings", false, "add what the hosts measured, which differs from run to run")
	flags.StringVar(&options.Index, "index", export.DefaultIndex, "elastic: the index's `NAME`")
	flags.BoolVar(&options.States, "with-states", false, "tar: add starting states, save files and the states of a desync")
	flags.StringArrayVar(&options.ROMs, "with-rom", nil, "tar: add this ROM `FILE`, if it is yours to share (repeatable)")
	flags.StringVar(&options.Title, "title", "", "tar: the dataset's `TITLE` (default the recipe's)")
	flags.StringArrayVar(&options.Authors, "author", nil, "tar: an author's `NAME` (repeatable; default the recipe's)")
	flags.StringVar(&options.Licence, "licence", "", "tar: the dataset's `LICENCE` (default the recipe's)")
	completeWith(cmd, "format", export.Formats...)
	return cmd
}

// settleExport also refuses a flag that the format would ignore.
func settleExport(cmd *cobra.Command, options *export.Options) error {
	if cmd.Flags().Changed("observe") && options.Format == "" {
		options.Format = export.Parquet
	}
	if err := options.Settle(); err != nil {
		return withStatus(statusUsage, err)
	}
	for _, own := range formatFlags {
		if i := slices.IndexFunc(own.names, cmd.Flags().Changed); i >= 0 && options.Format != own.format {
			return usageErrorf("--%s is only for --format %s", own.names[i], own.format)
		}
	}
	return nil
}

func writeExported(w io.Writer, result export.Result, observed bool) {
	t := table{textColumns: 1}
	for _, file := range result.Files {
		t.add(file.Path, fmt.Sprint(file.Bytes, " bytes"))
	}
	t.write(w)
	if observed {
		fmt.Fprintf(w, "observations exported: %d\n", result.Observations)
	}
	if result.Runs > 0 || result.Links+result.Observed == 0 {
		fmt.Fprintf(w, "runs exported: %d\n", result.Runs)
	}
	if len(result.RecipeNeeds) > 0 {
		fmt.Fprintln(w, "to play its recipe again, one also needs:", strings.Join(result.RecipeNeeds, ", "))
	}
	if result.Links > 0 {
		fmt.Fprintf(w, "links exported: %d\n", result.Links)
	}
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
)

func init() { register(newExportCommand) }

var exportFormats = []string{string(export.CSV), string(export.Parquet), string(export.Tar), string(export.Elastic)}

// exportEndings choose the format. The foreign ones would make a folder of CSV under a misleading name.
var (
	exportEndings  = map[string]export.Format{".zst": export.Tar, ".ndjson": export.Elastic, ".parquet": export.Parquet}
	foreignEndings = []string{".tar", ".gz", ".tgz", ".zip", ".xlsx", ".xls", ".tsv", ".json", ".jsonl", ".html"}
)

func newExportCommand() *cobra.Command {
	var options export.Options
	cmd := &cobra.Command{
		Use:   "export DIR...",
		Short: "Write runs and sweeps as CSV, Parquet, a dataset or a bulk file",
		Long: `Write runs, sweeps, the two folders of a real match, datasets, or folders of
those as:

  csv      summary.csv, a row a peer and run, safe to open in a spreadsheet
  parquet  typed tables of runs, peers, frames, rollbacks, checksums and more, joined by run_id
  tar      a .tar.zst of the logs, recipe, dictionary and digests, which replay checks
  elastic  bulk.ndjson and mapping.json, for Elasticsearch and OpenSearch

Host timings, saved states and ROMs are left out unless you ask for them.`,
		Example: `  snesbench export runs --out tables
  snesbench export host guest --format parquet --timings --out tables
  snesbench export my-sweep --format tar --out my-sweep.tar.zst`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := settleExport(cmd, &options); err != nil {
				return err
			}
			set, err := store.Find(cmd.Context(), paths)
			if err != nil {
				return datasetStatus(err)
			}
			defer set.Close()
			bar := newProgress(cmd, "export", set.Len(), "runs")
			options.Progress = bar.set
			result, err := export.Write(cmd.Context(), set, options)
			bar.finish()
			if err != nil {
				return datasetStatus(err)
			}
			for _, warning := range result.Warnings {
				warnf(cmd, "%s", warning)
			}
			return printResult(cmd, result, func(w io.Writer) { writeExported(w, result) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Format), "format", "", "`FORMAT`: "+strings.Join(exportFormats, ", ")+" (default by --out's ending, else csv)")
	flags.StringVar(&options.Out, "out", "", "write into the folder `PATH`, or to a .csv, .ndjson or .tar.zst of that name (default export/)")
	flags.BoolVar(&options.Force, "force", false, "replace the files of an earlier export")
	flags.BoolVar(&options.Timings, "timings", false, "add what the hosts measured, which differs from run to run")
	flags.StringVar(&options.Index, "index", export.DefaultIndex, "elastic: the index's `NAME`")
	flags.BoolVar(&options.States, "with-states", false, "tar: add starting states, save files and the states of a desync")
	flags.StringArrayVar(&options.ROMs, "with-rom", nil, "tar: add this ROM `FILE`, if it is yours to share (repeatable)")
	flags.StringVar(&options.Title, "title", "", "tar: the dataset's `TITLE` (default the recipe's)")
	flags.StringArrayVar(&options.Authors, "author", nil, "tar: an author's `NAME` (repeatable; default the recipe's)")
	flags.StringVar(&options.Licence, "licence", "", "tar: the dataset's `LICENCE` (default the recipe's)")
	completeWith(cmd, "format", exportFormats...)
	return cmd
}

// datasetStatus makes a file that is not what its digest says a failed check.
func datasetStatus(err error) error {
	if _, damaged := errors.AsType[*dataset.MismatchError](err); damaged {
		return withStatus(statusCheckFailed, err)
	}
	return err
}

// settleExport fills in the defaults, and refuses a flag that the format would ignore.
func settleExport(cmd *cobra.Command, options *export.Options) error {
	options.Format = export.Format(strings.ToLower(string(options.Format)))
	ending := strings.ToLower(filepath.Ext(options.Out))
	switch {
	case options.Out == "-":
		return usageErrorf("export writes files, not standard output: give --out a folder's name")
	case options.Format == "" && slices.Contains(foreignEndings, ending):
		return usageErrorf("export writes no %s file: end --out in .csv, .ndjson or .tar.zst, or give --format", ending)
	case options.Format == "":
		options.Format = cmp.Or(exportEndings[ending], export.CSV)
	}
	if !slices.Contains(exportFormats, string(options.Format)) {
		return usageErrorf("unknown --format %q: use one of %s", options.Format, strings.Join(exportFormats, ", "))
	}
	if options.Out == "" {
		options.Out = "export/"
	}
	for _, name := range []string{"with-states", "with-rom", "title", "author", "licence"} {
		if cmd.Flags().Changed(name) && options.Format != export.Tar {
			return usageErrorf("--%s is only for --format tar", name)
		}
	}
	if cmd.Flags().Changed("index") && options.Format != export.Elastic {
		return usageErrorf("--index is only for --format elastic")
	}
	return withStatus(statusUsage, export.CheckIndex(options.Index))
}

func writeExported(w io.Writer, result export.Result) {
	t := table{textColumns: 1}
	for _, file := range result.Files {
		t.add(file.Path, fmt.Sprint(file.Bytes, " bytes"))
	}
	t.write(w)
	fmt.Fprintf(w, "runs exported: %d\n", result.Runs)
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store"
)

// meansFlags say which means over seeds to give, and where else to put them.
type meansFlags struct {
	names   []string
	figures []figure.Figure
	csv     string
}

func (f *meansFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.names, "figures", nil, "show these `NAMES`, or all (default the usual ones, and all for --json and --csv)")
	cmd.Flags().StringVar(&f.csv, "csv", "", "also write the means and differences to the CSV `FILE`")
	completeWith(cmd, "figures", figure.Names()...)
}

// check comes before any work.
func (f *meansFlags) check() (err error) {
	if err := files.CheckEnding(f.csv, "CSV", ".csv"); err != nil {
		return err
	}
	f.figures, err = figure.AllNamed(f.names)
	return withStatus(statusUsage, err)
}

// spare keeps the CSV off the files that are read.
func (f *meansFlags) spare(read ...string) error {
	if f.csv == "" {
		return nil
	}
	return store.Spare([]string{f.csv}, read...)
}

// or is the figures that were asked for, or else the usual ones that this build knows.
func (f *meansFlags) or(usual []string) []figure.Figure {
	if f.figures != nil {
		return f.figures
	}
	figures, _ := figure.AllNamed(usual)
	return figures
}

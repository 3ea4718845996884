package main

import (
	"errors"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/verify"
)

func init() { register(newDiffCommand) }

func newDiffCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Say where two states, runs or fingerprints differ",
		Long: `Say where two state files, two runs (folders or logs) or two fingerprints differ:
the first frame, the chip, the field or addresses and both values, as far as the
files tell. The status is 0 if they agree and 3 if not.`,
		Example: `  snesbench diff a.state b.state
  snesbench diff host-run guest-run`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			limit := desync.ListedDifferences
			if all {
				limit = math.MaxInt
			}
			comparison, err := verify.Diff(cmd.Context(), args[0], args[1], limit)
			if err != nil {
				return mismatchStatus(err)
			}
			err = printResult(cmd, comparison, func(w io.Writer) { comparison.Write(w) })
			if err != nil || comparison.Equal {
				return err
			}
			return withStatus(statusCheckFailed, errors.New("they differ"))
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every difference, however many")
	return cmd
}

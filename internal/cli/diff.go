package cli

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
	var (
		all  bool
		core coreDiffFlags
	)
	cmd := &cobra.Command{
		Use:   "diff {A B | --core FILE [--core FILE] | --rom OLD --rom NEW | --game-cmd OLD --game-cmd NEW}",
		Short: "Say where two states, runs, fingerprints, emulators or builds differ",
		Long: `Say where two state files, two runs (folders or logs) or two fingerprints differ:
the first frame, the chip, the field or addresses and both values, as far as the
files tell. The status is 0 if states were compared and agree, 3 if they differ or
a run's own desync is left open, and 1 if there is nothing to compare.

With --core, play a SNES core and the built-in machine on the same inputs, and say
where their pictures and work RAM first differ. With --core twice, compare those two
cores in the same way; an option that only one of them has goes to that one.

With --rom twice, play two builds of a game on the same inputs, and find the first
frame at which their pictures, sound or work RAM part. With --game-cmd twice, do the
same for two builds of your own game, by their pictures, fields and hashes.`,
		Example: `  snesbench diff a.state b.state
  snesbench diff host-run guest-run
  snesbench diff --core snes9x_libretro.so --rom game.sfc --frames 600
  snesbench diff --core old.so --core new.so --rom game.nes
  snesbench diff --rom old.sfc --rom new.sfc --script fight.script --compare picture,sound`,
		RunE: func(cmd *cobra.Command, args []string) error {
			limit := desync.ListedDifferences
			if all {
				limit = math.MaxInt
			}
			if core.chosen() {
				return core.run(cmd, limit)
			}
			comparison, err := verify.Diff(cmd.Context(), args[0], args[1], limit)
			if err == nil {
				err = comparison.LookInside(cmd.Context(), core.source().ROM, core.source().Symbols)
			}
			if err != nil {
				return mismatchStatus(err)
			}
			err = printResult(cmd, comparison, func(w io.Writer) { comparison.Write(w) })
			if err != nil || comparison.Equal {
				return err
			}
			return withStatus(statusCheckFailed, errors.New(comparison.Failure()))
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every difference, however many")
	core.add(cmd)
	return cmd
}

package cli

import (
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/fuzz"
	"github.com/snesbench/snesbench/internal/spec"
)

func init() { register(newFuzzCommand) }

func newFuzzCommand() *cobra.Command {
	var hunt fuzz.Hunt
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Hunt for faults in the netcode",
		Long: `Draws links, settings and costs from a seed, and plays short arena matches on all cores.
Two in five are groups: up to eight players, spectators, leaving, returns and resyncs.

Safety: the peers end on the offline checksum, and report a desync only if one was injected.
Two players compare every checksum, and one resync mends one fault.
Liveness: once the links heal, the match finishes. On mild links, 3 s bring every peer back in.
Fairness: where equal input delays never stall on a steady link, any split of their total plays as well.

The first failure is shrunk and printed as a command that repeats it, with exit status 3.`,
		Example: `  snesbench fuzz
  snesbench fuzz --runs 100000 --seed 7`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runFuzz(cmd, hunt) },
	}
	cmd.Flags().IntVar(&hunt.Runs, "runs", 1000, "play `N` matches")
	cmd.Flags().Uint64Var(&hunt.Seed, "seed", spec.DefaultSeed, "fixes the matches")
	cmd.Flags().IntVar(&hunt.Workers, "jobs", 0, "play `N` matches at once (default one on each core)")
	return cmd
}

func runFuzz(cmd *cobra.Command, hunt fuzz.Hunt) error {
	if hunt.Runs < 1 || hunt.Workers < 0 {
		return usageErrorf("--runs and --jobs must be at least 1")
	}
	if cores := runtime.GOMAXPROCS(0); hunt.Workers == 0 || hunt.Workers > cores {
		hunt.Workers = cores
	}
	bar := newProgress(cmd, "fuzz", hunt.Runs, "matches")
	hunt.Progress = bar.set
	result, err := fuzz.Run(cmd.Context(), hunt)
	bar.finish()
	if err != nil {
		return err
	}
	err = printResult(cmd, result, func(w io.Writer) {
		if len(result.Failures) == 0 {
			fmt.Fprintf(w, "%d matches from seed %d: no failures\n", result.Runs, result.Seed)
		}
		for _, f := range result.Failures {
			fmt.Fprintf(w, "match %d from seed %d failed: %s\n%s\nrepeat it, shrunk:\n  %s\nor as it was drawn:\n  %s\n",
				f.Run, result.Seed, f.Kind, f.Detail, f.Command, f.Original)
		}
	})
	if err == nil && len(result.Failures) > 0 {
		err = withStatus(statusCheckFailed, fmt.Errorf("match %d failed: %s", result.Runs, result.Failures[0].Kind))
	}
	return err
}

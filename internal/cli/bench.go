package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/bench"
	"github.com/snesbench/snesbench/internal/sim/external"
)

func init() { register(newBenchCommand) }

const defaultWarmup = 300

func newBenchCommand() *cobra.Command {
	var (
		settings settingFlags
		job      bench.Job
	)
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure a frame, a save, a load and a checksum on this host",
		Long: `Measure, on one thread, what a frame, a save, a load, a checksum and a whole
rollback cost, and say how deep a rollback fits in one display frame. The bots
play unless --inputs is given. --frames includes the warm-up.`,
		Example: `  snesbench bench
  snesbench bench --rom game.sfc --load-state fight.state --json > costs.json`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := settings.solo(cmd)
			if err != nil {
				return err
			}
			job.Game, job.Feed, job.Frames = s.Game, s.Feed(), s.Spec.Frames
			if !cmd.Flags().Changed("warmup") {
				job.Warmup = min(defaultWarmup, job.Frames/2)
			}
			if err := job.Validate(); err != nil {
				return withStatus(statusUsage, err)
			}
			bar := newProgress(cmd, "bench", job.Steps(), "passes")
			job.Progress = bar.set
			result, err := bench.Run(cmd.Context(), job)
			bar.finish()
			if err != nil {
				return err
			}
			warnOnce(cmd, s.Game.Warnings(), external.TimingWarnings(s.Game), result.Warnings())
			return printResult(cmd, result, func(w io.Writer) { writeBench(w, result) })
		},
	}
	settings.add(cmd, soloSettings)
	cmd.Flags().IntVar(&job.Warmup, "warmup", 0, fmt.Sprintf("play `N` frames before measuring (default %d, or half of a shorter run)", defaultWarmup))
	cmd.Flags().IntVar(&job.Repeats, "repeats", 3, "measure the same frames `N` times")
	return cmd
}

func writeBench(w io.Writer, r bench.Result) {
	fmt.Fprintf(w, "%s, frames %d to %d, repeats: %d, state of %d bytes\n\n", r.Game, r.Warmup, r.Frames-1, r.Repeats, r.StateBytes)
	t := table{textColumns: 1}
	t.add("µs", "mean", "spread", "best", "p99")
	columns := [][]float64{r.List(), r.Spread.List(), r.Best.List(), r.P99.List()}
	for i, name := range []string{"drawn frame", "silent frame", "save", "load", "checksum", "rollback of depth 8"} {
		spread := "-"
		if r.Repeats > 1 {
			spread = fmt.Sprintf("±%.2f", columns[1][i])
		}
		t.add(name, fmt.Sprintf("%.2f", columns[0][i]), spread, fmt.Sprintf("%.2f", columns[2][i]), fmt.Sprintf("%.2f", columns[3][i]))
	}
	t.write(w)
	fmt.Fprintf(w, "\nThe deepest rollback that fits in one display frame (%.0f µs) is %d frames,\nor %d when every step takes its p99.\n",
		r.DisplayFrame, r.MaxDepth, r.MaxDepthP99)
}

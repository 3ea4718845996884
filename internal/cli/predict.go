package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/predict"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func init() { register(newPredictCommand) }

func newPredictCommand() *cobra.Command {
	var options predict.Options
	var each bool
	cmd := &cobra.Command{
		Use:   "predict PATH...",
		Short: "Score input predictors on movies, replays and logs",
		Long: `Score input predictors offline, by how many frames ahead they must guess. A path
is a movie, a Slippi replay, an inputs file, a log, a run, a sweep, a dataset, or
a folder of any of those. Every predictor starts each recording knowing
nothing, and is held against repeat-last.`,
		Example: `  snesbench predict match.bk2
  snesbench predict ~/Slippi
  snesbench predict movies/*.lsmv runs --ahead 2,4,12 --each`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := options.Check(); err != nil {
				return withStatus(statusUsage, err)
			}
			result, err := predict.Run(cmd.Context(), paths, options)
			if err != nil {
				return datasetStatus(err)
			}
			for _, warning := range predict.Briefly(result.Warnings) {
				warnf(cmd, "%s", warning)
			}
			return printResult(cmd, result, func(w io.Writer) { writePredictions(w, result, each) })
		},
	}
	cmd.Flags().IntSliceVar(&options.Ahead, "ahead", []int{1, 2, 3, 4, 6, 8}, "the distances to score, in `FRAMES`")
	cmd.Flags().StringArrayVar(&options.Predictors, "predictor", rollback.PredictorNames(), "the `NAMES` to score beside repeat-last; exec:COMMAND is your program")
	cmd.Flags().DurationVar(&options.Timeout, "program-timeout", program.DefaultTimeout, "give up on a program that does not answer for this `TIME`")
	cmd.Flags().BoolVar(&each, "each", false, "show each recording's own scores too")
	completeWith(cmd, "predictor", rollback.PredictorNames()...)
	return cmd
}

func writePredictions(w io.Writer, result predict.Result, each bool) {
	frames, players := 0, 0
	for _, recording := range result.Recordings {
		frames, players = frames+recording.Frames, players+len(recording.Players)
		if each {
			fmt.Fprintf(w, "%s: frames %d, players %v\n", recording.Name, recording.Frames, recording.Players)
			writeScores(w, recording.Scores)
			fmt.Fprintln(w)
		}
	}
	fmt.Fprintf(w, "in all: recordings %d, players %d, frames %d\n", len(result.Recordings), players, frames)
	writeScores(w, result.Scores)
	if len(result.Leads) == 0 {
		return
	}
	if len(result.Recordings) > 1 {
		fmt.Fprintf(w, "\nagainst %s: the mean of the recordings, with its 95%% interval\n", predict.Baseline)
	} else {
		fmt.Fprintf(w, "\nagainst %s: an interval takes two recordings or more\n", predict.Baseline)
	}
	t := aheadTable(result.Scores, "rollbacks (%)", "fewer:more")
	for _, lead := range result.Leads {
		row := []string{lead.Predictor, lead.RollbacksPct.Format(0), fmt.Sprintf("%d:%d", lead.Wins, lead.Losses)}
		for _, points := range lead.RightPoints {
			row = append(row, points.Format(1))
		}
		t.add(row...)
	}
	t.write(w)
}

func aheadTable(scores []predict.Score, headings ...string) *table {
	heading, lead := append([]string{"predictor"}, headings...), "right (%): "
	for _, count := range scores[0].ByAhead {
		heading, lead = append(heading, fmt.Sprint(lead, count.Ahead, " ahead")), ""
	}
	return &table{textColumns: 1, rows: [][]string{heading}}
}

func writeScores(w io.Writer, scores []predict.Score) {
	t := aheadTable(scores, "rollbacks per 1000 frames")
	for _, score := range scores {
		row := []string{score.Predictor, fmt.Sprintf("%.1f", score.RollbacksPer1000)}
		for _, count := range score.ByAhead {
			row = append(row, fmt.Sprintf("%.1f", count.RightPct))
		}
		t.add(row...)
	}
	t.write(w)
}

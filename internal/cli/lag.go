package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/lag"
)

func init() { register(newLagCommand) }

func newLagCommand() *cobra.Command {
	var (
		settings settingFlags
		job      lag.Job
	)
	cmd := &cobra.Command{
		Use:   "lag",
		Short: "Measure a game's own frames from a press to the picture",
		Long: `Measure how many frames a game takes to show a press, for each player and button.
The bots play, unless --inputs is given. At moments spread over that play the state is
forked, and played on with and without each button. A lag of 0 means that the frame
which reads the press shows it. The least lag is what --run-ahead can hide.`,
		Example: `  snesbench lag
  snesbench lag --rom game.sfc --script fight.script --duration 20s
  snesbench lag --rom game.sfc --load-state fight.state --frames 0`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if job.Moments < 1 || job.Moments > lag.MaxMoments || job.Within < 1 || job.Within > lag.MaxWithin {
				return usageErrorf("--moments must be from 1 to %d, and --within from 1 to %d", lag.MaxMoments, lag.MaxWithin)
			}
			s, err := settings.solo(cmd)
			if err != nil {
				return err
			}
			bar := newProgress(cmd, "lag", min(job.Moments, s.Spec.Frames+1), "moments")
			job.Game, job.Script, job.Frames, job.Progress = s.Game, s.Script(), s.Spec.Frames, bar.set
			result, err := lag.Measure(cmd.Context(), job)
			bar.finish()
			if err != nil {
				return err
			}
			warnOnce(cmd, s.Game.Warnings(), result.Warnings)
			return printResult(cmd, result, func(w io.Writer) { writeLag(w, result, s.Game.Rate.Span(1).Seconds()) })
		},
	}
	settings.add(cmd, soloSettings)
	cmd.Flags().IntVar(&job.Moments, "moments", lag.DefaultMoments, "try the buttons at `N` moments of the play")
	cmd.Flags().IntVar(&job.Within, "within", lag.DefaultWithin, "give up on a press that has not shown after `N` frames")
	return cmd
}

func writeLag(w io.Writer, r lag.Result, frameSeconds float64) {
	fmt.Fprintf(w, "%s: frames from a press to the picture, the least of %d moments\n\n", r.Game, len(r.At))
	t := table{textColumns: 1}
	heading := []string{"", "any"}
	for _, b := range r.Players[0].Buttons {
		heading = append(heading, b.Button)
	}
	t.add(heading...)
	cell := func(l lag.Lag) string {
		if l.Frames == nil {
			return "-"
		}
		return strconv.Itoa(*l.Frames)
	}
	for _, p := range r.Players {
		row := []string{fmt.Sprint("player ", p.Player), cell(p.Lag)}
		for _, b := range p.Buttons {
			row = append(row, cell(b.Lag))
		}
		t.add(row...)
	}
	t.write(w)
	fmt.Fprintf(w, "\nA dash marks a button that never showed within %d frames.\n", r.Within)
	switch {
	case r.Frames == nil:
	case *r.Frames == 0:
		fmt.Fprintf(w, "A press showed at once at %d of the moments, so --run-ahead has nothing to hide.\n", r.Moments[0])
	default:
		fmt.Fprintf(w, "The game's own lag is %d (%.1f ms), as at %d of the moments: --run-ahead %[1]d hides it.\n",
			*r.Frames, 1000*frameSeconds*float64(*r.Frames), r.Moments[*r.Frames])
	}
}

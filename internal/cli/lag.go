package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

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
which reads the press shows it. Each figure is the median of the moments.`,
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
			bar := newProgress(cmd, "lag", min(job.Moments, max(s.Spec.Frames, 1)), "moments")
			job.Game, job.Feed, job.Frames, job.Progress = s.Game, s.Feed(), s.Spec.Frames, bar.set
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
	fmt.Fprintf(w, "%s: frames from a press to the picture, the median of %d moments\n\n", r.Game, len(r.At))
	t := table{textColumns: 1}
	heading := []string{"", "quickest"}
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
			if row = append(row, cell(b.Lag)); b.Rare {
				row[len(row)-1] = "(" + cell(b.Lag) + ")"
			}
		}
		t.add(row...)
	}
	t.write(w)
	fmt.Fprintf(w, "\nA dash marks a button that never showed within %d frames, and brackets one that seldom did.\n", r.Within)
	if r.Frames == nil {
		return
	}
	var spread []string
	for frames, moments := range r.Moments {
		if moments > 0 {
			spread = append(spread, fmt.Sprintf("%d (%d×)", frames, moments))
		}
	}
	fmt.Fprintf(w, "The game's own lag is %d (%.1f ms). From moment to moment it was %s.\n", *r.Frames, 1000*frameSeconds*float64(*r.Frames), strings.Join(spread, ", "))
	if 2*r.Moments.Below(*r.Frames) > r.Moments.Total() {
		fmt.Fprintln(w, "The first is the quickest button's median. Most moments had some other press that showed sooner.")
	}
	switch {
	case r.RunAhead > 0:
		fmt.Fprintf(w, "--run-ahead %d is safe.\n", r.RunAhead)
	case *r.Frames > 0:
		fmt.Fprintln(w, "Presses showed at once too often for any --run-ahead to be safe. If that was in menus, start in play with --script or --load-state.")
	default:
		fmt.Fprintln(w, "--run-ahead has nothing to hide.")
	}
}

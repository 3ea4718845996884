package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/tune"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func init() { register(newTuneCommand) }

type tuneFlags struct {
	settings settingFlags
	require  requireFlag

	lag    time.Duration
	stalls float64
	cpu    string
	depth  int
	prefer string
	seeds  int
}

func newTuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Recommend an input delay and a prediction limit for a link and a game",
		Long: `Measure the game's costs on this host, or read them from --costs; search input delay
and prediction limit on the arena with those costs; and confirm the winner on the game
itself. The winner has the least input lag that meets every limit on every seed.

If nothing meets the limits, the nearest setting is shown, with exit status 3.`,
		Example: `  snesbench tune --profile transcontinental --max-input-lag 50ms --max-stalls-per-minute 5
  snesbench tune --rom game.sfc --trace ping.txt --max-rollback-depth 4
  snesbench tune --netem "delay 60ms 10ms loss 1%" --costs handheld.json --max-cpu 40%`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.DurationVar(&f.lag, "max-input-lag", 0, "allow at most this `TIME` from a press to its effect (default any)")
	flags.Float64Var(&f.stalls, "max-stalls-per-minute", 5, "allow at most `N` frames of waiting a minute")
	flags.StringVar(&f.cpu, "max-cpu", "80%", "allow a mean load of at most this `PERCENT` of one core")
	flags.IntVar(&f.depth, "max-rollback-depth", 0, "allow no rollback deeper than `N` frames (default any)")
	f.require.add(cmd)
	flags.StringVar(&f.prefer, "prefer", "lag", "`WHAT` to keep least within the limits: lag or cpu")
	completeWith(cmd, "prefer", "lag", "cpu")
	flags.IntVar(&f.seeds, "seeds", 0, "play each setting on `N` seeds, from --seed up (default 10, or fewer for long matches)")
	f.settings.add(cmd, without(matchSettings, "input-delay", "prediction-limit"), settingsAbout(spec.Computers))
	return cmd
}

func (f *tuneFlags) limits(cmd *cobra.Command) (tune.Limits, error) {
	const none = -1
	l := tune.Limits{InputLagMS: none, StallsPerMinute: f.stalls, RollbackDepth: none, More: f.require.requirements}
	if cmd.Flags().Changed("max-input-lag") {
		l.InputLagMS = float64(f.lag) / float64(time.Millisecond)
	}
	if cmd.Flags().Changed("max-rollback-depth") {
		l.RollbackDepth = f.depth
	}
	var err error
	l.CPUPct, err = strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(f.cpu, "%")), 64)
	switch {
	case err != nil || !(l.CPUPct > 0 && l.CPUPct <= 100):
		return l, usageErrorf("--max-cpu takes a percentage above 0 and up to 100, as in 50%%")
	case f.lag < 0 || f.depth < 0 || !(f.stalls >= 0) || math.IsInf(f.stalls, 0):
		return l, usageErrorf("a limit must be a number from 0 up")
	case f.seeds < 0 || f.seeds > tune.MaxSeeds:
		return l, usageErrorf("--seeds must be from 1 to %d", tune.MaxSeeds)
	case !strings.EqualFold(f.prefer, "lag") && !strings.EqualFold(f.prefer, "cpu"):
		return l, usageErrorf("--prefer takes lag or cpu")
	case f.require.check(false) != nil:
		return l, usageErrorf("tune compares no pictures: require right_input_pct instead")
	}
	return l, nil
}

func (f *tuneFlags) job() (session.Job, error) {
	matches, err := f.settings.matches()
	switch {
	case err != nil:
		return session.Job{}, err
	case len(matches) > 1:
		return session.Job{}, usageErrorf("tune takes one link: to compare several, use sweep")
	}
	return session.Job{Job: matches[0]}, nil
}

func (f *tuneFlags) run(cmd *cobra.Command) (err error) {
	request := tune.Request{Seeds: f.seeds, PreferCPU: strings.EqualFold(f.prefer, "cpu")}
	if request.Limits, err = f.limits(cmd); err != nil {
		return err
	}
	if request.Job, err = f.job(); err != nil {
		return err
	}
	s := &request.Job.Spec
	var warnings []string
	if request.Job.Recording == nil && !cmd.Flags().Changed("frames") && !cmd.Flags().Changed("duration") {
		request.TraceFrames, warnings = tune.CoverTrace(s)
	}
	warnOnce(cmd, request.Job.Warnings, s.Warnings(), warnings)
	measured := false
	if !cmd.Flags().Changed("costs") {
		if measured, err = tune.MeasureCosts(cmd.Context(), &request.Job); err != nil {
			return err
		}
	}
	var bar progress
	request.Begin = func(stage string, steps int, unit string) func(int) {
		bar.finish()
		bar = newProgress(cmd, stage, steps, unit)
		return bar.set
	}
	result, err := tune.Run(cmd.Context(), request)
	bar.finish()
	if err != nil {
		return err
	}
	err = printResult(cmd, result, func(w io.Writer) { writeTuning(w, *s, result, measured) })
	return cmp.Or(err, withStatus(statusCheckFailed, result.Failure()))
}

func writeTuning(w io.Writer, s spec.Spec, r tune.Result, measured bool) {
	fmt.Fprintf(w, "game      %s\nlink      %s: %s\n", r.Game, s.Profile.Name, s.Profile.Measure(s.Seed))
	writeTunedCosts(w, r.Costs, measured)
	fmt.Fprintf(w, "limits    %s\nsearch    %d settings, each on %d seeds of %d frames\n\n", strings.Join(r.Requirements, ", "), r.Tried, r.Seeds, r.Frames)

	best, verdict := r.Recommended, "Recommended"
	if !r.Met {
		verdict = "Nothing meets the limits. Nearest"
	}
	fmt.Fprintf(w, "%s: input delay %d, prediction limit %d\n", verdict, best.InputDelay, best.PredictionLimit)
	writeMisses(w, best, r.Seeds)
	if whole := r.WholeTrace; whole != nil && whole.Met {
		fmt.Fprintf(w, "It also meets the limits over %d frames of the trace.\n", whole.Frames)
	} else if whole != nil {
		fmt.Fprintf(w, "But that is for the start of the trace. Over %d frames of it:\n", whole.Frames)
		writeMisses(w, whole.Point, 1)
	}
	fmt.Fprintf(w, "\nWho pays:\n  %s\n\nThe frontier of lag against CPU (the worse peer's means, ± their 95%% intervals):\n", strings.Join(r.WhoPays, "\n  "))
	writeFrontier(w, r)
	if c := r.Confirmation; c.SameAsArena && c.Outcome == telemetry.Completed {
		fmt.Fprintf(w, "\nConfirmed on %s: %d frames in sync, with the same figures as on the arena.\n", r.Game.Title, c.Frames)
	} else {
		fmt.Fprintf(w, "\nNot confirmed on %s: %s\n", r.Game.Title, outcomeLine(c.Summary))
	}
	fmt.Fprintf(w, "Gate it with:\n  %s\n", r.Command)
}

func writeMisses(w io.Writer, p *tune.Point, seeds int) {
	if p.Timeouts > 0 {
		fmt.Fprintf(w, "  %d of %d matches timed out\n", p.Timeouts, seeds)
	}
	if p.Desyncs > 0 {
		fmt.Fprintf(w, "  %d of %d matches desynced\n", p.Desyncs, seeds)
	}
	for _, miss := range p.Misses {
		fmt.Fprintf(w, "  misses %s, with %v on the worst seed\n", miss.Requirement, miss.Worst)
	}
}

func writeTunedCosts(w io.Writer, costs [2]spec.Costs, measured bool) {
	source, whose := "as given", []string{"peer 1: ", "peer 2: "}
	if measured {
		source = "measured on this host"
	}
	if costs[0] == costs[1] {
		whose = []string{""}
	}
	fmt.Fprintf(w, "costs     %s\n", source)
	for i, peer := range whose {
		c := costs[i]
		fmt.Fprintf(w, "          %sframe %.0f µs, re-run frame %.0f, save %.0f, load %.0f, checksum %.0f\n", peer, c.Frame, c.SilentFrame, c.Save, c.Load, c.Checksum)
	}
}

func writeFrontier(w io.Writer, r tune.Result) {
	names := []string{"input_lag_ms", "cpu_pct", "max_rollback_depth", "right_input_pct", "stalls_per_minute", "fps"}
	figures, _ := namedFigures(names)
	var t table
	t.add("", "delay", "limit", "lag ms", "CPU %", "deepest", "right %", "stalls/min", "fps", "limits")
	for _, p := range r.Frontier {
		mark, verdict := "", "missed"
		if p == r.Recommended {
			mark = ">"
		}
		if p.Met {
			verdict = "met"
		}
		row := []string{mark, strconv.Itoa(p.InputDelay), strconv.Itoa(p.PredictionLimit)}
		for _, f := range figures {
			row = append(row, p.Figures[f.Name].Format(meanDecimals(f)))
		}
		t.add(append(row, verdict)...)
	}
	t.write(w)
}

package cli

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/tune"
)

func init() { register(newTuneCommand) }

type tuneFlags struct {
	settings settingFlags
	require  requireFlag

	lag          time.Duration
	stalls, late float64
	cpu          string
	depth        int
	prefer       string
	seeds        int
}

func newTuneCommand() *cobra.Command {
	f := tuneFlags{settings: settingFlags{manyLinks: true}}
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Recommend an input delay and a prediction limit for some links and a game",
		Long: `Measure the game's costs on this host, or read them from --costs; search input delay
and prediction limit on the arena with those costs; and confirm the winner on the game
itself. The winner has the least input lag that meets every limit on every seed.

Name several links, of any kind, to get one setting that suits them all and a table from
round trip to input delay. The seeds are spread over a trace, and the bot is human.

If nothing meets the limits, the nearest setting is shown, with exit status 3.`,
		Example: `  snesbench tune --profile transcontinental --max-input-lag 50ms --max-stalls-per-minute 5
  snesbench tune --rom game.sfc --trace ping.txt --max-rollback-depth 4
  snesbench tune --netem "delay 60ms 10ms loss 1%" --costs handheld.json --max-cpu 40%
  snesbench tune --profile lan,wifi,transcontinental --trace ping.txt --max-rollback-depth 4`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.DurationVar(&f.lag, "max-input-lag", 0, "allow at most this `TIME` from a press to its effect (default any)")
	flags.Float64Var(&f.stalls, "max-stalls-per-minute", 5, "allow at most `N` frames of waiting a minute")
	flags.Float64Var(&f.late, "max-late-frames-per-minute", 5, "allow at most `N` frames a minute that take too long and miss the display")
	flags.StringVar(&f.cpu, "max-cpu", "80%", "allow a mean load of at most this `PERCENT` of one core")
	flags.IntVar(&f.depth, "max-rollback-depth", 0, "allow no rollback deeper than `N` frames (default any)")
	f.require.add(cmd)
	flags.StringVar(&f.prefer, "prefer", "lag", "`WHAT` to keep least within the limits: lag or cpu")
	completeWith(cmd, "prefer", "lag", "cpu")
	flags.IntVar(&f.seeds, "seeds", 0, "play each setting on `N` seeds, from --seed up (default 10, or fewer for long matches)")
	f.settings.add(cmd, without(matchSettings, "input-delay", "prediction-limit"), settingsAbout(spec.Computers), []string{"link"})
	flags.Lookup("bot").DefValue = tune.Bot
	flags.Lookup("run-ahead").Usage = "weigh hiding up to `N` frames of the game's own lag, or auto for all that lag calls safe"
	return cmd
}

func (f *tuneFlags) limits(cmd *cobra.Command) (tune.Limits, error) {
	const none = -1
	l := tune.Limits{InputLagMS: none, StallsPerMinute: f.stalls, LatePerMinute: f.late, RollbackDepth: none, More: f.require.requirements}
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
	case f.lag < 0 || f.depth < 0 || !(min(f.stalls, f.late) >= 0) || math.IsInf(f.stalls+f.late, 0):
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

func (f *tuneFlags) run(cmd *cobra.Command) (err error) {
	given := f.settings.given
	request := tune.Request{
		Seeds: f.seeds, PreferCPU: strings.EqualFold(f.prefer, "cpu"), MeasureCosts: given.Last("costs") == "",
		WholeTraces: given.Last("inputs")+given.Last("frames")+given.Last("duration") == "",
	}
	if request.Limits, err = f.limits(cmd); err != nil {
		return err
	}
	if request.Jobs, err = tune.Resolve(f.settings.resolver(), given); err != nil {
		return settingError(err)
	}
	for _, job := range request.Jobs {
		printTraceReadings(cmd, job.TraceReading())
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
	warnOnce(cmd, result.Warnings)
	err = printResult(cmd, result, func(w io.Writer) { writeTuning(w, result) })
	return cmp.Or(err, withStatus(statusCheckFailed, result.Failure()))
}

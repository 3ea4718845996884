package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/internal/sweep"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

func init() { register(newSweepCommand) }

type sweepFlags struct {
	options sweep.Options
	shard   string
	dryRun  bool
	results resultFlags
}

func newSweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep RECIPE",
		Short: "Play a grid of matches, and print means with 95% intervals",
		Long: `Play every combination of the settings in a TOML recipe, on the same seeds and on
every core. A recipe's keys are the flags of run; a list or a range makes an axis:

  sim = "arena"
  profile = ["wifi", "cellular"]
  input_delay = "0..3"
  seeds = 20

Repeat the command to resume a sweep that was stopped. A time-out is a result;
exit status 3 means a desync or a breach of --require.`,
		Example: `  snesbench sweep datasets/delay-and-limit.toml
  snesbench sweep recipe.toml --require 'stalls_per_minute<=5'
  snesbench sweep recipe.toml --shard 2/8 --out slices/2
  snesbench sweep merge --out whole slices/*`,
		Args:              cobra.ExactArgs(1),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Folder, "out", "", "write the sweep into `DIR`, or resume it there (default a folder under runs/, named for the recipe)")
	flags.IntVar(&f.options.Jobs, "jobs", 0, "play `N` matches at once (default one a core)")
	flags.StringVar(&f.shard, "shard", sweepdir.Whole.String(), "play only the slice `I/N`, counted from 1")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the recipe and print its axes, but play nothing")
	f.results.add(cmd)
	cmd.AddCommand(newSweepMergeCommand())
	return cmd
}

func (f *sweepFlags) run(cmd *cobra.Command, path string) (err error) {
	o := f.options
	if o.Shard, err = sweepdir.ParseShard(f.shard); err != nil {
		return usageErrorf("--shard %s: %w", f.shard, err)
	}
	if o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)); o.Jobs < 1 || o.Jobs > sweep.MaxJobs {
		return usageErrorf("--jobs must be from 1 to %d", sweep.MaxJobs)
	}
	if f.results.csv != "" && o.Shard != sweepdir.Whole {
		return usageErrorf("a slice has no means: give --csv to `snesbench sweep merge`")
	}
	plan, err := sweep.Load(cmd.Context(), path)
	if err != nil {
		return err
	}
	if err := f.results.check(); err != nil {
		return err
	}
	requirements := slices.Concat(plan.Recipe.Requirements, f.results.require.requirements)
	for _, r := range requirements {
		if r.Figure.Visual && !plan.Visual {
			return usageErrorf("the requirement %s needs visual = true in the recipe", r)
		}
	}
	printTraceReadings(cmd, plan.TraceReadings...)
	if err := f.results.spare(append(plan.Files, path)...); err != nil {
		return err
	}
	warnOnce(cmd, plan.Warnings)
	f.results.warned = plan.Warnings
	if f.dryRun {
		return printSweepPlan(cmd, plan.Manifest)
	}
	o.Folder = cmp.Or(o.Folder, plan.DefaultFolder(o.Shard))
	var bar progress
	o.Begin = func(kept, left int) func(int, float64) {
		fmt.Fprintf(cmd.ErrOrStderr(), "sweep folder: %s (%d runs kept, %d to play)\n", o.Folder, kept, left)
		bar = newProgress(cmd, "sweep", max(left, 1), "runs")
		return sweepProgress(cmd, bar, left)
	}
	folder, err := plan.Run(cmd.Context(), o)
	bar.finish()
	if err != nil {
		if cmd.Context().Err() != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "repeat the command to resume")
		}
		return err
	}
	return f.results.show(cmd, folder, requirements, plan.Command)
}

// sweepProgress moves the bar or, where standard error is a file as on a cluster, writes a line now and then.
func sweepProgress(cmd *cobra.Command, bar progress, total int) func(played int, share float64) {
	every := 15 * time.Second
	if bar.shown() {
		every = time.Second
	}
	began := time.Now()
	last := began
	return func(played int, share float64) {
		bar.set(played)
		if time.Since(last) < every || played == total {
			return
		}
		last = time.Now()
		left := time.Duration(float64(last.Sub(began)) * (1 - share) / share).Round(time.Second)
		if bar.shown() {
			bar.expect(left)
		} else {
			fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d runs, about %s left\n", played, total, left)
		}
	}
}

func newSweepMergeCommand() *cobra.Command {
	var (
		out     string
		results resultFlags
	)
	cmd := &cobra.Command{
		Use:   "merge --out DIR SLICE...",
		Short: "Join the slices of a sweep",
		Long: `Join the folders that sweep --shard wrote into the folder that one whole sweep gives,
and print its table. A slice that is missing, doubled, unfinished or of another recipe
or machine revision is an error. The slices are left as they are.`,
		Example: `  snesbench sweep merge --out whole slices/*`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := cmp.Or(results.check(), results.spare(paths...)); err != nil {
				return err
			}
			folder, err := sweep.Merge(cmd.Context(), out, paths)
			if err != nil {
				return err
			}
			r, err := recipe.Read(folder.RecipePath())
			if err != nil {
				return err
			}
			return results.show(cmd, folder, slices.Concat(r.Requirements, results.require.requirements), nil)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the whole sweep into `DIR`")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	results.add(cmd)
	return cmd
}

// resultFlags say what to show and require of a sweep's runs. They change none.
type resultFlags struct {
	meansFlags
	// warned are the warnings that were given before the matches.
	warned  []string
	require requireFlag
}

func (f *resultFlags) add(cmd *cobra.Command) {
	f.meansFlags.add(cmd)
	f.require.add(cmd)
}

// show prints a finished folder and fails as it does. command, if set, repeats a run.
func (f *resultFlags) show(cmd *cobra.Command, folder *sweepdir.Folder, requirements []figure.Requirement, command func(int) (string, error)) error {
	figures := f.or(folder.Figures)
	if wantsJSON(cmd) {
		figures = f.or(figure.Names())
	}
	verdict, err := sweep.Judge(folder, requirements)
	if err == nil && f.csv != "" {
		err = export.WriteMeans(f.csv, folder, f.or(figure.Names()))
	}
	if err != nil {
		return err
	}
	warnOnce(cmd, without(verdict.Warnings, f.warned...))
	if err := printSweep(cmd, folder, figures, verdict); err != nil || verdict.Failed == 0 {
		return err
	}
	failures := []error{fmt.Errorf("%d of %d runs failed", verdict.Failed, folder.Shard.Size(folder.Runs))}
	for _, failure := range verdict.Failures {
		text := fmt.Sprintf("%s (%s): %s", failure.ID, describeRun(folder.Axes, failure), failure.Reason)
		if command != nil {
			line, err := command(failure.Index)
			if err != nil {
				return err
			}
			text += "\n  repeat it with: " + line
		}
		failures = append(failures, errors.New(text))
	}
	return withStatus(statusCheckFailed, errors.Join(failures...))
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/compare"
	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/figure"
)

func init() { register(newCompareCommand) }

type compareFlags struct {
	failIf []string
	means  meansFlags
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Give the differences between two runs or sweeps, and gate on them",
		Long: `Pair the matches of two runs, sweeps or datasets by seed, and print how the worse
peer's figures changed from BASE to NEW, with 95% intervals. The two may come from
different builds or different settings.

With --fail-if, exit status 3 means that a mean change met a condition, that its
figure was not measured, or that a match which completed in BASE no longer does.`,
		Example: `  snesbench compare before after
  snesbench compare before after --fail-if 'stalls_per_minute>+2' --fail-if 'rollbacks>+10%'
  snesbench compare before after --figures all --csv changes.csv`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error { return f.run(cmd, paths[0], paths[1]) },
	}
	cmd.Flags().StringArrayVar(&f.failIf, "fail-if", nil, "end with status 3 if a mean change meets a `CONDITION` such as 'fps<-0.5'; repeatable")
	completeWith(cmd, "fail-if", figure.Names()...)
	f.means.add(cmd)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, base, changed string) error {
	var conditions []compare.Condition
	usual := figure.Headline()
	for _, text := range f.failIf {
		condition, err := compare.ParseCondition(text)
		if err != nil {
			return usageErrorf("--fail-if %q: %w", text, err)
		}
		if conditions = append(conditions, condition); !slices.Contains(usual, condition.Figure().Name) {
			usual = append(usual, condition.Figure().Name)
		}
	}
	if err := f.means.check(); err != nil {
		return err
	}
	if err := f.means.spare(base, changed); err != nil {
		return err
	}
	result, err := compare.Run(cmd.Context(), base, changed, conditions)
	if err != nil {
		return err
	}
	warnOnce(cmd, result.Warnings)
	if f.means.csv != "" {
		if err := export.WriteComparison(f.means.csv, result, f.means.or(figure.Names())); err != nil {
			return err
		}
	}
	if err := printResult(cmd, result, func(w io.Writer) { writeComparison(w, result, f.means.or(usual)) }); err != nil {
		return err
	}
	var failures []error
	for _, failure := range result.Failures {
		failures = append(failures, errors.New(failure.Reason))
	}
	return withStatus(statusCheckFailed, errors.Join(failures...))
}

func writeComparison(w io.Writer, r *compare.Result, figures []figure.Figure) {
	fmt.Fprint(w, "The worse peer, on the seeds that completed on both sides. ± is half of the 95% interval,\n"+
		"* marks one that excludes zero, and = a value that every seed gave, which has none.\n\n")
	t := table{textColumns: len(r.Axes) + 1}
	t.add(slices.Concat(r.Axes, []string{"figure", "pairs", "base", "new", "change"})...)
	var notes []string
	for _, cell := range r.Cells {
		var values []string
		for _, axis := range r.Axes {
			values = append(values, cmp.Or(cell.Axes[axis], "-"))
		}
		if cell.Pairs < cell.New.Runs {
			notes = append(notes, strings.TrimPrefix(fmt.Sprintf("%s: of %d seeds, %d timed out and %d desynced in the base, and %d and %d in the new one",
				strings.Join(values, " "), cell.New.Runs, cell.Base.Timeouts, cell.Base.Desyncs, cell.New.Timeouts, cell.New.Desyncs), ": "))
		}
		for _, f := range figures {
			if d, measured := cell.Figures[f.Name]; measured {
				decimals := f.MeanDecimals()
				t.add(slices.Concat(values, []string{f.Name, strconv.Itoa(d.Change.N), d.Base.Format(decimals), d.New.Format(decimals), d.Change.FormatChange(decimals)})...)
				values = make([]string, len(values))
			}
		}
	}
	t.write(w)
	if notes != nil {
		fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	}
	if r.Conditions != nil && r.Passed {
		fmt.Fprintf(w, "\npassed: no setting has %s\n", strings.Join(r.Conditions, " or "))
	}
}

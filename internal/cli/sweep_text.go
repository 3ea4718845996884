package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/internal/sweep"
)

// cellsPerPage bounds the memory of a table, whose columns are as wide as their widest cell.
const cellsPerPage = 200

func printSweepPlan(cmd *cobra.Command, m sweepdir.Manifest) error {
	return printResult(cmd, m, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %d settings, %d runs\n", m.Title, m.Cells, m.Runs)
		t := table{textColumns: 2}
		for _, axis := range m.Axes {
			t.add(axis.Name, strings.Join(axis.Values, " | "))
		}
		t.write(w)
	})
}

// printSweep streams, so that a sweep of any size prints in the same memory.
func printSweep(cmd *cobra.Command, folder *sweepdir.Folder, figures []figure.Figure, verdict sweep.Verdict) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	write := writeSweepText
	if wantsJSON(cmd) {
		write = writeSweepJSON
	}
	return cmp.Or(write(out, folder, figures, verdict), out.Flush())
}

func writeSweepJSON(w io.Writer, folder *sweepdir.Folder, figures []figure.Figure, verdict sweep.Verdict) error {
	head, err := json.Marshal(struct {
		sweepdir.Manifest
		sweep.Verdict
	}{folder.Manifest, verdict})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\"means\":[\n", bytes.TrimSuffix(head, []byte("}")))
	if folder.Shard == sweepdir.Whole {
		encoder := json.NewEncoder(w)
		err = folder.EachCell(figures, func(cell *sweepdir.Cell) error {
			if cell.Cell > 0 {
				fmt.Fprint(w, ",")
			}
			return encoder.Encode(cell)
		})
	}
	fmt.Fprintln(w, "]}")
	return err
}

func writeSweepText(w io.Writer, folder *sweepdir.Folder, figures []figure.Figure, v sweep.Verdict) error {
	fmt.Fprintf(w, "%s\n\n", folder.Title)
	if folder.Shard == sweepdir.Whole {
		if err := writeMeans(w, folder, figures, v.Desyncs > 0); err != nil {
			return err
		}
	} else {
		fmt.Fprintf(w, "Slice %s of %d runs. For the means, join the slices with `snesbench sweep merge`.\n", folder.Shard, folder.Runs)
	}
	fmt.Fprintf(w, "%d runs: %d completed, %d timed out, %d desynced\n", folder.Shard.Size(folder.Runs), v.Completed, v.Timeouts, v.Desyncs)
	if v.LostPeers > 0 {
		fmt.Fprintf(w, "in %d of those that completed, a player or a spectator did not finish: see lost_peers in runs.jsonl\n", v.LostPeers)
	}
	if len(v.Requirements) > 0 && v.Failed == 0 {
		fmt.Fprintf(w, "every run meets %s\n", strings.Join(v.Requirements, ", "))
	}
	fmt.Fprintf(w, "digest %s\n", v.Digest)
	return nil
}

func writeMeans(w io.Writer, folder *sweepdir.Folder, figures []figure.Figure, desyncs bool) error {
	page := meansPage{axes: folder.Axes, figures: figures, desyncs: desyncs}
	fmt.Fprint(w, "Means of the worse peer over the completed runs, ± their 95% intervals.\n= marks a value that every seed gave, which has no interval:\n\n")
	err := folder.EachCell(figures, func(cell *sweepdir.Cell) error {
		if len(page.cells) == cellsPerPage {
			page.flush(w)
		}
		page.cells = append(page.cells, cell)
		if cell.Completed() == cell.Runs && !slices.ContainsFunc(slices.Collect(maps.Values(cell.Figures)), func(m figure.Means) bool { return !m.Worse.Same }) {
			page.unmoved++
		}
		for _, f := range figures {
			if cell.Figures[f.Name].Worse.Rough() && !slices.Contains(page.rough, f.Name) {
				page.rough = append(page.rough, f.Name)
			}
		}
		if cell.Completed() > 0 && cell.Completed() < cell.Runs {
			page.survivors++
		}
		return nil
	})
	page.flush(w)
	if page.unmoved > 0 {
		fmt.Fprintf(w, "In %d of %d settings the seeds changed none of these figures, so they give no interval.\n", page.unmoved, folder.Cells)
	}
	if page.rough != nil {
		fmt.Fprintf(w, "A few seeds carry the mean of %s in some settings. Such an interval is often too narrow: play more seeds, or longer matches.\n",
			strings.Join(page.rough, " and "))
	}
	if page.survivors > 0 {
		fmt.Fprintf(w, "In %d of %d settings some matches did not complete: those means are of the luckier seeds alone.\n", page.survivors, folder.Cells)
	}
	return err
}

// meansPage is the cells of one table.
type meansPage struct {
	axes    []sweepdir.Axis
	figures []figure.Figure
	desyncs bool
	cells   []*sweepdir.Cell
	// baseline is the latest cell that others are compared with.
	baseline *sweepdir.Cell
	// Over all pages, unmoved counts the cells whose figures are the same on every
	// seed, and survivors those whose means leave matches out.
	unmoved, survivors int
	// rough names the figures that have a rough mean somewhere.
	rough []string
}

func (p *meansPage) flush(w io.Writer) {
	var axes, figures []string
	for _, axis := range p.axes {
		axes = append(axes, axis.Name)
	}
	for _, f := range p.figures {
		figures = append(figures, f.Name)
	}
	counts := []string{"runs", "timeouts"}
	if p.desyncs {
		counts = append(counts, "desyncs")
	}
	means, changes := table{textColumns: len(axes)}, table{textColumns: len(axes) + 1}
	means.add(slices.Concat(axes, counts, figures)...)
	changes.add(slices.Concat(axes, []string{"against", "pairs"}, figures)...)
	for _, cell := range p.cells {
		values := make([]string, len(axes))
		for i, name := range axes {
			values[i] = cmp.Or(cell.Axes[name], "-")
		}
		numbers := []string{strconv.Itoa(cell.Runs), strconv.Itoa(cell.Timeouts), strconv.Itoa(cell.Desyncs)}
		means.add(slices.Concat(values, numbers[:len(counts)], p.meansOf(cell))...)
		if cell.Baseline == cell.Cell {
			p.baseline = cell
		} else {
			changes.add(slices.Concat(values, p.changesOf(cell))...)
		}
	}
	means.write(w)
	if len(changes.rows) > 1 {
		fmt.Fprint(w, "\nDifferences on the same seeds; * marks an interval that excludes zero:\n\n")
		changes.write(w)
	}
	fmt.Fprintln(w)
	p.cells = nil
}

func (p *meansPage) meansOf(cell *sweepdir.Cell) (row []string) {
	for _, f := range p.figures {
		row = append(row, cell.Figures[f.Name].Worse.Format(f.MeanDecimals()))
	}
	return row
}

func (p *meansPage) changesOf(cell *sweepdir.Cell) []string {
	var against, row []string
	for _, axis := range p.axes {
		if theirs := p.baseline.Axes[axis.Name]; theirs != cell.Axes[axis.Name] {
			against = append(against, cmp.Or(theirs, "-"))
		}
	}
	pairs := 0
	for _, f := range p.figures {
		change := cell.Figures[f.Name].Change
		pairs, row = max(pairs, change.N), append(row, change.FormatChange(f.MeanDecimals()))
	}
	return append([]string{strings.Join(against, " "), strconv.Itoa(pairs)}, row...)
}

func describeRun(axes []sweepdir.Axis, run sweep.Failure) string {
	var text strings.Builder
	for _, axis := range axes {
		if value := run.Axes[axis.Name]; value != "" {
			fmt.Fprintf(&text, "%s %s, ", axis.Name, value)
		}
	}
	return fmt.Sprintf("%sseed %d", &text, run.Seed)
}

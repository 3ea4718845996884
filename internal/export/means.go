package export

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/internal/compare"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// WriteMeans writes a whole sweep's means as CSV, a row for each setting and figure.
func WriteMeans(path string, sweep *sweepdir.Folder, figures []figure.Figure) error {
	var axes []string
	for _, axis := range sweep.Axes {
		axes = append(axes, axis.Name)
	}
	heading := slices.Concat([]string{"setting", "runs", "timeouts", "desyncs"}, estimateHeading(""), []string{"baseline_setting"}, estimateHeading("change_"))
	return writeFigureRows(path, axes, heading, func(write rowWriter) error {
		return sweep.EachCell(figures, func(cell *sweepdir.Cell) error {
			for _, f := range figures {
				means := cell.Figures[f.Name]
				write(cell.Axes, f, counts(cell.Cell, cell.Runs, cell.Timeouts, cell.Desyncs), estimateCells(means.Worse), counts(cell.Baseline), estimateCells(means.Change))
			}
			return nil
		})
	})
}

// WriteComparison writes the differences as CSV, a row for each setting and figure.
func WriteComparison(path string, result *compare.Result, figures []figure.Figure) error {
	heading := slices.Concat([]string{"runs", "base_timeouts", "base_desyncs", "new_timeouts", "new_desyncs"},
		estimateHeading("base_"), estimateHeading("new_"), estimateHeading("change_"))
	return writeFigureRows(path, result.Axes, heading, func(write rowWriter) error {
		for _, cell := range result.Cells {
			for _, f := range figures {
				d := cell.Figures[f.Name]
				write(cell.Axes, f, counts(cell.New.Runs, cell.Base.Timeouts, cell.Base.Desyncs, cell.New.Timeouts, cell.New.Desyncs),
					estimateCells(d.Base), estimateCells(d.New), estimateCells(d.Change))
			}
		}
		return nil
	})
}

type rowWriter func(axes map[string]string, f figure.Figure, numbers ...[]string)

func writeFigureRows(path string, axes, heading []string, rows func(rowWriter) error) error {
	return files.WriteFrom(path, func(file io.Writer) error {
		out := csv.NewWriter(file)
		// A failed write stays in out.Error.
		write := func(axis func(name string) string, rest ...[]string) {
			var line []string
			for _, name := range axes {
				line = append(line, defuse(axis(name)))
			}
			_ = out.Write(append(line, slices.Concat(rest...)...))
		}
		write(func(name string) string { return name }, []string{"figure", "unit"}, heading)
		err := rows(func(values map[string]string, f figure.Figure, numbers ...[]string) {
			write(func(name string) string { return values[name] }, []string{f.Name, f.Unit}, slices.Concat(numbers...))
		})
		if out.Flush(); err != nil {
			return err
		}
		return out.Error()
	})
}

func counts(numbers ...int) (cells []string) {
	for _, n := range numbers {
		cells = append(cells, strconv.Itoa(n))
	}
	return cells
}

func estimateHeading(prefix string) []string {
	return []string{prefix + "n", prefix + "mean", prefix + "margin"}
}

// estimateCells leaves empty a mean or an interval that there is not.
func estimateCells(e figure.Estimate) []string {
	cells := []string{strconv.Itoa(e.N), "", ""}
	if e.N > 0 {
		cells[1] = strconv.FormatFloat(e.Mean, 'f', -1, 64)
	}
	if e.HasInterval() {
		cells[2] = strconv.FormatFloat(e.Margin, 'f', -1, 64)
	}
	return cells
}

package report

import (
	"maps"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
)

// maxCells bounds the settings that are held for drawing.
const maxCells = 20_000

// cell is one combination of a sweep's settings, over all its seeds.
type cell struct {
	Axes map[string]string
	figure.Tally
	means map[string]figure.Means
}

// worse is the mean of each completed run's worse peer.
func (c cell) worse(f string) figure.Estimate { return c.means[f].Worse }

func (c cell) failures() int { return c.Runs - c.Completed() }

// cellFold gathers runs into cells, in which they are adjacent. It needs only
// the runs, so it serves a dataset or a slice as well as a sweep's folder.
type cellFold struct {
	figures []figure.Figure
	axes    map[string]string
	open    *figure.Fold
	kept    []cell
	count   int
}

func (f *cellFold) add(run *store.Run) {
	if f.open == nil || !maps.Equal(f.axes, run.Axes) {
		f.finish()
		f.axes, f.open = run.Axes, figure.NewFold(f.figures)
		f.count++
	}
	f.open.Add(&run.Summary, nil)
}

// finish closes the open cell, and gives those so far.
func (f *cellFold) finish() []cell {
	if f.open != nil && len(f.kept) < maxCells {
		f.kept = append(f.kept, cell{f.axes, f.open.Tally, f.open.Means()})
	}
	f.open = nil
	return f.kept
}

package sweepdir

import (
	"errors"
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Cell is one combination of settings, over all its seeds.
type Cell struct {
	Cell     int               `json:"cell"`
	Baseline int               `json:"baseline"`
	Axes     map[string]string `json:"axes"`
	Runs     int               `json:"runs"`
	Timeouts int               `json:"timeouts"`
	Desyncs  int               `json:"desyncs"`
	// Figures are over the completed runs, by name. One that no run has is absent.
	Figures map[string]Means `json:"figures"`
}

// Means is one figure of a cell.
type Means struct {
	// Worse takes from each run the peer that did worse.
	Worse figure.Estimate    `json:"worse"`
	Peers [2]figure.Estimate `json:"peers"`
	// Change is Worse minus the baseline's, seed by seed, where both completed.
	Change figure.Estimate `json:"change,omitzero"`
}

type samples struct {
	worse, change figure.Sample
	peers         [2]figure.Sample
}

// tally folds the runs of one cell.
type tally struct {
	cell    Cell
	figures []figure.Figure
	samples []samples
}

func (t *tally) start(run *Run) {
	t.cell = Cell{Cell: run.Cell, Baseline: run.Baseline, Axes: run.Axes}
	t.samples = make([]samples, len(t.figures))
}

// add takes a run and, unless it is a baseline's, the baseline's run of the same seed.
func (t *tally) add(run, twin *Run) {
	t.cell.Runs++
	switch run.Outcome {
	case telemetry.Completed:
	case telemetry.Desync:
		t.cell.Desyncs++
		return
	default:
		t.cell.Timeouts++
		return
	}
	for i, f := range t.figures {
		s := &t.samples[i]
		value, peer := f.Worse(run.Summary)
		if peer == 0 {
			continue
		}
		s.worse.Add(value)
		for p := range min(len(run.Peers), len(s.peers)) {
			if own, ok := f.Of(&run.Peers[p]); ok {
				s.peers[p].Add(own)
			}
		}
		if twin != nil && twin.Outcome == telemetry.Completed {
			if base, peer := f.Worse(twin.Summary); peer != 0 {
				s.change.Add(value - base)
			}
		}
	}
}

func (t *tally) finish() *Cell {
	cell := t.cell
	cell.Figures = map[string]Means{}
	for i, f := range t.figures {
		s := &t.samples[i]
		if worse := s.worse.Estimate(); worse.N > 0 {
			cell.Figures[f.Name] = Means{worse, [2]figure.Estimate{s.peers[0].Estimate(), s.peers[1].Estimate()}, s.change.Estimate()}
		}
	}
	return &cell
}

// EachCell visits the cells of a whole sweep in order, with the means of the
// given figures. A second cursor goes over each baseline again, so memory does
// not grow with the seeds.
func (f *Folder) EachCell(figures []figure.Figure, visit func(*Cell) error) error {
	if f.Shard != Whole {
		return fmt.Errorf("%s is only slice %s of a sweep: join the slices with `snesbench sweep merge`", f.Path, f.Shard)
	}
	runs, err := f.Cursor()
	if err != nil {
		return err
	}
	defer runs.Close()
	twins, err := f.Cursor()
	if err != nil {
		return err
	}
	defer twins.Close()

	t := tally{figures: figures}
	var baseline Position
	for {
		before := runs.Position()
		run, _, err := runs.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if t.cell.Runs > 0 && (run == nil || run.Cell != t.cell.Cell) {
			if err := visit(t.finish()); err != nil || run == nil {
				return err
			}
			t.cell.Runs = 0
		}
		if t.cell.Runs == 0 {
			if t.start(run); run.Baseline == run.Cell {
				baseline = before
			}
			if err := twins.seek(baseline); err != nil {
				return err
			}
		}
		var twin *Run
		if run.Baseline != run.Cell {
			if twin, _, err = twins.Next(); err != nil {
				return err
			}
		}
		t.add(run, twin)
	}
}

package report

import (
	"maps"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// maxCells bounds the settings that are held for drawing.
const maxCells = 20_000

// means is one combination of a sweep's settings, over all its seeds.
type means struct {
	Axes                    map[string]string
	Runs, Timeouts, Desyncs int
	worse                   map[string]figure.Estimate
}

type cell = *means

// worse is the mean of each completed run's worse peer.
func worse(c cell, f string) figure.Estimate { return c.worse[f] }

// cellFold gathers runs into cells, in which they are adjacent. It needs only
// the runs, so it serves a dataset or a slice as well as a sweep's folder.
type cellFold struct {
	figures []figure.Figure
	open    cell
	samples []figure.Sample
	kept    []cell
	count   int
}

func (f *cellFold) add(run *store.Run) {
	if f.open == nil || !maps.Equal(f.open.Axes, run.Axes) {
		f.finish()
		f.open = &means{Axes: run.Axes}
		f.samples = make([]figure.Sample, len(f.figures))
		f.count++
	}
	switch f.open.Runs++; run.Outcome {
	case telemetry.Completed:
		for i, one := range f.figures {
			if value, peer := one.Worse(run.Summary); peer != 0 {
				f.samples[i].Add(value)
			}
		}
	case telemetry.Desync:
		f.open.Desyncs++
	default:
		f.open.Timeouts++
	}
}

// finish closes the open cell, and gives those so far.
func (f *cellFold) finish() []cell {
	if f.open != nil && len(f.kept) < maxCells {
		f.open.worse = map[string]figure.Estimate{}
		for i, one := range f.figures {
			f.open.worse[one.Name] = f.samples[i].Estimate()
		}
		f.kept = append(f.kept, f.open)
	}
	f.open = nil
	return f.kept
}

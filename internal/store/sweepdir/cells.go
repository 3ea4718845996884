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
	figure.Tally
	// Figures are over the completed runs, by name. One that no run has is absent.
	Figures map[string]figure.Means `json:"figures"`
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

	var cell *Cell
	var fold *figure.Fold
	var baseline Position
	for {
		before := runs.Position()
		run, _, err := runs.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if cell != nil && (run == nil || run.Cell != cell.Cell) {
			cell.Tally, cell.Figures = fold.Tally, fold.Means()
			if err := visit(cell); err != nil {
				return err
			}
			cell = nil
		}
		if run == nil {
			return nil
		}
		if cell == nil {
			cell, fold = &Cell{Cell: run.Cell, Baseline: run.Baseline, Axes: run.Axes}, figure.NewFold(figures)
			if run.Baseline == run.Cell {
				baseline = before
			}
			if err := twins.seek(baseline); err != nil {
				return err
			}
		}
		var paired *telemetry.Summary
		if run.Baseline != run.Cell {
			twin, _, err := twins.Next()
			if err != nil {
				return err
			}
			paired = &twin.Summary
		}
		fold.Add(&run.Summary, paired)
	}
}

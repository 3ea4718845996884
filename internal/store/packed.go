package store

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// packedPart is a source that came in a dataset.
type packedPart struct {
	dataset.Part
	in *dataset.Dataset
	// axes are the whole dataset's, and only its first part has them.
	axes []sweepdir.Axis
}

// addDataset gives back the sources that the dataset was made of.
func (s *Set) addDataset(ctx context.Context, path string) error {
	if _, first, err := s.firstVisit(path); err != nil || !first {
		return err
	}
	d, err := dataset.Open(ctx, path)
	if err != nil {
		return err
	}
	s.datasets = append(s.datasets, d)
	if len(d.Parts) == 0 {
		return fmt.Errorf("%s: its %s lists no parts: export it again", path, dataset.ManifestFile)
	}
	axes := d.Axes
	for _, part := range d.Parts {
		s.add(path, &Source{Name: part.Name, Sweep: part.Sweep, Recipe: d.Path(part.Recipe), About: d.About, packed: &packedPart{part, d, axes}})
		axes = nil
	}
	return nil
}

func (p *packedPart) each(visit func(*Run) error) error {
	return p.in.EachRunOf(p.Part, func(listed *dataset.Run) error {
		if !plausible(listed.Summary) || p.Sweep == nil && len(listed.Folders) == 0 {
			return fmt.Errorf("the dataset's %s has no sound entry for %q: export it again", dataset.RunsFile, listed.ID)
		}
		run := &Run{ID: rundir.SafeName(path.Base(listed.ID)), Axes: listed.Axes, Result: listed.Result}
		for _, folder := range listed.Folders {
			one := side{Log: Log{Path: filepath.Join(folder, rundir.Events), Folder: folder}}
			if p.Sweep == nil { // only its log tells whether it is one side of a real match
				var err error
				if one, err = readSide(one.Path); err != nil {
					return err
				}
			}
			run.Logs = append(run.Logs, one.Log)
		}
		return visit(run)
	})
}

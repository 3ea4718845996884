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
	s.datasets, s.FilesChecked = append(s.datasets, d), s.FilesChecked+d.Files
	switch {
	case len(d.Parts)+len(d.Links) == 0:
		return fmt.Errorf("%s: its %s lists no parts: export it again", path, dataset.ManifestFile)
	case len(d.Parts) == 0 && !s.withLinks:
		return fmt.Errorf("%s matches its digests, but holds only records of links, which report and export take", path)
	}
	s.addParts(path, d)
	return s.addPackedLinks(d)
}

func (s *Set) addParts(path string, d *dataset.Dataset) {
	axes := d.Axes
	for _, part := range d.Parts {
		s.add(path, &Source{Name: part.Name, Sweep: part.Sweep, Recipe: d.Path(part.Recipe), Portable: part.Portable, About: d.About, packed: &packedPart{part, d, axes}})
		axes = nil
	}
}

// EachDataset visits each dataset, with the set that it alone would give.
func (s *Set) EachDataset(visit func(*dataset.Dataset, *Set) error) error {
	for _, d := range s.datasets {
		alone := &Set{}
		alone.addParts("", d)
		alone.nameSources()
		if err := visit(d, alone); err != nil {
			return err
		}
	}
	return nil
}

// InDataset reports whether the source came in a dataset.
func (s *Source) InDataset() bool { return s.packed != nil }

// ROM is the path of the ROM with that SHA-256, if it came in the source's dataset.
func (s *Source) ROM(sha256 string) string {
	if s.packed == nil {
		return ""
	}
	return s.packed.in.ROM(sha256)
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

// Package store says what a path holds, and finds the matches under the paths
// that a user names: run folders, logs, sweeps, the sides of a real match,
// datasets, and folders of those.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// maxDepth is how many levels of plain folders are searched: runs/TIME/PROFILE takes two.
const maxDepth = 3

const whatToName = "name a folder that run, peer or sweep wrote, or a dataset"

// ErrNone says that a folder has nothing to find.
var ErrNone = errors.New("holds no run or sweep")

// Set is what was found. It holds a few names for each source, and nothing for
// each run of a sweep. It must be closed.
type Set struct {
	Sources  []*Source
	Warnings []string
	// Links are no matches, so only FindWithLinks looks for them.
	Links []*Link
	// FilesChecked counts the files of sweeps and datasets whose digests agree.
	FilesChecked int
	// StoredOnly leaves a run without a summary.json with no figures, which saves reading its log.
	StoredOnly bool

	// read are the paths of the sources.
	read      []string
	seen      map[string]bool
	names     map[string]bool
	datasets  []*dataset.Dataset
	withLinks bool
}

// Source is a sweep or one match.
type Source struct {
	// Name is unique in the Set, and safe as an element of a path.
	Name string
	// Sweep is nil for a match.
	Sweep *sweepdir.Manifest
	// Recipe is the path of a sweep's.
	Recipe string
	// Portable, if set, lists the files beside Recipe. See UsePortable.
	Portable *sweepdir.Portable
	// About credits the sweep, or the dataset that the source came in.
	About sweepdir.About
	// LogsDeleted is set for a sweep that kept logs, and has none now.
	LogsDeleted bool

	// Exactly one of these says where the runs are.
	sides  []side
	folder *sweepdir.Folder
	packed *packedPart

	set *Set
}

// Find searches the paths in order. What is named twice counts once. The digests
// of sweeps and datasets are checked: see IsChanged.
func Find(ctx context.Context, paths []string) (*Set, error) {
	return new(Set).find(ctx, paths)
}

func (s *Set) find(ctx context.Context, paths []string) (*Set, error) {
	s.seen = map[string]bool{}
	for _, path := range paths {
		found, err := s.search(ctx, path, maxDepth)
		if err == nil && !found {
			err = fmt.Errorf("%s %w: %s", path, ErrNone, whatToName)
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	s.joinSides()
	s.nameSources()
	return s, nil
}

func (s *Set) nameSources() {
	s.names = map[string]bool{}
	for _, source := range s.Sources {
		source.Name = s.Unique(source.Name)
	}
	for _, link := range s.Links {
		link.Name = s.Unique(link.Name)
	}
}

// Close removes what was unpacked of datasets.
func (s *Set) Close() (err error) {
	for _, d := range s.datasets {
		err = errors.Join(err, d.Close())
	}
	return err
}

func (s *Set) search(ctx context.Context, path string, depth int) (found bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	switch kind, err := KindOf(path); {
	case err != nil:
		return false, err
	case kind == KindDataset:
		return true, s.addDataset(ctx, path)
	case kind == KindSweep:
		return true, s.addSweep(ctx, path)
	case kind == KindLink && s.withLinks:
		return true, s.addLink(path)
	case kind == KindLink && depth == maxDepth:
		return false, fmt.Errorf("%s is %s, which only report and export take", path, kind)
	case kind == KindLink:
		return false, nil
	case kind == KindRun:
		return true, s.addLog(filepath.Join(path, rundir.Events))
	case kind == KindLog, kind == KindOther: // opening it says what is wrong
		return true, s.addLog(path)
	case kind != KindFolder:
		return false, fmt.Errorf("%s is %s, not a log of events: %s", path, kind, whatToName)
	case depth == 0:
		return false, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if info, err := os.Stat(child); err != nil || !info.IsDir() {
			continue
		}
		below, err := s.search(ctx, child, depth-1)
		if err != nil {
			return false, err
		}
		found = found || below
	}
	return found, nil
}

// firstVisit also gives the absolute path, whose last elements name a source.
func (s *Set) firstVisit(path string) (absolute string, first bool, err error) {
	if absolute, err = filepath.Abs(path); err != nil {
		return "", false, err
	}
	target, err := filepath.EvalSymlinks(absolute)
	first, s.seen[target] = !s.seen[target], true
	s.read = append(s.read, path)
	return absolute, first, err
}

func (s *Set) addSweep(ctx context.Context, path string) error {
	absolute, first, err := s.firstVisit(path)
	if err != nil || !first {
		return err
	}
	sweep, err := sweepdir.Open(path)
	if err != nil {
		return err
	}
	source := &Source{Name: filepath.Base(absolute), Sweep: &sweep.Manifest, Recipe: sweep.RecipePath(), About: sweep.About, folder: sweep}
	s.add(path, source)
	return s.checkSweep(ctx, source)
}

func (s *Set) add(path string, source *Source) {
	if source.Sweep != nil && source.Sweep.Shard != sweepdir.Whole {
		s.warnf("%s has only slice %s of its sweep: `snesbench sweep merge` joins the slices", path, source.Sweep.Shard)
	}
	source.set, s.Sources = s, append(s.Sources, source)
}

func (s *Set) addLog(path string) error {
	absolute, first, err := s.firstVisit(path)
	if err != nil || !first {
		return err
	}
	one, err := readSide(path)
	if err != nil {
		return err
	}
	if one.Folder != "" && !exists(filepath.Join(one.Folder, rundir.Summary)) && !one.isWholeAndForeign() {
		s.warnf("%s has no %s, so its run may not have ended: its figures are those of the log so far", one.Folder, rundir.Summary)
	}
	name := filepath.Base(filepath.Dir(absolute))
	if one.Folder == "" {
		name = strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".zst"), ".jsonl")
	}
	s.add(path, &Source{Name: name, sides: []side{one}})
	return nil
}

// Unique takes a name that nothing in the set has. It ignores letter case, as some file systems do.
func (s *Set) Unique(label string) string {
	stem := rundir.SafeName(label)
	name := stem
	for n := 2; s.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	s.names[strings.ToLower(name)] = true
	return name
}

func (s *Set) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// Len is the number of runs.
func (s *Set) Len() (runs int) {
	for _, source := range s.Sources {
		switch {
		case source.packed != nil:
			runs += source.packed.Runs
		case source.folder != nil:
			runs += source.Sweep.Shard.Size(source.Sweep.Runs)
		default:
			runs++
		}
	}
	return runs
}

// Axes are those of the sweeps and, if there are other matches, their main
// settings, each with every value that it takes.
func (s *Set) Axes() []sweepdir.Axis {
	var axes []sweepdir.Axis
	known := map[[2]string]bool{}
	add := func(name, value string) {
		i := slices.IndexFunc(axes, func(axis sweepdir.Axis) bool { return axis.Name == name })
		if i < 0 {
			i, axes = len(axes), append(axes, sweepdir.Axis{Name: name})
		}
		if key := [2]string{name, value}; !known[key] {
			known[key], axes[i].Values = true, append(axes[i].Values, value)
		}
	}
	for _, source := range s.Sources {
		for _, axis := range source.axes() {
			for _, value := range axis.Values {
				add(axis.Name, value)
			}
		}
	}
	return axes
}

func (s *Source) axes() (axes []sweepdir.Axis) {
	switch {
	case s.packed != nil:
		return s.packed.axes
	case s.folder != nil:
		return s.Sweep.Axes
	}
	settings := s.settings()
	for _, name := range settingNames {
		if value, ok := settings[name]; ok {
			axes = append(axes, sweepdir.Axis{Name: name, Values: []string{value}})
		}
	}
	return axes
}

// Each visits every run in order, one in memory at a time.
func (s *Set) Each(ctx context.Context, visit func(*Run) error) error {
	for _, source := range s.Sources {
		if err := source.Each(ctx, visit); err != nil {
			return err
		}
	}
	return nil
}

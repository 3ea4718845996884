package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// Spare fails if an output would replace one of the paths that a command reads,
// change an unpacked dataset among them, or replace a file of any run or sweep.
func Spare(outputs []string, read ...string) error {
	for _, output := range outputs {
		if output == "" {
			continue
		}
		if err := files.CheckDistinct(output, read...); err != nil {
			return err
		}
		if owner := ownerOf(files.Resolve(output), read); owner != "" {
			return fmt.Errorf("writing %s would damage %s: choose another name", output, owner)
		}
	}
	return nil
}

// SpareFolder fails if a run that was written to a folder would damage a sweep or an unpacked dataset.
func SpareFolder(folder string) error {
	path, err := filepath.Abs(files.Resolve(folder))
	if err != nil {
		return err
	}
	for outer := path; outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if info, err := os.Stat(outer); err != nil || !info.IsDir() {
			continue
		}
		// A manifest's name alone could be that of a file of the user's.
		logs := filepath.Join(outer, sweepdir.LogsFolder)
		if dataset.Is(outer) && exists(filepath.Join(outer, dataset.SumsFile)) {
			return fmt.Errorf("a run in %s would damage the dataset in %s: choose another folder", folder, outer)
		} else if sweepdir.Is(outer) && exists(filepath.Join(outer, sweepdir.RunsFile)) && (outer == path || logs == path || isInside(path, logs)) {
			return fmt.Errorf("a run in %s would damage the sweep in %s: choose another folder", folder, outer)
		}
	}
	return nil
}

// Spare is the function Spare, for a command that reads the set.
func (s *Set) Spare(outputs ...string) error { return Spare(outputs, s.read...) }

// Read lists the paths that were read for the set that the source is in.
func (s *Source) Read() []string { return s.set.read }

// ownerOf describes what a file is part of, or would become part of, if anything.
func ownerOf(path string, read []string) string {
	folder, name := filepath.Dir(path), filepath.Base(path)
	named := func(own string) bool { return own == name || files.Same(filepath.Join(folder, own), path) }
	if own, _ := rundir.OwnFiles(folder); len(own) > 0 && slices.ContainsFunc(append(own, rundir.Summary, rundir.Timings), named) {
		return "the run in " + folder
	}
	if sweepdir.Is(folder) && slices.ContainsFunc(sweepdir.OwnFiles, named) {
		return "the sweep in " + folder
	}
	for _, other := range read {
		if kind, _ := KindOf(other); kind == KindDataset && isInside(path, other) {
			return "the dataset in " + other
		}
	}
	return ""
}

func isInside(path, folder string) bool {
	outer, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}

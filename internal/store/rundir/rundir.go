// Package rundir is a run folder: which files it holds, and how they are made
// without harm to anything already there.
package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
)

// The files of a run. The summary is written last, so it marks a whole run.
const (
	Events     = "events.jsonl.zst"
	Timings    = "timings.jsonl.zst"
	Summary    = "summary.json"
	StartState = "start.state"
	StartSRAM  = "start.sram"

	partialSummary = Summary + ".partial"
)

// Root is where runs go that were not given a folder.
const Root = "runs"

var notInName = regexp.MustCompile(`[^\pL\pN_.+-]+|^\.+`)

// SafeName turns a user's label into one harmless element of a path.
func SafeName(label string) string {
	const maxRunes = 60
	name := []rune(notInName.ReplaceAllString(label, "_"))
	if len(name) == 0 {
		return "_"
	}
	return string(name[:min(len(name), maxRunes)])
}

// Fresh makes a new, empty folder under Root, named for the time and a label.
func Fresh(label string, now time.Time) (string, error) {
	if err := os.MkdirAll(Root, 0o777); err != nil {
		return "", err
	}
	stem := filepath.Join(Root, now.Format("20060102-150405")+"-"+SafeName(label))
	for path, n := stem, 2; ; path, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// ownFiles lists what an earlier run left in a folder.
func ownFiles(path string) ([]string, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var own []string
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{Events, Timings, Summary, partialSummary, StartState, StartSRAM}, name) || desyncState.MatchString(name) {
			own = append(own, name)
		}
	}
	return own, err
}

// CheckFree fails if a run in path would overwrite something.
func CheckFree(path string) error {
	own, err := ownFiles(path)
	if len(own) > 0 {
		return fmt.Errorf("%s already holds a run (%s): choose another --out, or replace it with --force", path, own[0])
	}
	return err
}

// Folder is a run folder being written.
type Folder struct{ Path string }

// Create makes a folder ready, with the game's start in it. With force it
// removes an earlier run's files, and no others.
func Create(path string, force bool, start sim.Start) (Folder, error) {
	folder, clearOut := Folder{path}, CheckFree
	if force {
		clearOut = removeRun
	}
	if err := clearOut(path); err != nil {
		return folder, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return folder, err
	}
	return folder, errors.Join(folder.keep(StartState, start.State), folder.keep(StartSRAM, start.SRAM))
}

func removeRun(path string) error {
	own, err := ownFiles(path)
	for _, name := range own {
		err = errors.Join(err, os.Remove(filepath.Join(path, name)))
	}
	return err
}

// create refuses an existing file, so two runs that race for a folder cannot mix.
func (f Folder) create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(f.Path, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// keep writes a file, unless there is nothing to put in it.
func (f Folder) keep(name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	file, err := f.create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// WriteSummary finishes a run. The file appears whole or not at all.
func WriteSummary[T any](f Folder, summary T) error {
	file, err := f.create(partialSummary)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(summary), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), filepath.Join(f.Path, Summary))
}

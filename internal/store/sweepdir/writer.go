package sweepdir

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// Writer adds runs to a folder. Whenever the process dies, the folder holds a
// whole number of runs, perhaps followed by part of a line that Resume drops.
type Writer struct {
	*Folder
	// Lost lists the runs that have their line but not their log.
	Lost []LostLog

	lock    files.Lock
	runs    *files.Direct
	written int
}

// LostLog is a log that is missing or damaged, with the digest that it must have.
type LostLog struct {
	Index  int
	Digest string
}

// Resume opens the folder of this sweep for more runs, and makes it if need be.
// It refuses the folder of any other sweep, and one that is being written.
func Resume(ctx context.Context, path string, manifest Manifest, recipe []byte) (*Writer, error) {
	if err := new(files.Staged).MakeFolder(path); err != nil {
		return nil, err
	}
	lock, err := files.LockFolder(path)
	if err != nil {
		return nil, err
	}
	w := &Writer{Folder: &Folder{path, manifest}, lock: lock}
	err = w.claim(recipe)
	if err == nil {
		err = w.recover(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (f *Folder) name(file string) string { return filepath.Join(f.Path, file) }

func (f *Folder) has(file string) bool {
	_, err := os.Lstat(f.name(file))
	return err == nil
}

// claim keeps the latest recipe, since a merge takes its requirements from there.
func (w *Writer) claim(recipe []byte) error {
	if err := w.claimManifest(); err != nil {
		return err
	}
	if kept, err := w.Recipe(); err == nil && bytes.Equal(kept, recipe) {
		return nil
	}
	return files.Write(w.RecipePath(), recipe)
}

func (w *Writer) claimManifest() error {
	if Is(w.Path) {
		there, err := Open(w.Path)
		if err != nil {
			return err
		}
		if err := there.SameSweep(w.Manifest); err != nil {
			return files.Taken("cannot resume %s, which was begun under %v", w.Path, err)
		}
		if there.Shard != w.Shard {
			return fmt.Errorf("%s holds slice %s, not %s: give each slice, and the whole, a folder of its own", w.Path, there.Shard, w.Shard)
		}
		return nil
	}
	if w.has(rundir.Events) || w.has(rundir.Summary) {
		return files.Taken("%s holds a run, which a sweep there would hide", w.Path)
	}
	for _, file := range OwnFiles {
		if w.has(file) {
			return files.Taken("%s is not a sweep's folder, and its %s would be overwritten", w.Path, file)
		}
	}
	return files.WriteFrom(w.name(ManifestFile), func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(w.Manifest)
	})
}

// SameSweep says what another sweep has that makes it another, as in "another recipe".
func (m Manifest) SameSweep(other Manifest) error {
	switch err := sameRevisions(m, other); {
	case err != nil:
		return err
	case m.Netcode != other.Netcode:
		return errors.New("another build of snesbench, whose netcode gives other results or figures")
	case m.Fingerprint != other.Fingerprint || m.Runs != other.Runs:
		return errors.New("another recipe, or other contents of a file that it names")
	}
	return nil
}

func sameRevisions(a, b Manifest) error {
	for i := range min(len(a.Games), len(b.Games)) {
		if ours, theirs := a.Games[i], b.Games[i]; ours.Kind == theirs.Kind && ours.Revision != theirs.Revision {
			return fmt.Errorf("another machine revision (%d against %d)", ours.Revision, theirs.Revision)
		}
	}
	return nil
}

// recover keeps the runs up to the first that is not whole, and checks their logs.
func (w *Writer) recover(ctx context.Context) (err error) {
	if w.runs, err = files.AppendDirect(w.name(RunsFile)); err != nil {
		return err
	}
	cursor, err := w.Cursor()
	if err != nil {
		return err
	}
	defer cursor.Close()
	for err == nil {
		var run *Run
		if run, _, err = cursor.Next(); err == nil && w.needsPlaying(run) {
			w.Lost = append(w.Lost, LostLog{run.Index, run.Digest})
		}
		err = cmp.Or(ctx.Err(), err)
	}
	end := cursor.Position()
	w.written = end.Runs
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case !errors.Is(err, ErrUnfinished) && !errors.Is(err, ErrDamaged):
		return err
	}
	return files.Blame(w.name(RunsFile), os.Truncate(w.name(RunsFile), end.Bytes))
}

// Written is how many runs have their line.
func (w *Writer) Written() int { return w.written }

// Append adds the next run. Its log, if any, must be in place.
func (w *Writer) Append(run *Run) error {
	line, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return w.AppendLine(append(line, '\n'))
}

// AppendLine is Append for a line that a Cursor gave.
func (w *Writer) AppendLine(line []byte) error {
	w.written++
	_, err := w.runs.Write(line)
	return err
}

// Finish writes the digests, or checks the runs against those already there.
func (w *Writer) Finish() error {
	if w.has(DigestsFile) {
		return w.CheckDigests()
	}
	if err := w.runs.Sync(); err != nil {
		return err
	}
	return files.WriteFrom(w.name(DigestsFile), w.writeDigests)
}

// Close lets another process have the folder.
func (w *Writer) Close() (err error) {
	if w.runs != nil {
		err = w.runs.Close()
	}
	w.lock.Release()
	return err
}

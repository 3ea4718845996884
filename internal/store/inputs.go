package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Inputs reads an inputs file, a movie, a run folder or a run's log.
func Inputs(path string) (*input.Recording, error) {
	var logged input.Recording
	recording, err := readInputs(path, &logged, logged.Add)
	return cmp.Or(recording, &logged), err
}

var errNoPads = errors.New("it holds a program's own inputs, and only pads can be taken here")

// EachInput visits the frames that Inputs would give, and returns its warnings.
// A log is streamed, so memory does not grow with its length.
func EachInput(path string, visit func(words []uint16) error) (warnings []string, err error) {
	var logged input.Recording
	recording, err := readInputs(path, &logged, func(words []uint16) error {
		if logged.Bytes > 0 {
			return errNoPads
		}
		return visit(words)
	})
	if recording != nil && recording.Bytes > 0 {
		return nil, about(path, errNoPads)
	}
	if recording == nil {
		return logged.Warnings, err
	}
	for _, frame := range recording.Frames {
		if err := visit(frame[:recording.Players]); err != nil {
			return nil, err
		}
	}
	return recording.Warnings, nil
}

// readInputs returns a movie or an inputs file whole. Of a log it passes the
// frames to visit, notes the rest in logged, and returns no recording.
func readInputs(path string, logged *input.Recording, visit func(words []uint16) error) (*input.Recording, error) {
	kind, err := KindOf(path)
	switch {
	case err != nil:
		return nil, err
	case kind.IsMatch():
		log, err := rundir.Open(path)
		if err != nil {
			return nil, err
		}
		defer log.Close()
		return nil, about(log.Path, eachConfirmed(log.Reader, logged, visit))
	case kind == KindFolder:
		return nil, fmt.Errorf("%s is a folder without %s: name the folder of one run", path, rundir.Events)
	case kind != KindMovie && kind != KindOther:
		return nil, fmt.Errorf("%s is %s: name an inputs file, a movie or the folder of one run", path, kind)
	}
	data, err := files.Read(path, input.MaxBytes)
	if err != nil {
		return nil, err
	}
	// Only now can a pipe be looked into.
	contents := bytes.NewReader(data)
	if kindOfContents(io.NewSectionReader(contents, 0, contents.Size())) != KindLog {
		recording, err := input.Parse(data)
		return recording, about(path, err)
	}
	log, err := telemetry.NewSessionReader(contents)
	if err != nil {
		return nil, about(path, err)
	}
	defer log.Close()
	return nil, about(path, eachConfirmed(log, logged, visit))
}

// about names the file in an error, if there is one.
func about(path string, err error) error {
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return err
}

func eachConfirmed(log *telemetry.Reader, logged *input.Recording, visit func(words []uint16) error) error {
	confirmed, err := rundir.NewConfirmed(log.Header())
	if err != nil {
		return err
	}
	players := rundir.Players(log.Header())
	stopped := func(why string) {
		logged.Warnings = append(logged.Warnings, fmt.Sprintf("%s: its inputs stop after %d frames", why, confirmed.Frames))
	}
	game := rundir.Game(log.Header())
	logged.Bytes, logged.StateSHA256, logged.Console = game.InputBytes(), game.StateSHA256, game.Args()
	logged.RecordedOn(log.Header().ROMSHA256)
	err = log.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		if record.Type == telemetry.TypeEnd && record.Outcome != telemetry.Completed && record.Checksum == 0 { // one that resynced has all its frames
			stopped(fmt.Sprintf("the run did not complete (%s)", record.Outcome))
		}
		if next, err := confirmed.Note(record); !next {
			return err
		}
		if len(record.Words) > 0 {
			return visit(record.Words)
		}
		row := rundir.Row(record)
		return visit(row[:players])
	}))
	if errors.Is(err, telemetry.ErrTruncated) {
		stopped("the log is cut short")
	} else if err != nil {
		return err
	}
	if confirmed.Frames == 0 {
		return input.ErrEmpty
	}
	return nil
}

// RecordingVisitor is told of the files with inputs that EachRecording finds.
type RecordingVisitor struct {
	// Visit is given a name for people, and a path for Inputs or EachInput that
	// lasts as long as the call.
	Visit func(name, path string) error
	Warn  func(warning string)
}

// EachRecording visits the file at path, or the movies, inputs files and matches
// in a folder, a sweep or a dataset. A file that Visit fails on gives only a
// warning, unless the user named it.
func EachRecording(ctx context.Context, path string, v RecordingVisitor) error {
	switch kind, err := KindOf(path); {
	case err != nil:
		return err
	case kind == KindDataset:
		return v.visitMatches(ctx, path)
	case kind != KindRun && kind != KindSweep && kind != KindFolder:
		return v.Visit(path, path)
	}
	found, err := v.visitFiles(ctx, path)
	if err != nil {
		return err
	}
	if err = v.visitMatches(ctx, path); !errors.Is(err, ErrNone) {
		return err
	} else if found == 0 {
		return fmt.Errorf("%s holds no run, sweep or movie (%s), and no inputs file (%s): name files with other endings one by one",
			path, strings.Join(input.MovieEndings, ", "), strings.Join(inputsEndings, ", "))
	}
	return nil
}

// SplitRecordings tells movies and inputs files from the paths that Find takes.
// A folder stands for both its matches and its recordings.
func SplitRecordings(ctx context.Context, paths []string) (recordings, others []string, _ error) {
	collect := RecordingVisitor{Visit: func(_, path string) error {
		recordings = append(recordings, path)
		return nil
	}}
	for _, path := range paths {
		kind, err := KindOf(path)
		var found int
		if kind == KindFolder {
			found, err = collect.visitFiles(ctx, path)
		}
		switch {
		case err != nil:
			return nil, nil, err
		case kind == KindMovie || kind == KindOther:
			recordings = append(recordings, path)
		case found == 0 || holdsMatch(ctx, path):
			others = append(others, path)
		}
	}
	return recordings, others, nil
}

func holdsMatch(ctx context.Context, folder string) bool {
	set, err := FindWithLinks(ctx, []string{folder})
	if err == nil {
		_ = set.Close() // nothing was written
	}
	return !errors.Is(err, ErrNone)
}

// inputsEndings are those of the inputs files that are looked for in a folder.
var inputsEndings = []string{".txt", ".csv", ".tsv"}

func isInputsName(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst")
	return slices.Contains(inputsEndings, filepath.Ext(name)) && !strings.HasPrefix(name, ".")
}

// visitFiles takes the movies, and the inputs files outside runs and sweeps, whose text files are something else.
func (v RecordingVisitor) visitFiles(ctx context.Context, folder string) (found int, err error) {
	ours := map[string]bool{}
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(folder, name)
		inOurs := name != "." && ours[filepath.Dir(path)]
		if entry.IsDir() && entry.Name() == sweepdir.PortableFolder && sweepdir.Is(filepath.Dir(path)) {
			return fs.SkipDir // its copies are of what the runs played
		} else if entry.IsDir() {
			kind, err := KindOf(path)
			ours[path] = inOurs || err == nil && kind != KindFolder
			return ctx.Err()
		}
		if !input.IsMovieName(name) && (inOurs || !isInputsName(entry.Name())) {
			return nil
		}
		found++
		if err := v.Visit(path, path); err != nil && ctx.Err() == nil {
			v.Warn(fmt.Sprintf("left out: %v", err))
		}
		return ctx.Err()
	})
	return found, err
}

func (v RecordingVisitor) visitMatches(ctx context.Context, path string) error {
	set, err := Find(ctx, []string{path})
	if err != nil {
		return err
	}
	defer set.Close()
	unlogged := 0
	err = set.Each(ctx, func(run *Run) error {
		switch {
		case len(run.Logs) == 0:
			unlogged++
			return nil
		case set.Len() == 1:
			return v.Visit(path, run.Logs[0].Path)
		}
		return v.Visit(path+": "+run.ID, run.Logs[0].Path)
	})
	if unlogged > 0 {
		v.Warn(fmt.Sprintf("%s kept no log of %d runs, and so none of their inputs", path, unlogged))
	}
	return err
}

package predict

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/store"
)

// inputsEndings are those of the inputs files that are looked for in a folder.
var inputsEndings = []string{".txt", ".csv", ".tsv"}

func isInputsName(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst")
	return slices.Contains(inputsEndings, filepath.Ext(name)) && !strings.HasPrefix(name, ".")
}

// addPath scores a file, or all that a folder holds.
func (s *scorer) addPath(path string) error {
	visitor := store.RecordingVisitor{Visit: s.addFile, Warn: func(warning string) { s.warnf("%s", warning) }}
	if kind, err := store.KindOf(path); err != nil || kind != store.KindFolder {
		return store.EachRecording(s.ctx, path, visitor)
	}
	inputsFiles, others, err := s.addInputsFiles(path)
	if err != nil {
		return err
	}
	if !others {
		set, err := store.Find(s.ctx, []string{path})
		switch {
		case err == nil:
			set.Close()
		case !errors.Is(err, store.ErrNone):
			return err
		case inputsFiles:
			return nil
		default:
			return fmt.Errorf("%s holds no run, sweep or movie (%s), and no inputs file (%s): name files with other endings one by one",
				path, strings.Join(input.MovieEndings, ", "), strings.Join(inputsEndings, ", "))
		}
	}
	return store.EachRecording(s.ctx, path, visitor)
}

// addInputsFiles scores those outside runs and sweeps, whose text files are
// something else. It reports whether it met any, and any other recordings.
func (s *scorer) addInputsFiles(folder string) (inputsFiles, others bool, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
		case entry.IsDir():
			if kind, err := store.KindOf(path); err == nil && kind != store.KindFolder {
				others = true
				return fs.SkipDir
			}
		case input.IsMovieName(name):
			others = true
		case isInputsName(entry.Name()):
			inputsFiles = true
			if err := s.addFile(path, path); err != nil && s.ctx.Err() == nil {
				s.warnf("left out: %v", err)
			}
		}
		return cmp.Or(err, s.ctx.Err())
	})
	return inputsFiles, others, err
}

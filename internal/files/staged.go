package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write puts data in the file at path, whole or not at all, as Staged.Overwrite does.
func Write(path string, data []byte) error {
	return WriteFrom(path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// WriteFrom is Write for contents that a function gives.
func WriteFrom(path string, write func(io.Writer) error) error {
	var staged Staged
	defer staged.Discard()
	out, err := staged.Overwrite(path)
	if err == nil {
		err = write(out)
	}
	if err == nil {
		_, err = staged.Commit()
	}
	return err
}

// Staged is a set of files that are written under hidden names, and take the
// place of the older ones all together or not at all. Defer Discard, and end
// with Commit. Files move by the Go command's own rename, which on Windows
// waits out a virus scanner's hold on them.
type Staged struct {
	// Replace lets Create and Remove take files that already exist.
	Replace bool
	// Hasty skips the wait for the disk, which matters only if the power fails.
	Hasty bool

	outputs []*Output
	stale   []string
	// made are the folders that Create made, deepest first.
	made []string
	// older are the files that have given way, and come back unless Commit succeeds.
	older []olderFile
}

// olderFile is what was at path: the file now at hidden, or nothing if that is empty.
type olderFile struct{ path, hidden string }

// File is a finished file.
type File struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func hiddenBeside(path, ending string) string {
	return filepath.Join(filepath.Dir(path), hiddenPrefix+rand.Text()+ending)
}

const hiddenPrefix = ".snesbench-"

// RemoveHidden clears away, as far as it can, what a killed process had staged in
// a folder. Call it only where all that it was writing will be written again.
func RemoveHidden(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), hiddenPrefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func (s *Staged) checkFree(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return Taken("%s is a folder, a link or a device", path)
	case !s.Replace:
		return &TakenError{Problem: path + " already exists", Replaceable: true}
	}
	return nil
}

// Create starts a plain file, and makes its folder.
func (s *Staged) Create(path string) (*Output, error) {
	if err := s.checkFree(path); err != nil {
		return nil, err
	}
	if err := s.MakeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return s.Overwrite(path)
}

// MakeFolder makes a folder and its parents. Discard removes those that are still empty.
func (s *Staged) MakeFolder(folder string) error {
	var made []string
	for missing := folder; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); errors.Is(err, fs.ErrNotExist) {
			made = append(made, missing)
		}
	}
	s.made = append(made, s.made...)
	return attempt("make", folder, func() error { return os.MkdirAll(folder, 0o777) })
}

// Overwrite starts a file where a shell's > would write: it follows a link,
// keeps an older file's permissions, and writes straight to a device or a pipe.
func (s *Staged) Overwrite(path string) (*Output, error) {
	older, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Blame(path, err)
	}
	if older != nil && isStream(older) {
		return s.open(path, path, "", os.O_WRONLY|os.O_TRUNC)
	}
	if older != nil {
		// A rename would pass over the protection of a read-only file.
		probe, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, Blame(path, err)
		}
		probe.Close()
	}
	target := Resolve(path)
	out, err := s.open(path, hiddenBeside(target, ".partial"), target, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err == nil && older != nil {
		_ = out.direct.file.Chmod(older.Mode().Perm()) // some file systems have no permissions
	}
	return out, err
}

func (s *Staged) open(path, actual, target string, flags int) (*Output, error) {
	direct, err := openDirect(path, actual, flags)
	if err != nil {
		return nil, err
	}
	out := &Output{bufio.NewWriterSize(direct, bufferBytes), direct, target}
	s.outputs = append(s.outputs, out)
	return out, nil
}

// isStream reports whether a file is one that cannot be replaced: no plain file,
// or the one that /dev/stdout or /dev/stderr leads to.
func isStream(info fs.FileInfo) bool {
	return !info.Mode().IsRegular() || slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
		open, err := stream.Stat()
		return err == nil && os.SameFile(info, open)
	})
}

// Resolve follows the links of a path, to a file that need not exist yet.
func Resolve(path string) string {
	const maxLinks = 40
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			break
		}
		path = filepath.Join(folder, name)
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link
		}
	}
	return path
}

// Remove has Commit delete a file, if it exists and may be replaced.
func (s *Staged) Remove(path string) error {
	err := s.checkFree(path)
	if err == nil {
		s.stale = append(s.stale, path)
	}
	return err
}

// SetAside frees a name at once. Commit deletes the file that had it, and Discard brings it back.
func (s *Staged) SetAside(path string) error {
	hidden := hiddenBeside(path, "-older-"+filepath.Base(path))
	err := attempt("move", path, func() error { return robustio.Rename(path, hidden) })
	if errors.Is(err, fs.ErrNotExist) {
		hidden, err = "", nil
	}
	if err == nil {
		s.older = append(s.older, olderFile{path, hidden})
	}
	return err
}

// keepOlder lets Discard undo the replacing of path. Where the disk has hard
// links, the name is never without a file.
func (s *Staged) keepOlder(path string) error {
	hidden := hiddenBeside(path, ".older")
	if os.Link(path, hidden) != nil {
		return s.SetAside(path)
	}
	s.older = append(s.older, olderFile{path, hidden})
	return nil
}

// Commit gives the files their names, once the disk has all of them.
func (s *Staged) Commit() ([]File, error) {
	var files []File
	for _, out := range s.outputs {
		file, err := out.finish(!s.Hasty)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	for _, path := range s.stale {
		if err := s.SetAside(path); err != nil {
			return nil, err
		}
	}
	for i, out := range s.outputs {
		if err := s.place(out, i == len(s.outputs)-1); err != nil {
			return nil, err
		}
	}
	for _, older := range s.older {
		_ = os.Remove(older.hidden) // the new files stand, even if this one lingers
	}
	s.forget()
	return files, nil
}

// place renames a file. Nothing can fail after the last, so that needs no way back.
func (s *Staged) place(out *Output, last bool) error {
	if out.target == "" {
		return nil
	}
	if !last {
		if err := s.keepOlder(out.target); err != nil {
			return err
		}
	}
	return attempt("rename", out.direct.path, func() error { return robustio.Rename(out.direct.file.Name(), out.target) })
}

// Abandon takes files out of the set, and leaves the older ones in their places.
func (s *Staged) Abandon(unwanted func(*Output) bool) {
	s.outputs = slices.DeleteFunc(s.outputs, func(out *Output) bool {
		if !unwanted(out) {
			return false
		}
		out.discard()
		return true
	})
}

// Discard undoes whatever was not committed, as far as it can.
func (s *Staged) Discard() {
	for _, out := range s.outputs {
		out.discard()
	}
	for _, older := range slices.Backward(s.older) {
		if older.hidden == "" {
			_ = os.Remove(older.path)
		} else if robustio.Rename(older.hidden, older.path) == nil {
			_ = os.Remove(older.hidden) // a rename between two links to one file leaves both
		}
	}
	for _, folder := range s.made {
		_ = os.Remove(folder)
	}
	s.forget()
}

func (s *Staged) forget() { s.outputs, s.stale, s.made, s.older = nil, nil, nil, nil }

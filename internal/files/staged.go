package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const bufferBytes = 64 << 10

// Staged is a set of files being written. Defer Discard, and end with Commit.
type Staged struct {
	// Replace allows files that already exist.
	Replace bool

	pending []pending
	stale   []string
	// made are the folders that Create made, deepest first.
	made []string
}

type pending struct {
	path   string
	file   *os.File
	buffer *bufio.Writer
}

// File is a finished file.
type File struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func (f *Staged) checkFree(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a link or a device: choose another --out", path)
	case !f.Replace:
		return fmt.Errorf("%s already exists: choose another --out, or replace it with --force", path)
	}
	return nil
}

// Create starts a file under a hidden name beside path, and makes its folder.
func (f *Staged) Create(path string) (io.Writer, error) {
	if err := f.checkFree(path); err != nil {
		return nil, err
	}
	folder := filepath.Dir(path)
	for missing := folder; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); errors.Is(err, fs.ErrNotExist) {
			f.made = append(f.made, missing)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	// os.CreateTemp would leave the file private, whatever the umask.
	file, err := os.OpenFile(filepath.Join(folder, ".snesbench-"+rand.Text()+".partial"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	buffer := bufio.NewWriterSize(file, bufferBytes)
	f.pending = append(f.pending, pending{path, file, buffer})
	return buffer, nil
}

// Remove has Commit delete a file, if it exists and may be replaced.
func (f *Staged) Remove(path string) error {
	err := f.checkFree(path)
	if err == nil {
		f.stale = append(f.stale, path)
	}
	return err
}

// Commit gives the files their names.
func (f *Staged) Commit() ([]File, error) {
	var files []File
	for _, p := range f.pending {
		flushErr := p.buffer.Flush()
		size, seekErr := p.file.Seek(0, io.SeekCurrent)
		if err := errors.Join(flushErr, seekErr, p.file.Close()); err != nil {
			return nil, err
		}
		files = append(files, File{p.path, size})
	}
	for _, p := range f.pending {
		if err := os.Rename(p.file.Name(), p.path); err != nil {
			return nil, err
		}
	}
	f.pending, f.made = nil, nil
	for _, path := range f.stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}

// Discard removes whatever was not committed, as far as it can.
func (f *Staged) Discard() {
	for _, p := range f.pending {
		_ = p.file.Close()
		_ = os.Remove(p.file.Name())
	}
	for _, folder := range f.made {
		_ = os.Remove(folder)
	}
}

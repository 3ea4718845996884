package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

const bufferBytes = 64 << 10

// Fault lets a test fail the disk. If set, it is asked before each step that
// changes a file, from any goroutine, and its error becomes the step's.
var Fault func(step, path string) error

// WriteError says that a file could not be written. Path is the name that the
// user knows, never that of a hidden file that stands in for it.
type WriteError struct {
	Path string
	Err  error
}

func (e *WriteError) Error() string { return fmt.Sprintf("cannot write %s: %v", e.Path, e.Err) }

func (e *WriteError) Unwrap() error { return e.Err }

// TakenError says that the name of an output is not free.
type TakenError struct {
	Problem string
	// Replaceable is set if the user may ask to replace what is there.
	Replaceable bool
}

func (e *TakenError) Error() string { return e.Problem }

// Taken is a *TakenError that only another name mends.
func Taken(format string, args ...any) error {
	return &TakenError{Problem: fmt.Sprintf(format, args...)}
}

// attempt does one step towards the file at path.
func attempt(step, path string, do func() error) (err error) {
	if Fault != nil {
		err = Fault(step, path)
	}
	if err == nil {
		err = do()
	}
	return Blame(path, err)
}

// Blame makes an error of the disk, if there is one, a *WriteError for path.
func Blame(path string, err error) error {
	if ofWrite, ok := errors.AsType[*WriteError](err); ok {
		err = ofWrite.Err
	} else if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err
	} else if ofLink, ok := errors.AsType[*os.LinkError](err); ok {
		err = ofLink.Err
	}
	if err == nil {
		return nil
	}
	return &WriteError{path, err}
}

// Direct is a file that is written in place and without a buffer, as a log is,
// so that a killed process leaves what it had.
type Direct struct {
	path string
	file *os.File
}

// CreateDirect starts a file, and refuses one that exists.
func CreateDirect(path string) (*Direct, error) {
	return openDirect(path, path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
}

// CreatePrivate is CreateDirect for a file that only its owner may read.
func CreatePrivate(path string) (*Direct, error) {
	return openAs(path, path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// AppendDirect adds to the end of a file, which it makes if need be.
func AppendDirect(path string) (*Direct, error) {
	return openDirect(path, path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
}

// openDirect opens actual, and calls it path in errors.
func openDirect(path, actual string, flags int) (*Direct, error) {
	return openAs(path, actual, flags, 0o666)
}

func openAs(path, actual string, flags int, mode fs.FileMode) (*Direct, error) {
	d := &Direct{path: path}
	err := attempt("create", path, func() (err error) {
		d.file, err = os.OpenFile(actual, flags, mode)
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Direct) Write(data []byte) (n int, err error) {
	err = attempt("write", d.path, func() (err error) {
		n, err = d.file.Write(data)
		return err
	})
	return n, err
}

// Sync waits until the disk has what was written. Some disks say only here that they are full.
func (d *Direct) Sync() error {
	return attempt("sync", d.path, func() error {
		if err := d.file.Sync(); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		return nil
	})
}

// Close closes the file, whatever it returns.
func (d *Direct) Close() error {
	err := d.file.Close()
	return attempt("close", d.path, func() error { return err })
}

// Output is a buffered file of a Staged set, which closes it.
type Output struct {
	*bufio.Writer
	direct *Direct
	// target is the name that the file will have, or empty if it is written in place.
	target string
}

// WriteAt changes bytes that were written earlier.
func (o *Output) WriteAt(data []byte, offset int64) (n int, err error) {
	if err := o.Flush(); err != nil {
		return 0, err
	}
	err = attempt("write", o.direct.path, func() (err error) {
		n, err = o.direct.file.WriteAt(data, offset)
		return err
	})
	return n, err
}

// finish puts the whole file on the disk, still under its hidden name.
func (o *Output) finish(sync bool) (File, error) {
	file, err := File{Path: o.direct.path}, o.Flush()
	if err == nil && o.target != "" {
		file.Bytes, err = o.direct.file.Seek(0, io.SeekCurrent)
		if err = Blame(file.Path, err); err == nil && sync {
			err = o.direct.Sync()
		}
	}
	return file, cmp.Or(err, o.direct.Close())
}

func (o *Output) discard() {
	if _ = o.direct.file.Close(); o.target != "" {
		_ = os.Remove(o.direct.file.Name())
	}
}

// Path is the name that the user knows.
func (o *Output) Path() string { return o.direct.path }

// Replaces reports whether the file would take the place of one that holds anything.
func (o *Output) Replaces() bool {
	older, err := os.Stat(o.target)
	return err == nil && older.Size() > 0
}

// Scratch is a hidden file that holds part of an output meanwhile.
type Scratch struct{ *Direct }

// NewScratch starts one beside the output at path, which its errors name.
func NewScratch(path string) (Scratch, error) {
	direct, err := openDirect(path, hiddenBeside(path, ".partial"), os.O_RDWR|os.O_CREATE|os.O_EXCL)
	return Scratch{direct}, err
}

// Contents reads what was written.
func (s Scratch) Contents() io.ReadSeeker { return s.file }

// Close removes the file.
func (s Scratch) Close() error {
	return Blame(s.path, cmp.Or(s.file.Close(), os.Remove(s.file.Name())))
}

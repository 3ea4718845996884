package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// sumSeparator stands between a digest and its name, as sha256sum has it.
const sumSeparator = "  "

// read opens a member, and nothing outside the dataset.
func (d *Dataset) read(name string, use func(*os.File) error) error {
	file, err := os.OpenInRoot(d.folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return &MismatchError{name, "is missing"}
	} else if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

func (d *Dataset) check(ctx context.Context) error {
	// The sums cover the list of digests, so they go first.
	if err := d.checkList(ctx, SumsFile, files.SHA256); err != nil {
		return err
	}
	if err := d.checkList(ctx, DigestsFile, telemetry.Digest); err != nil {
		return err
	}
	present := 0
	err := d.eachFile(func(string) error { present++; return nil })
	if err != nil || present == d.Files {
		return err
	}
	return d.findUnlisted()
}

func (d *Dataset) checkList(ctx context.Context, list string, digest func(io.Reader) (string, error)) error {
	return d.eachLine(list, func(line []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		want, name, ok := strings.Cut(string(line), sumSeparator)
		if !ok || !fs.ValidPath(name) {
			return &MismatchError{list, "has a line that is not a digest and a name"}
		}
		d.Files++
		return d.read(name, func(file *os.File) error {
			switch got, err := digest(file); {
			case err != nil:
				return &MismatchError{name, "is unreadable: " + err.Error()}
			case got != want:
				return &MismatchError{name, fmt.Sprintf("has the digest %s, and %s gives %.64q", got, list, want)}
			}
			return nil
		})
	})
}

// eachFile visits the files that should have a digest. It passes over hidden
// ones, which file managers leave in an unpacked dataset and nothing reads.
func (d *Dataset) eachFile(visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(d.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == SumsFile || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		return visit(name)
	})
}

// findUnlisted holds every name in memory, but runs only once the check has failed.
func (d *Dataset) findUnlisted() error {
	listed := map[string]bool{}
	note := func(line []byte) error {
		_, name, _ := strings.Cut(string(line), sumSeparator)
		listed[name] = true
		return nil
	}
	if err := errors.Join(d.eachLine(SumsFile, note), d.eachLine(DigestsFile, note)); err != nil {
		return err
	}
	err := d.eachFile(func(name string) error {
		if !listed[name] {
			return &MismatchError{name, "has no digest"}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return &MismatchError{SumsFile, "does not list each file once"}
}

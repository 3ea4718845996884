package input

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

func otherConsole(name string) error {
	return fmt.Errorf("the movie is for another console (%.40q), not the SNES", name)
}

// archive is a zip file's members by lower-case name, less the ".txt" that early
// versions of BizHawk leave off.
type archive map[string]*zip.File

// readArchive reads a .bk2 or an .lsmv; or, since sites hand movies out zipped,
// the one movie in a zip, if unwrap is set.
func readArchive(data []byte, unwrap bool) (*Recording, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
	}
	members, inflated := archive{}, uint64(0)
	var movies []string
	for _, file := range reader.File {
		// The zip reader fails on a member that outgrows its declared size.
		inflated += min(file.UncompressedSize64, MaxBytes+1)
		name := strings.ToLower(path.Base(strings.ReplaceAll(file.Name, `\`, "/")))
		members[strings.TrimSuffix(name, ".txt")] = file
		if IsMovieName(name) {
			movies = append(movies, name)
		}
	}
	switch {
	case len(movies) > 1:
		return nil, fmt.Errorf("the archive holds %d movies: unzip it first", len(movies))
	case inflated > MaxBytes:
		return nil, errInflates
	case members[bk2Log] != nil:
		return readBK2(members)
	case members[lsmvInput] != nil && (len(movies) == 0 || members["gametype"] != nil):
		return readLSMV(members)
	case len(movies) == 1 && unwrap:
		inner, err := members.bytes(movies[0])
		if err != nil {
			return nil, err
		}
		return parse(inner, false)
	}
	return nil, errors.New("the archive is not a BizHawk .bk2 or an lsnes .lsmv: it has no input log")
}

func (a archive) bytes(name string) ([]byte, error) {
	member, err := a[name].Open()
	if err != nil {
		return nil, err
	}
	defer member.Close()
	return io.ReadAll(member)
}

// eachLine visits a member's lines. A missing member has none.
func (a archive) eachLine(name string, visit func(line string) error) error {
	if a[name] == nil {
		return nil
	}
	member, err := a[name].Open()
	if err == nil {
		defer member.Close()
		err = files.EachLine(member, visit)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", a[name].Name, err)
	}
	return nil
}

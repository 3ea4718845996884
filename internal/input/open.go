package input

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

// MaxBytes bounds a file, and what it inflates to.
const MaxBytes = 256 * files.MiB

// ErrEmpty says that a file has nothing to play.
var ErrEmpty = errors.New("it holds no frames of input")

// Open reads an inputs file or a movie. For a path that a user gave, which may
// be a run too, there is store.Inputs.
func Open(path string) (*Recording, error) {
	data, err := files.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	r, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Parse reads the bytes of an inputs file or a movie, which decide the format.
func Parse(data []byte) (*Recording, error) {
	r, err := parse(data, true)
	if err == nil && r.Len() == 0 {
		err = ErrEmpty
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// How movies begin.
const (
	zipMagic        = "PK\x03\x04"
	emptyZipMagic   = "PK\x05\x06"
	smvMagic        = "SMV\x1a"
	binaryLSMVMagic = "lsmv\x1a"
)

// MovieEndings are those of the movies that are read. A Slippi replay counts as one.
var MovieEndings = []string{".bk2", ".lsmv", ".smv", ".slp"}

// IsMovie reports whether a file begins as a movie does.
func IsMovie(head []byte) bool {
	return slices.ContainsFunc([]string{zipMagic, emptyZipMagic, smvMagic, binaryLSMVMagic, slpMagic}, func(magic string) bool {
		return bytes.HasPrefix(head, []byte(magic))
	})
}

// IsMovieName reports whether a file in a folder or a zip is named as a movie,
// compressed or not. The "._" files that macOS leaves beside others are not.
func IsMovieName(name string) bool {
	name = strings.ToLower(path.Base(name))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	return slices.Contains(MovieEndings, path.Ext(name)) && !strings.HasPrefix(name, "._")
}

// parse looks inside one compressed file or zip of a movie, if unwrap is set.
func parse(data []byte, unwrap bool) (*Recording, error) {
	begins := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case begins(gzipMagic), begins(zstdMagic):
		if !unwrap {
			return nil, errors.New("it is compressed twice: unpack it first")
		}
		inner, err := inflate(data)
		if err != nil {
			return nil, err
		}
		return parse(inner, false)
	case begins(zipMagic), begins(emptyZipMagic):
		return readArchive(data, unwrap)
	case begins(smvMagic):
		return readSMV(data)
	case begins(slpMagic):
		return readSLP(data)
	case begins(binaryLSMVMagic):
		return nil, errors.New("the movie is the binary variant of .lsmv, which is not read: save it again from lsnes in the zip form")
	}
	for _, other := range otherFormats {
		if begins(other.magic) {
			return nil, fmt.Errorf("this is %s: inputs come from an inputs file, a run, or a movie (%s)", other.what, strings.Join(MovieEndings, ", "))
		}
	}
	return readText(bytes.NewReader(data))
}

// otherFormats are files that users may well bring, named so that they are not
// reported as a bad first line.
var otherFormats = []struct{ magic, what string }{
	{"ZMV", "a ZSNES movie"},
	{"VBM\x1a", "a movie for another console, the Game Boy"},
	{"M64\x1a", "a movie for another console, the Nintendo 64"},
	{"FCM\x1a", "a movie for another console, the NES"},
	{"version 3", "a movie for another console, the NES"},
	{"Gens Movie", "a movie for another console, the Mega Drive"},
	{"DTM\x1a", "a Dolphin movie"},
	{"peppi.json", "a replay in peppi's own form, so convert it back to .slp"},
	{"\x00\x00\x00\x00\x00\x00\x00\x18", "a replay compressed with slpz, so unpack it first"},
	{"\xfd7zXZ\x00", "compressed with xz, so unpack it first"},
	{"BZh", "compressed with bzip2, so unpack it first"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive, so unpack it first"},
	{"Rar!\x1a", "a RAR archive, so unpack it first"},
}

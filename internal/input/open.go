package input

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
)

// MaxBytes bounds a file, and what an archive inflates to.
const MaxBytes = maxBytes

const maxBytes = 256 * files.MiB

// ErrEmpty says that a file has nothing to play.
var ErrEmpty = errors.New("it holds no frames of input")

// Open reads an inputs file or a movie. For a path that a user gave, which may
// be a run too, there is store.Inputs.
func Open(path string) (*Recording, error) {
	if r, err := openLog(path); r != nil || err != nil {
		return r, err
	}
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

// IsMovie reports whether a file begins as a SNES movie does.
func IsMovie(head []byte) bool {
	return slices.ContainsFunc([]string{zipMagic, emptyZipMagic, smvMagic, binaryLSMVMagic}, func(magic string) bool {
		return bytes.HasPrefix(head, []byte(magic))
	})
}

func parse(data []byte, unwrap bool) (*Recording, error) {
	begins := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case begins(zipMagic), begins(emptyZipMagic):
		return readArchive(data, unwrap)
	case begins(smvMagic):
		return readSMV(data)
	case begins(binaryLSMVMagic):
		return nil, errors.New("the movie is the binary variant of .lsmv, which is not read: save it again from lsnes in the zip form")
	}
	for _, other := range otherFormats {
		if begins(other.magic) {
			return nil, fmt.Errorf("this is %s: inputs come from an inputs file, a run, or a SNES movie as .bk2, .lsmv or .smv", other.what)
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
	{"\x1f\x8b", "compressed with gzip, so unpack it first"},
}

// Add appends a frame, for a recording that is built from a log.
func (r *Recording) Add(frame [2]uint16) error { return r.add(frame) }

// RecordedOn notes the SHA-256, in hex, of the ROM that a log was played on.
func (r *Recording) RecordedOn(sha256 string) { r.sha256 = sha256 }

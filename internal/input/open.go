package input

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/files"
)

// maxBytes bounds a file, and what an archive inflates to.
const maxBytes = 256 * files.MiB

// Open reads an inputs file, a movie, a run folder or a run's log. The contents
// decide which, not the name.
func Open(path string) (*Recording, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		log := filepath.Join(path, logName)
		if _, err := os.Stat(log); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is a folder without %s: name the folder of one run", path, logName)
		}
		path = log
	}
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	r, err := parse(data, true)
	if err == nil && r.Len() == 0 {
		err = errors.New("it holds no frames of input")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func parse(data []byte, unwrap bool) (*Recording, error) {
	begins := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case begins("PK\x03\x04"), begins("PK\x05\x06"):
		return readArchive(data, unwrap)
	case begins("\x28\xb5\x2f\xfd"), begins("{"): // zstd, or a log that has been unpacked
		return readLog(bytes.NewReader(data))
	case begins("SMV\x1a"):
		return readSMV(data)
	case begins("lsmv\x1a"):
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

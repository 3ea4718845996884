package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// Kind is what a path holds. It prints as a phrase, such as "a run".
type Kind string

// The kinds.
const (
	// KindRun is a run's folder, and KindLog its events alone, compressed or not.
	KindRun   Kind = "a run"
	KindLog   Kind = "a run's log"
	KindSweep Kind = "a sweep"
	// KindLink is the folder that `snesbench link` wrote, or its log alone.
	KindLink Kind = "the record of a link"
	// KindDataset is packed or unpacked.
	KindDataset Kind = "a dataset"
	// KindFolder is any other folder. Find looks for the kinds above in it.
	KindFolder      Kind = "a folder"
	KindState       Kind = "a state file"
	KindFingerprint Kind = "a fingerprint"
	KindMovie       Kind = "a movie"
	// KindOther is any other file, such as an inputs file. A pipe is one too,
	// since looking into it would use it up.
	KindOther Kind = "a file of another kind"
)

// FingerprintType is the "type" that a fingerprint's JSON begins with.
const FingerprintType = "snesbench fingerprint"

// headBytes is how much of a file's start tells its kind.
const headBytes = 64

// stateMagic begins the state files of the SNES, the arena, a libretro core and another program.
var stateMagic = regexp.MustCompile(`^snesbench (state\x1a|arena\n|core state\n|program state\n)`)

// IsMatch reports whether the kind is one match, which rundir.Open reads.
func (k Kind) IsMatch() bool { return k == KindRun || k == KindLog }

// KindOf says what a path holds. The contents decide, not the name, and they
// may still prove damaged when they are read.
func KindOf(path string) (Kind, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case dataset.Is(path):
		return KindDataset, nil
	case info.IsDir():
		return kindOfFolder(path), nil
	case !info.Mode().IsRegular():
		return KindOther, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return kindOfContents(io.NewSectionReader(file, 0, info.Size())), nil
}

func kindOfFolder(path string) Kind {
	switch {
	case sweepdir.Is(path):
		return KindSweep
	case exists(filepath.Join(path, rundir.Events)):
		return KindRun
	case exists(filepath.Join(path, rundir.LinkLog)):
		return KindLink
	}
	return KindFolder
}

func kindOfContents(contents *io.SectionReader) Kind {
	head, _ := io.ReadAll(io.NewSectionReader(contents, 0, headBytes)) // whoever reads the file meets the error again
	switch {
	case stateMagic.Match(head):
		return KindState
	case input.IsMovie(head):
		return KindMovie
	}
	switch text, ok := jsonl.Head(contents, headBytes); {
	case input.IsMovie(text):
		return KindMovie
	case !ok:
		return KindOther
	case bytes.Contains(text, []byte(FingerprintType)):
		return KindFingerprint
	case bytes.Contains(text, []byte(linklog.HeaderType)):
		return KindLink
	}
	return KindLog
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

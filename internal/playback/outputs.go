package playback

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Outputs are the files to write. An empty path asks for nothing.
type Outputs struct {
	Screenshot  string // the last picture, as PNG
	PictureCRCs string // a line a frame
	WAV         string
	Inputs      string // an inputs file
	State       string // the final state
	Dumps       []Dump
}

// Dump asks for a memory's final contents.
type Dump struct{ Memory, Path string }

// ParseDump reads "wram=FILE".
func ParseDump(text string) (Dump, error) {
	memory, path, _ := strings.Cut(text, "=")
	if memory == "" || path == "" {
		return Dump{}, fmt.Errorf("%q is not MEMORY=FILE, such as wram=wram.bin", text)
	}
	return Dump{strings.ToLower(memory), path}, nil
}

func (o Outputs) paths() []string {
	paths := []string{o.Screenshot, o.PictureCRCs, o.WAV, o.Inputs, o.State}
	for _, dump := range o.Dumps {
		paths = append(paths, dump.Path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Check finds, before any work is done, an output that could not be written or
// that would replace another output or one of the files to keep.
func (o Outputs) Check(keep ...string) error { return CheckPaths(o.paths(), keep...) }

// CheckPaths is Outputs.Check for any files about to be written.
func CheckPaths(paths []string, keep ...string) error {
	for i, path := range paths {
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		info, err := os.Stat(path)
		exists := err == nil
		if exists && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", path)
		}
		if exists && !info.Mode().IsRegular() {
			continue // any number of outputs may go to /dev/null
		}
		for _, other := range slices.Concat(keep, paths[:i]) {
			otherInfo, err := os.Stat(other)
			if filepath.Clean(other) == filepath.Clean(path) || exists && err == nil && os.SameFile(info, otherInfo) {
				return fmt.Errorf("%s is named twice, and writing it would lose its other contents: choose another name", path)
			}
		}
	}
	return nil
}

package sweepdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
)

// Portable is what it takes to play a recipe on another machine. PortableFolder
// has the recipe with no path that leaves that folder, and copies of its files.
type Portable struct {
	Files []NamedFile `json:"files,omitempty"`
	// Programs are the settings that start a program, which stay as they were written.
	Programs []string `json:"programs,omitempty"`
	// Renamed has, by axis, the values whose paths were changed.
	Renamed map[string]map[string]string `json:"renamed,omitempty"`
}

// NamedFile is a file that a recipe names.
type NamedFile struct {
	// Name is its path from the portable recipe, with slashes.
	Name string   `json:"name"`
	Kind FileKind `json:"kind"`
	// SHA256 is empty for what is no plain file, such as a pipe.
	SHA256 string `json:"sha256,omitempty"`
}

// FileKind says whether a file may be shared.
type FileKind string

// The kinds. A sweep keeps no copy of a GameFile, such as a ROM or a core.
const (
	DataFile  FileKind = "data"
	StateFile FileKind = "state"
	GameFile  FileKind = "game"
)

// Portable is nil if the recipe names no file, or if an older snesbench played it.
func (f *Folder) Portable() (*Portable, error) {
	data, err := files.Read(f.name(PortableFile), maxManifestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	p := new(Portable)
	if json.Unmarshal(data, p) != nil || slices.ContainsFunc(p.Files, func(file NamedFile) bool { return !fs.ValidPath(file.Name) }) {
		return nil, fmt.Errorf("%s is %w: repeat the command that began the sweep", f.name(PortableFile), ErrDamaged)
	}
	return p, nil
}

// PortablePath is where the folder keeps RecipeFile's portable form, or a NamedFile.
func (f *Folder) PortablePath(name string) string {
	return filepath.Join(f.Path, PortableFolder, filepath.FromSlash(name))
}

// KeepPortable stores the recipe and its files, which source finds by name.
func (w *Writer) KeepPortable(p *Portable, recipe []byte, source func(name string) string) error {
	if w.has(PortableFolder) && !w.has(PortableFile) {
		return files.Taken("%s is no part of the sweep, which needs its name", w.name(PortableFolder))
	}
	list, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	// The list goes first, since it marks the folder as the sweep's own.
	if err := files.Write(w.name(PortableFile), append(list, '\n')); err != nil {
		return err
	}
	for _, file := range p.Files {
		path := w.PortablePath(file.Name)
		if kept, _ := DigestFile(path); file.Kind == GameFile || file.SHA256 == "" || kept == file.SHA256 {
			continue
		}
		if err := copyFile(path, source(file.Name)); err != nil {
			return err
		}
	}
	return cmp.Or(new(files.Staged).MakeFolder(w.name(PortableFolder)), files.Write(w.PortablePath(RecipeFile), recipe))
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return cmp.Or(new(files.Staged).MakeFolder(filepath.Dir(to)), files.WriteFrom(to, func(out io.Writer) error {
		_, err := io.Copy(out, in)
		return err
	}))
}

// RenameAxes returns a copy of axes with the portable recipe's values.
func (p *Portable) RenameAxes(axes []Axis) []Axis {
	axes = slices.Clone(axes)
	for i, axis := range axes {
		axes[i].Values = make([]string, len(axis.Values))
		for k, value := range axis.Values {
			axes[i].Values[k] = p.Rename(axis.Name, value)
		}
	}
	return axes
}

// Rename gives an axis's value as the portable recipe has it.
func (p *Portable) Rename(axis, value string) string { return cmp.Or(p.Renamed[axis][value], value) }

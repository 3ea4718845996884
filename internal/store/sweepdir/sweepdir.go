// Package sweepdir is a sweep's folder: what it holds, and how to read its runs
// and their means in constant memory.
package sweepdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
)

// Format is the version of the folder.
const Format = 1

// What a sweep's folder holds.
const (
	ManifestFile = "sweep.json"
	// RecipeFile is the recipe as it was last given.
	RecipeFile = "recipe.toml"
	// RunsFile has a Run a line, in order. A run counts once its line is whole.
	RunsFile = "runs.jsonl"
	// DigestsFile is written last, once every run is there.
	DigestsFile = "digests.txt"
	// LogsFolder has a run folder for each run whose log is kept, named by its id.
	LogsFolder = "runs"
	// PortableFile describes PortableFolder. They exist if the recipe names files or programs.
	PortableFile   = "portable.json"
	PortableFolder = "portable"
)

// OwnFiles are all of those.
var OwnFiles = []string{ManifestFile, RecipeFile, RunsFile, DigestsFile, LogsFolder, PortableFile}

const maxManifestBytes = 64 * files.MiB

// About credits a dataset.
type About struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Authors     []string `json:"authors,omitempty"`
	Licence     string   `json:"licence,omitempty"`
}

// Axis is a setting that differs between runs, named as in "input_delay".
type Axis struct {
	Name string `json:"name"`
	// Values are in the recipe's order.
	Values []string `json:"values"`
}

// Manifest describes a sweep. It holds nothing that depends on the host.
type Manifest struct {
	Format int `json:"format"`
	About
	// Fingerprint is a SHA-256 of all that decides the runs, files included.
	Fingerprint string `json:"fingerprint"`
	// Netcode is a digest of how the build played a few fixed matches.
	Netcode string            `json:"netcode,omitempty"`
	Games   []sim.Description `json:"games"`
	Axes    []Axis            `json:"axes"`
	// Figures are those that the recipe wants in its table.
	Figures []string `json:"figures"`
	// Cells and Runs count the whole sweep, even in a slice of it.
	Cells int   `json:"cells"`
	Runs  int   `json:"runs"`
	Shard Shard `json:"shard"`
}

// Folder is a sweep, or a slice of one, on disk.
type Folder struct {
	Path string
	Manifest
}

// Is reports whether path is a sweep's folder.
func Is(path string) bool {
	_, err := os.Stat(filepath.Join(path, ManifestFile))
	return err == nil
}

// Open reads a folder's manifest.
func Open(path string) (*Folder, error) {
	name := filepath.Join(path, ManifestFile)
	data, err := files.Read(name, maxManifestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a sweep's folder: it has no %s", path, ManifestFile)
	}
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: path}
	err = json.Unmarshal(data, &f.Manifest)
	switch {
	case f.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this snesbench reads up to format %d: use a newer one", name, f.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case f.Format < 1 || f.Runs < 1 || !f.Shard.valid():
		return nil, fmt.Errorf("%s does not describe a sweep", name)
	}
	return f, nil
}

// Recipe is the recipe's text.
func (f *Folder) Recipe() ([]byte, error) { return files.Read(f.RecipePath(), files.MaxTOML) }

// RecipePath is where the folder keeps it.
func (f *Folder) RecipePath() string { return f.name(RecipeFile) }

// RunFolder is where a run's log is, or empty if it was not kept.
func (f *Folder) RunFolder(run *Run) string {
	if run.Digest == "" {
		return ""
	}
	return LogPath(f.Path, run.Index)
}

// LogPath is the run folder of the run with that index.
func LogPath(folder string, index int) string { return filepath.Join(folder, LogsFolder, ID(index)) }

// ID names the run with that index.
func ID(index int) string { return fmt.Sprintf("r%06d", index) }

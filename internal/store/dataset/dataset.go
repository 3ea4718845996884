// Package dataset is the .tar.zst that export writes and replay checks.
package dataset

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// Format is the version of the layout.
const Format = 1

// What a dataset holds, all under Top.
const (
	Top            = "dataset"
	ManifestFile   = "dataset.json"
	DictionaryFile = "dictionary.md"
	// RunsFile has a Run a line.
	RunsFile = "runs.jsonl"
	// DigestsFile has each log's telemetry.Digest, and SumsFile the SHA-256 of every other file.
	DigestsFile   = "digests.txt"
	SumsFile      = "SHA256SUMS"
	RunsFolder    = "runs"
	RecipesFolder = "recipes"
	SummaryFile   = "summary.csv"
	LinksFolder   = "links"
	romsFolder    = "roms"
)

const (
	maxManifestBytes = 64 * files.MiB
	maxLineBytes     = 16 << 20
)

// Manifest describes a dataset.
type Manifest struct {
	Format int `json:"format"`
	sweepdir.About
	Games []sim.Description `json:"games"`
	Axes  []sweepdir.Axis   `json:"axes"`
	Runs  int               `json:"runs"`
	Logs  int               `json:"logs"`
	Parts []Part            `json:"parts"`
	// Links names the folders under LinksFolder, each as `snesbench link` wrote it.
	Links []string `json:"links,omitempty"`
	// States and Timings say whether those were asked for.
	States  bool `json:"states"`
	Timings bool `json:"timings"`
}

// Part is a sweep, or a match outside any, whose runs are adjacent in RunsFile.
type Part struct {
	Name string `json:"name"`
	// Start and End are offsets into RunsFile, in bytes.
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	Runs  int   `json:"runs"`
	// A sweep has its own manifest, and the name of its recipe's file.
	Sweep  *sweepdir.Manifest `json:"sweep,omitempty"`
	Recipe string             `json:"recipe,omitempty"`
	// Portable lists what the recipe names. Those of its files that were packed are beside it.
	Portable *sweepdir.Portable `json:"portable,omitempty"`
}

// Run is one match.
type Run struct {
	ID   string            `json:"id"`
	Axes map[string]string `json:"axes"`
	// Folders are its run folders: none if only its summary was kept, and one a
	// side for a real match. EachRun makes them paths of this host.
	Folders []string `json:"folders"`
	session.Result
}

// Dataset is a dataset on disk whose digests have been checked. It must be closed.
type Dataset struct {
	Manifest
	// Files counts the files that were checked, logs included.
	Files int

	folder, scratch string
}

// MismatchError says that a dataset is not what its digests describe.
type MismatchError struct {
	// Name is the file's path in the dataset.
	Name    string
	Problem string
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("the dataset was changed or damaged: %q %s", e.Name, e.Problem)
}

// Is reports whether path is a dataset, packed or unpacked, and not a run or a log.
func Is(path string) bool {
	if _, err := os.Stat(filepath.Join(path, ManifestFile)); err == nil {
		return true
	}
	return strings.HasSuffix(strings.ToLower(path), ".tar.zst") || isArchive(path)
}

// Open checks every digest of a dataset, in constant memory. A packed one is
// streamed into a temporary folder, so the order of its members does not matter.
// A file that is altered, missing or not listed gives a *MismatchError.
func Open(ctx context.Context, path string) (*Dataset, error) {
	d := &Dataset{folder: path}
	if err := d.open(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), d.Close())
	}
	return d, nil
}

func (d *Dataset) open(ctx context.Context) error {
	info, err := os.Stat(d.folder)
	if err != nil {
		return errors.Unwrap(err)
	}
	if !info.IsDir() {
		if d.scratch, err = os.MkdirTemp("", "snesbench-dataset-"); err != nil {
			return err
		}
		if d.folder, err = unpack(ctx, d.folder, d.scratch); err != nil {
			return err
		}
	}
	text, err := files.Read(filepath.Join(d.folder, ManifestFile), maxManifestBytes)
	if err != nil {
		return fmt.Errorf("not a dataset that `snesbench export --format tar` wrote: it has no readable %s", ManifestFile)
	}
	decodeErr := json.Unmarshal(text, &d.Manifest)
	if d.Format > Format {
		return fmt.Errorf("the dataset has format %d, and this snesbench reads up to format %d: use a newer one", d.Format, Format)
	}
	if err := d.check(ctx); err != nil {
		return err
	}
	return decodeErr
}

// Close removes what Open unpacked.
func (d *Dataset) Close() error { return os.RemoveAll(d.scratch) }

// EachRun visits the runs in order. Their folders are ordinary run folders,
// which last until Close.
func (d *Dataset) EachRun(visit func(*Run) error) error {
	return d.EachRunOf(Part{End: math.MaxInt64}, visit)
}

// EachRunOf is EachRun for one part.
func (d *Dataset) EachRunOf(part Part, visit func(*Run) error) error {
	return d.eachLineOf(RunsFile, part.Start, part.End, func(line []byte) error {
		run := &Run{}
		if err := json.Unmarshal(line, run); err != nil {
			return fmt.Errorf("%s: %w", RunsFile, err)
		}
		for i, name := range run.Folders {
			if run.Folders[i] = d.Path(name); run.Folders[i] == "" {
				return &MismatchError{RunsFile, "names a folder outside the dataset"}
			}
		}
		return visit(run)
	})
}

// Path is where a member is on this host, or empty if the name leads outside the dataset.
func (d *Dataset) Path(name string) string {
	local, err := filepath.Localize(name)
	if err != nil {
		return ""
	}
	return filepath.Join(d.folder, local)
}

// IsOwnName reports whether a dataset has its own use for a name at its top.
func IsOwnName(name string) bool {
	own := []string{ManifestFile, DictionaryFile, RunsFile, DigestsFile, SumsFile, SummaryFile, sweepdir.RecipeFile, RunsFolder, RecipesFolder, LinksFolder, romsFolder}
	return slices.ContainsFunc(own, func(one string) bool { return strings.EqualFold(one, name) })
}

// CanHold is false for a member that would spoil the list of sums, or pass for the manifest.
func CanHold(name string) bool {
	return fs.ValidPath(name) && !strings.ContainsAny(name, "\r\n\\") && !strings.HasPrefix(path.Base(name), ".") && path.Base(name) != ManifestFile
}

// ROMName is where a dataset keeps the ROM with that SHA-256, if asked to.
func ROMName(sha256 string) string { return path.Join(romsFolder, sha256+".rom") }

// ROM is the path of the ROM with that SHA-256, or empty if the dataset lacks it.
func (d *Dataset) ROM(sha256 string) string {
	local := d.Path(ROMName(path.Base(sha256)))
	if _, err := os.Stat(local); err != nil {
		return ""
	}
	return local
}

func (d *Dataset) eachLine(name string, visit func([]byte) error) error {
	return d.eachLineOf(name, 0, math.MaxInt64, visit)
}

func (d *Dataset) eachLineOf(name string, start, end int64, visit func([]byte) error) error {
	return d.read(name, func(file *os.File) error {
		lines := bufio.NewScanner(io.NewSectionReader(file, start, max(end-start, 0)))
		lines.Buffer(nil, maxLineBytes)
		for lines.Scan() {
			if err := visit(lines.Bytes()); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

package sweepdir

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// DigestLog is the digest of a run folder's log.
func DigestLog(runFolder string) (string, error) {
	file, err := os.Open(filepath.Join(runFolder, rundir.Events))
	if err != nil {
		return "", err
	}
	defer file.Close()
	return telemetry.Digest(file)
}

// CheckLog fails unless a run's folder, if it has one, is whole and has its digest.
func (f *Folder) CheckLog(run *Run) error {
	folder := f.RunFolder(run)
	if folder == "" {
		return nil
	}
	digest, _ := DigestLog(folder) // a log that cannot be read has no digest
	if _, whole := summaryIn(folder); digest != run.Digest || !whole {
		return fmt.Errorf("%s is missing or %w: repeat the command that began the sweep, which plays that run again", folder, ErrDamaged)
	}
	return nil
}

func summaryIn(runFolder string) (summary telemetry.Summary, whole bool) {
	text, _ := os.ReadFile(filepath.Join(runFolder, rundir.Summary))
	err := json.Unmarshal(text, &summary)
	return summary, err == nil
}

// needsPlaying reports whether a run's own folder is not what its line says.
func (f *Folder) needsPlaying(run *Run) bool {
	if f.RunFolder(run) == "" {
		return false
	}
	stored, _ := summaryIn(f.RunFolder(run))
	return f.CheckLog(run) != nil || !reflect.DeepEqual(stored, run.Summary)
}

// Digest is the SHA-256 of RunsFile. It covers every summary and the digest of every log.
func (f *Folder) Digest() (string, error) { return DigestFile(f.name(RunsFile)) }

// DigestFile is the SHA-256 of a file.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return files.SHA256(file)
}

// writeDigests gives a line to each log, and the last to RunsFile.
func (f *Folder) writeDigests(to io.Writer) error {
	out := bufio.NewWriter(to)
	err := f.EachRun(func(run *Run) error {
		if run.Digest != "" {
			fmt.Fprintf(out, "%s  %s\n", run.Digest, run.ID)
		}
		return nil
	})
	digest, digestErr := f.Digest()
	fmt.Fprintf(out, "%s  %s\n", digest, RunsFile)
	return errors.Join(err, digestErr, out.Flush())
}

// ErrDigests says that RunsFile is not what it was when the sweep finished.
var ErrDigests = errors.New("does not match " + DigestsFile)

// checkAxes holds the manifest, which no digest covers, to the runs, which one does.
func (f *Folder) checkAxes() error {
	listed := map[[2]string]bool{}
	for _, axis := range f.Axes {
		for _, value := range axis.Values {
			listed[[2]string{axis.Name, value}] = true
		}
	}
	return f.EachRun(func(run *Run) error {
		fits := len(run.Axes) == len(f.Axes)
		for name, value := range run.Axes {
			fits = fits && listed[[2]string{name, value}]
		}
		if !fits {
			return fmt.Errorf("run %s does not have the axes of %s, so one of them is %w: restore it, or play the sweep again", run.ID, f.name(ManifestFile), ErrDamaged)
		}
		return nil
	})
}

// CheckDigests fails unless the sweep is finished and RunsFile is what it was then.
func (f *Folder) CheckDigests() error {
	hash := sha256.New()
	if err := f.writeDigests(hash); err != nil {
		return err
	}
	if err := f.checkAxes(); err != nil {
		return err
	}
	if !f.has(DigestsFile) {
		return f.unfinished(f.Shard.Size(f.Runs))
	}
	stored, err := DigestFile(f.name(DigestsFile))
	if err == nil && stored != hex.EncodeToString(hash.Sum(nil)) {
		err = fmt.Errorf("%s %w: one of them was changed; remove both, and repeat the command that began the sweep", f.name(RunsFile), ErrDigests)
	}
	return err
}

package rundir

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
)

// Folder is a run folder being written: Claim, Begin, the logs, Finish and Close.
// The log grows in place, so that a killed run leaves what it had. An older run
// waits meanwhile under hidden names, and comes back unless the new one finishes.
type Folder struct {
	Path string

	lock files.Lock
	// made holds the folder itself, which can go only after its lock.
	made, staged files.Staged
	start        sim.Start
	older        []string
	// begun lists the files of an unfinished run.
	begun []string
}

// Check fails if a run that has this start could not be written to path.
func Check(path string, force bool, start sim.Start) error {
	_, err := olderRun(path, force, start)
	return err
}

// olderRun lists the files that must give way. A file of the user's never does.
func olderRun(path string, force bool, start sim.Start) ([]string, error) {
	own, others, err := sortOut(path)
	if err != nil {
		return nil, err
	}
	if len(own) > 0 && !force {
		return nil, &files.TakenError{Problem: path + " already holds a run (" + own[0] + ")", Replaceable: true}
	}
	starts := startFiles(start)
	for _, name := range others {
		file := filepath.Join(path, name)
		switch data, isStart := starts[name]; {
		case isStart && len(data) == 0: // this run has no use for the name
		case name == Summary:
			return nil, files.Taken("%s already holds a run's summary that is damaged, or a file of yours named %s", path, name)
		case !isStart || !hasDigest(file, sim.Digest(data)):
			return nil, files.Taken("%s is no part of a run, and a run needs its name", file)
		case !force:
			return nil, &files.TakenError{Problem: file + " would become part of the run", Replaceable: true}
		default:
			own = append(own, name)
		}
	}
	return own, nil
}

func startFiles(start sim.Start) map[string][]byte {
	return map[string][]byte{StartState: start.State, StartSRAM: start.SRAM}
}

// Claim makes a folder and keeps other writers out of it, but changes nothing
// there yet. With force, the run will replace an earlier one.
func Claim(path string, force bool, start sim.Start) (_ *Folder, err error) {
	f := &Folder{Path: path, start: start}
	if err = f.made.MakeFolder(path); err == nil {
		f.lock, err = files.LockFolder(path)
	}
	if err == nil {
		f.older, err = olderRun(path, force, start)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	// A sweep writes many thousands of runs, and plays again any that a power cut took.
	f.staged.Hasty = len(f.older) == 0
	return f, nil
}

func (f *Folder) name(file string) string { return filepath.Join(f.Path, file) }

// Begin sets an older run aside, and writes the game's start.
func (f *Folder) Begin() error {
	// The summary marks a whole run, so it goes first and comes back last.
	if i := slices.Index(f.older, Summary); i > 0 {
		f.older[0], f.older[i] = Summary, f.older[0]
	}
	for _, name := range f.older {
		if err := f.staged.SetAside(f.name(name)); err != nil {
			return err
		}
	}
	f.begun = []string{}
	for name, data := range startFiles(f.start) {
		if len(data) == 0 {
			continue
		}
		if err := files.Write(f.name(name), data); err != nil {
			return err
		}
		f.begun = append(f.begun, name)
	}
	return nil
}

// logFile is one of the files that grow with the match.
type logFile struct {
	*files.Direct
	durable bool
}

func (f *Folder) create(name string) (logFile, error) {
	file, err := files.CreateDirect(f.name(name))
	if err == nil {
		f.begun = append(f.begun, name)
	}
	return logFile{file, !f.staged.Hasty}, err
}

// CreateLinkLog makes the file for the log of a link.
func (f *Folder) CreateLinkLog() (io.WriteCloser, error) { return f.create(LinkLog) }

func (l logFile) Close() (err error) {
	if l.durable {
		err = l.Sync()
	}
	return cmp.Or(err, l.Direct.Close())
}

// Finish writes the summary, after the logs are closed, and deletes the older run.
func (f *Folder) Finish(summary any) error {
	out, err := f.staged.Overwrite(f.name(Summary))
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(summary); err != nil {
		return err
	}
	if _, err = f.staged.Commit(); err == nil {
		f.begun = nil
	}
	return err
}

// Close lets other writers have the folder. An unfinished run stays as far as
// its log goes, unless it has an older one to give back.
func (f *Folder) Close() {
	if f.begun != nil && (len(f.older) > 0 || !slices.Contains(f.begun, Events) && !slices.Contains(f.begun, LinkLog)) {
		entries, _ := os.ReadDir(f.Path) // at worst a state of the failed run stays
		for _, entry := range entries {
			if name := entry.Name(); slices.Contains(f.begun, name) || matchState.MatchString(name) {
				_ = os.Remove(f.name(name))
			}
		}
	}
	f.staged.Discard()
	f.lock.Release()
	f.made.Discard()
}

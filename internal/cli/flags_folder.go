package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// folderFlags say where a run goes.
type folderFlags struct {
	out   string
	force bool
	fresh string
}

func (f *folderFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "write the run into `DIR` (default a new folder under "+rundir.Root+"/)")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace the run in --out, leaving other files there alone")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
}

// path is --out, or else a new folder with the label in its name.
func (f *folderFlags) path(label string) (_ string, err error) {
	if err = store.SpareFolder(cmp.Or(f.out, rundir.Root)); err == nil && f.out == "" {
		f.fresh, err = rundir.Fresh(label, time.Now())
	}
	return cmp.Or(f.out, f.fresh), err
}

// discardUnused removes the new folder if nothing was written there.
func (f *folderFlags) discardUnused() {
	if f.fresh != "" {
		_ = os.Remove(f.fresh) // it fails on a folder that holds a run
	}
}

// assign gives each job its folder, and refuses before the first match if any is taken.
func (f *folderFlags) assign(jobs []session.Job) error {
	var taken []string // in lower case, which some file systems do not tell apart
	for _, job := range jobs {
		name := strings.ToLower(rundir.SafeName(job.Spec.Profile.Name))
		if slices.Contains(taken, name) {
			return usageErrorf("two profiles are named %q and would share a folder: give one another name", job.Spec.Profile.Name)
		}
		taken = append(taken, name)
	}
	label := jobs[0].Spec.Profile.Name
	if len(jobs) > 1 {
		label = fmt.Sprintf("%d-profiles", len(jobs))
	}
	root, err := f.path(label)
	for i := range jobs {
		job := &jobs[i]
		job.Folder, job.Force = root, f.force
		if len(jobs) > 1 {
			job.Folder = filepath.Join(root, rundir.SafeName(job.Spec.Profile.Name))
		}
		if err == nil {
			err = cmp.Or(store.SpareFolder(job.Folder), job.CheckFolder())
		}
	}
	return err
}

package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/bot"
)

// playerFlags are the game, its players and the length, for a command that plays matches.
type playerFlags struct {
	game   gameFlags
	length lengthFlags
	inputs inputFlags
	bots   botFlags
}

func (f *playerFlags) add(cmd *cobra.Command) {
	f.game.add(cmd)
	f.length.add(cmd)
	f.inputs.add(cmd)
	f.bots.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("inputs", "bot")
}

// job is a match of the game and the players on a perfect link, with default settings.
func (f *playerFlags) job(cmd *cobra.Command) (job session.Job, err error) {
	if job.Game, err = f.game.open(); err != nil {
		return job, err
	}
	if job.Recording, err = f.inputs.open(cmd, job.Game); err != nil {
		return job, err
	}
	job.Spec, job.Origin.Game = spec.New(job.Game, 0), job.Game.Source
	job.Spec.Seed = f.bots.seed
	recorded := 0
	if job.Recording != nil {
		recorded = job.Recording.Len()
		job.Spec.SetRecording(job.Recording)
		job.Origin.Inputs = []string{"--inputs", f.inputs.path}
		if f.inputs.offset != 0 {
			job.Origin.Inputs = append(job.Origin.Inputs, "--input-offset", strconv.Itoa(f.inputs.offset))
		}
	} else if len(f.bots.names) > 0 {
		if job.Spec.Bots, err = f.bots.styles(bot.Default); err != nil {
			return job, err
		}
		job.Origin.Inputs = []string{"--bot", strings.Join(f.bots.names, ",")}
	}
	job.Spec.Frames, err = f.length.frames(job.Game, recorded)
	return job, err
}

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
	if f.out == "" {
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
		if err == nil && !f.force {
			err = rundir.CheckFree(job.Folder)
		}
	}
	return err
}

type runFlags struct {
	players playerFlags
	links   linkFlags
	match   matchFlags
	costs   costFlags
	fault   faultFlag
	require requireFlag
	folder  folderFlags

	packets, visual, noLog bool
}

func (f *runFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.players.add(cmd)
	f.links.add(cmd)
	f.match.add(cmd)
	f.costs.add(cmd)
	f.fault.add(cmd)
	flags.BoolVar(&f.visual, "visual", false, "also run the true timeline, and count the wrong pixels in each frame shown")
	flags.BoolVar(&f.packets, "packets", false, "log every packet's fate")
	flags.BoolVar(&f.noLog, "no-log", false, "write the summary alone, without events and timings")
	cmd.MarkFlagsMutuallyExclusive("packets", "no-log")
	f.require.add(cmd)
	f.folder.add(cmd)
}

// jobs has one match for each link.
func (f *runFlags) jobs(cmd *cobra.Command) ([]session.Job, error) {
	links, err := f.links.links()
	if err := cmp.Or(f.require.check(f.visual), err); err != nil {
		return nil, err
	}
	job, err := f.players.job(cmd)
	if err != nil {
		return nil, err
	}
	job.Spec.Fault, job.Spec.Packets, job.Spec.Visual = f.fault.fault, f.packets, f.visual
	job.Requirements, job.Events, job.Timings = f.require.requirements, !f.noLog, !f.noLog
	job.Parallel = runtime.GOMAXPROCS(0) > 1

	var jobs []session.Job
	for _, link := range links {
		s := &job.Spec
		job.Origin.Link, job.Origin.Profile = link.args, link.profile
		if err := cmp.Or(f.links.apply(link, s), f.costs.apply(s), f.match.apply(s), withStatus(statusUsage, s.Validate())); err != nil {
			return nil, err
		}
		for _, warning := range s.Warnings() {
			warnf(cmd, "%s: %s", s.Profile.Name, warning)
		}
		jobs = append(jobs, job)
	}
	return jobs, f.folder.assign(jobs)
}

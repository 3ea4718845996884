package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Play a rollback match over simulated links",
		Long: `Two to eight complete machines, each with its own player and rollback engine, play a
match in virtual time over links with delay, jitter and loss. The same flags always give
the same events. The run folder gets a log of them, the host's timings and a summary.

Exit status 3 means a desync or a breach of --require, and 4 a time-out.`,
		Example: `  snesbench run --profile combined
  snesbench run --web --profile wifi --input-delay 2
  snesbench run --sim arena --profile all --duration 90s
  snesbench run --rom game.sfc --netem "delay 40ms 20ms loss 2%" --visual
  snesbench run --trace ping.txt --input-delay auto --require 'stalls<=5'
  snesbench run --sim arena --profile transcontinental --protocol backstep
  snesbench run --sim arena --players 4 --link 3=cellular --leave peer=4,at=20s,back=30s`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer flags.folder.discardUnused()
			jobs, err := flags.jobs(cmd)
			if err != nil {
				return err
			}
			if flags.web.on {
				return flags.runByHand(cmd, jobs)
			}
			return runJobs(cmd, jobs)
		},
	}
	flags.add(cmd)
	return cmd
}

type runFlags struct {
	settings settingFlags
	folder   folderFlags
	web      webFlags
	require  requireFlag
	noLog    bool
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.settings.add(cmd, settingsAbout(spec.Topics()...))
	f.require.add(cmd)
	f.folder.add(cmd)
	f.web.add(cmd, "play peer 1 by hand and in real time")
	cmd.Flags().BoolVar(&f.noLog, "no-log", false, "write the summary alone, without events and timings")
	cmd.MarkFlagsMutuallyExclusive("packets", "no-log")
}

// jobs has one match for each link.
func (f *runFlags) jobs(cmd *cobra.Command) ([]session.Job, error) {
	if err := cmp.Or(f.require.check(f.settings.isOn("visual")), f.web.check(cmd)); err != nil {
		return nil, err
	}
	matches, err := f.settings.matches()
	if err != nil {
		return nil, err
	}
	var jobs []session.Job
	survey := new(session.Survey) // every link plays the same confirmed match
	for _, match := range matches {
		jobs = append(jobs, session.Job{
			Job: match, Requirements: f.require.requirements, Survey: survey,
			Events: !f.noLog, Timings: !f.noLog, Parallel: runtime.GOMAXPROCS(0) > 1,
		})
	}
	return jobs, f.folder.assign(jobs)
}

// played is a job that has run.
type played struct {
	job    session.Job
	result session.Result
	took   time.Duration
}

func runJobs(cmd *cobra.Command, jobs []session.Job) error {
	var runs []played
	var warned []string
	warn := func(warnings []string) {
		for _, warning := range warnings {
			if !slices.Contains(warned, warning) {
				warnf(cmd, "%s", warning)
				warned = append(warned, warning)
			}
		}
	}
	for _, job := range jobs {
		warn(job.Forewarnings())
	}
	for i, job := range jobs {
		run, err := runJob(cmd, job)
		if err != nil {
			return err
		}
		warn(run.result.Warnings)
		runs = append(runs, run)
		if cmd.Context().Err() != nil && i+1 < len(jobs) {
			return cmp.Or(printRuns(cmd, runs, true), errInterrupted)
		}
	}
	return cmp.Or(printRuns(cmd, runs, len(jobs) > 1), verdictOf(runs))
}

func runJob(cmd *cobra.Command, job session.Job) (played, error) {
	bar := newProgress(cmd, job.Spec.Profile.Name, job.Spec.Frames, "frames")
	defer bar.finish()
	job.Progress = bar.set
	began := time.Now()
	result, err := session.Run(cmd.Context(), job)
	return played{job, result, time.Since(began)}, err
}

func printRuns(cmd *cobra.Command, runs []played, several bool) error {
	results := make([]session.Result, len(runs))
	for i, run := range runs {
		results[i] = run.result
		if wantsJSON(cmd) {
			fmt.Fprintln(cmd.ErrOrStderr(), "run folder:", run.job.Folder)
		}
	}
	if several {
		return printResult(cmd, results, func(w io.Writer) { writeRuns(w, runs) })
	}
	return printResult(cmd, results[0], func(w io.Writer) { writeRun(w, runs[0]) })
}

// verdictOf names all that went wrong, with the status of the gravest: a
// desync, then a time-out, then a breach.
func verdictOf(runs []played) error {
	var desyncs, unfinished, breaches []error
	for _, run := range runs {
		named := func(err error) error {
			if err == nil || len(runs) == 1 {
				return err
			}
			return fmt.Errorf("%s: %w", run.result.Profile, err)
		}
		if err := named(outcomeError(run.result.Outcome, run.result.Reason)); run.result.Outcome == telemetry.Desync {
			desyncs = append(desyncs, err)
		} else {
			unfinished = append(unfinished, err)
		}
		breaches = append(breaches, named(withStatus(statusCheckFailed, figure.Breaches(run.result.Requirements))))
	}
	return errors.Join(slices.Concat(desyncs, unfinished, breaches)...)
}

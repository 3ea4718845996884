package cli

import (
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/web"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// runByHand has a person play peer 1 of the only job.
func (f *runFlags) runByHand(cmd *cobra.Command, jobs []session.Job) error {
	job := jobs[0]
	switch {
	case len(jobs) > 1:
		return usageErrorf("--web plays one --profile, not %d: try the others afterwards, with your run's folder as --inputs", len(jobs))
	case job.Spec.Visual:
		return usageErrorf("--visual needs your presses before you make them: add it afterwards, with your run's folder as --inputs in place of --web")
	case !job.Events:
		return usageErrorf("--no-log would lose what you play with --web")
	}
	job.Spec.SetByHand()
	warnOnce(cmd, job.Forewarnings())
	return f.web.playMatch(cmd, &job, false, func(page *web.Match) (session.Result, error) {
		job.Person = page
		run, err := runJob(cmd, job)
		if err != nil {
			return session.Result{}, err
		}
		warnOnce(cmd, without(run.result.Warnings, job.Forewarnings()...))
		if err := printRuns(cmd, []played{run}, false); err != nil {
			return run.result, err
		}
		return run.result, verdictOf([]played{run})
	})
}

// playMatch shows a job on the page, and plays it once the person is ready. The page's stop is an interruption.
func (f *webFlags) playMatch(cmd *cobra.Command, job *session.Job, watching bool, play func(*web.Match) (session.Result, error)) error {
	page, err := web.OpenMatch(cmd.Context(), f.port, cmd.Name(), job.Job, watching)
	if err != nil {
		return err
	}
	defer cmd.SetContext(cmd.Context())
	cmd.SetContext(page.Context())
	announcePage(cmd, page.Page)
	var result session.Result
	if err = page.AwaitStart(); err == nil {
		job.Screen = page
		result, err = play(page)
	}
	return closePage(page.Page, endingOf(job, result), err)
}

// endingOf is empty if no match came about.
func endingOf(job *session.Job, result session.Result) (ending web.Ending) {
	if result.Outcome == "" {
		return ending
	}
	ending.Headline = fmt.Sprintf("%s after %d frames", result.Outcome, result.Frames)
	if result.Outcome != telemetry.Interrupted && result.Reason != "" {
		ending.Lines = []string{result.Reason}
	}
	ending.Lines = slices.Concat(ending.Lines, []string{"written to " + job.Folder}, result.Warnings)
	ending.Next = shellescape.QuoteCommand([]string{"snesbench", "report", job.Folder})
	return ending
}

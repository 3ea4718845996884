package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/web"
)

// leftByHand are the files that play --web has left.
type leftByHand struct {
	Inputs string `json:"inputs,omitempty"`
	State  string `json:"state,omitempty"`
	// Saved are the states that the person saved on the way.
	Saved []string `json:"saved_states,omitempty"`
}

func (l leftByHand) lines() (lines []string) {
	add := func(what string, paths ...string) {
		for _, path := range without(paths, "") {
			lines = append(lines, what+": "+path)
		}
	}
	add("inputs", l.Inputs)
	add("saved state", l.Saved...)
	add("last state", l.State)
	return lines
}

// planByHand makes a script and a recording the opening, and a length the person's. It is nil
// without --web, and after a script that gave up.
func (f *playFlags) planByHand(cmd *cobra.Command, s *spec.Whole) *web.SoloJob {
	if !f.web.on || s.Unmet != nil {
		return nil
	}
	given := cmd.Flags().Changed
	solo := &web.SoloJob{Game: s.Game, Pads: s.Game.Players(), Opening: len(s.Lead)}
	if s.Recording != nil {
		solo.Opening += s.Recording.Len()
	} else if given("hold") || given("bot") || f.useBots {
		solo.Pads = 1
	}
	if given("frames") || given("duration") {
		solo.Frames = solo.Opening + s.Spec.Frames
	}
	s.Frames = cmp.Or(solo.Frames, input.MaxFrames)
	return solo
}

// playByHand leaves the inputs and the state in a new folder, unless flags name their files.
func (f *playFlags) playByHand(cmd *cobra.Command, solo web.SoloJob, job playback.Job) (result playback.Result, left leftByHand, err error) {
	var folder folderFlags
	defer folder.discardUnused()
	out := &job.Outputs
	if out.Inputs == "" || out.State == "" {
		if _, err := folder.path("play"); err != nil {
			return result, left, err
		}
	}
	if out.Inputs == "" {
		out.Inputs = filepath.Join(folder.fresh, "inputs.txt")
		defer removeIfEmpty(out.Inputs)
	}
	if out.State == "" && !slices.Contains(job.Game.Lacks, sim.NoStateFiles) {
		out.State = filepath.Join(folder.fresh, "play.state")
	}
	solo.State = out.State
	page, err := web.OpenSolo(cmd.Context(), f.web.port, solo)
	if err != nil {
		return result, left, err
	}
	page.Ready = func() { announcePage(cmd, page.Page) }
	job.Hand, job.Progress = page.Hand, nil
	// An interruption reaches the page, which then stops as the person would, so nothing is lost.
	if result, err = playback.Play(context.WithoutCancel(cmd.Context()), job); err != nil {
		return result, left, closePage(page.Page, web.Ending{}, err)
	}
	left = leftByHand{out.Inputs, out.State, page.States}
	ending := web.Ending{Headline: fmt.Sprintf("stopped after %d frames", result.Frames), Lines: left.lines()}
	if game := job.Game.Source; left.State != "" {
		game.LoadState, game.SRAM, game.Script = left.State, "", ""
		ending.Next = shellescape.QuoteCommand(slices.Concat([]string{"snesbench", "run"}, game.Args(), []string{"--profile", "wifi"}))
	}
	page.Close(ending)
	return result, left, nil
}

func removeIfEmpty(path string) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		_ = os.Remove(path) // at worst an empty file stays
	}
}

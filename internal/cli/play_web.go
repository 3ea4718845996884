package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/web"
)

// What play --web leaves in a new folder, unless a flag names another file.
const (
	handInputs = "inputs.txt"
	handState  = "play.state"
)

// playedByHand is a result with the files that were left.
type playedByHand struct {
	playback.Result
	Inputs string `json:"inputs"`
	State  string `json:"state,omitempty"`
	// Saved are the states that the person saved on the way.
	Saved []string `json:"saved_states,omitempty"`
}

// playByHand gives a job's pads to a person, once any recording has been played.
func (f *playFlags) playByHand(cmd *cobra.Command, s spec.Job, job playback.Job) error {
	given := cmd.Flags().Changed
	solo := web.SoloJob{Game: job.Game, Pads: job.Game.Players()}
	if s.Recording != nil {
		solo.Opening = s.Recording.Len()
	} else if given("hold") || f.useBots || given("bot") {
		solo.Pads = 1
	}
	if given("frames") || given("duration") {
		solo.Frames = job.Frames
	} else {
		job.Frames = input.MaxFrames
	}
	if solo.Opening >= job.Frames {
		return usageErrorf("the opening takes %d frames, which leaves none of %d to play by hand: give a greater length, or none", solo.Opening, job.Frames)
	}
	var folder folderFlags
	defer folder.discardUnused()
	out := &job.Outputs
	if out.Inputs == "" || out.State == "" {
		path, err := folder.path("play")
		if err != nil {
			return err
		}
		if out.Inputs = cmp.Or(out.Inputs, filepath.Join(path, handInputs)); out.State == "" && web.KeepsStates(job.Game) {
			out.State = filepath.Join(path, handState)
		}
	}
	solo.State = out.State
	page, err := web.OpenSolo(cmd.Context(), f.web.port, solo)
	if err != nil {
		return err
	}
	page.Ready = func() { announcePage(cmd, page.Page) }
	job.Hand, job.Progress = page.Hand, nil
	// An interruption reaches the page, which then stops as the person would, and nothing is lost.
	result, err := playback.Play(context.WithoutCancel(cmd.Context()), job)
	if err != nil {
		if info, missing := os.Stat(filepath.Join(folder.fresh, handInputs)); folder.fresh != "" && missing == nil && info.Size() == 0 {
			_ = os.Remove(filepath.Join(folder.fresh, handInputs)) // at worst an empty file stays
		}
		return closePage(page.Page, web.Ending{}, err)
	}
	left := playedByHand{result, out.Inputs, out.State, page.States}
	ending := web.Ending{Headline: fmt.Sprintf("stopped after %d frames", result.Frames), Lines: left.files()}
	if left.State != "" {
		game := s.Origin.Game
		game.LoadState, game.SRAM = left.State, ""
		ending.Next = shellescape.QuoteCommand(slices.Concat([]string{"snesbench", "run"}, game.Args(), []string{"--profile", "wifi"}))
	}
	page.Close(ending)
	warnOnce(cmd, job.Game.Warnings())
	return cmp.Or(printResult(cmd, left, left.write), cmd.Context().Err())
}

func (p playedByHand) files() []string {
	lines := []string{"inputs: " + p.Inputs}
	for _, path := range p.Saved {
		lines = append(lines, "saved state: "+path)
	}
	if p.State != "" {
		lines = append(lines, "last state: "+p.State)
	}
	return lines
}

func (p playedByHand) write(w io.Writer) {
	fmt.Fprintf(w, "%s: %d frames, final checksum %s\n", p.Game, p.Frames, p.FinalChecksum)
	for _, line := range p.files() {
		fmt.Fprintln(w, line)
	}
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/video"
)

func init() { register(newPlayCommand) }

type playFlags struct {
	settingFlags
	output    outputFlags
	expect    expectFlags
	web       webFlags
	video     string
	hold      string
	useBots   bool
	reference bool
}

func newPlayCommand() *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Run one machine, with no network",
		Long: `Run one machine, with no network, as fast as the host allows, and print the
checksum of its final state. The pads are released unless --hold, --bots or
--inputs is given.

A --script is played first, and the outputs show its frames too. If players follow
it, --frames is how long they play. If none do, it is the length of the whole play,
and by default that of the script.

Exit status 3 means that an expectation, or a condition of the script, was not met.`,
		Example: `  snesbench play --bots --screenshot game.png --wav game.wav
  snesbench play --rom game.sfc --web --save-state fight.state
  snesbench play --rom game.sfc --script fight.script --contact-sheet menus.png
  snesbench play --rom game.sfc --script fight.script --expect 'wram[0x10]==3' --expect-picture fight.png
  snesbench play --rom test.sfc --frames 300 --dump wram=wram.bin`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.add(cmd, soloSettings)
	f.output.add(cmd)
	f.expect.add(cmd)
	f.web.add(cmd, "play by hand, after any --script and --inputs, and keep the inputs and the state")
	cmd.Flags().StringVar(&f.video, "video", "", "write a video to `FILE`: .mp4, .webm or .gif")
	cmd.Flags().StringVar(&f.hold, "hold", "", "hold a hex word for each player, as in `P1,P2`, throughout")
	cmd.Flags().BoolVar(&f.useBots, "bots", false, "let the bots play, as they do in run")
	cmd.Flags().BoolVar(&f.reference, "reference", false, "use the machine's slow reference mode, which must give the same results")
	cmd.MarkFlagsMutuallyExclusive("hold", "bots", "inputs")
	cmd.MarkFlagsMutuallyExclusive("hold", "bot")
	return cmd
}

func (f *playFlags) run(cmd *cobra.Command) error {
	var held sim.Inputs
	if cmd.Flags().Changed("hold") {
		var err error
		if held, err = input.ParseFrame(f.hold, max(f.source().Players, pad.MinPlayers)); err != nil {
			return usageErrorf("--hold: %w", err)
		}
	}
	expectations, err := f.expect.parse()
	if err := cmp.Or(err, f.web.check(cmd)); err != nil {
		return err
	}
	outputs, err := f.outputs(expectations)
	if err != nil {
		return err
	}
	hasPlayers := f.useBots || f.given.Last("bot")+f.given.Last("inputs") != ""
	s, err := f.resolver().Whole(f.given, hasPlayers || cmd.Flags().Changed("hold") || f.web.on)
	warnOnce(cmd, s.Warnings)
	if err != nil {
		return settingError(err)
	}
	solo := f.planByHand(cmd, &s)
	if err := checkReach(expectations, s); err != nil {
		return err
	}
	if err := files.CheckOutputs(append(outputs.Paths(), f.video), s.Game.Found...); err != nil {
		return err
	}
	players := playback.Hold(held)
	feed := players.Feed(s.Game)
	if hasPlayers {
		players, feed = s.Script(), s.Feed()
	}
	bar := newProgress(cmd, "play", s.Frames, "frames")
	job := playback.Job{
		Game: s.Game, Options: sim.Options{Reference: f.reference}, Script: s.Then(players), Feed: s.ThenFeed(feed), Frames: s.Frames,
		Outputs: outputs, Video: f.video, Expectations: expectations, Progress: bar.set,
	}
	var result playback.Result
	var left leftByHand
	if solo != nil {
		result, left, err = f.playByHand(cmd, *solo, job)
	} else {
		result, err = playback.Play(cmd.Context(), job)
	}
	bar.finish()
	if _, untestable := errors.AsType[playback.ExpectError](err); untestable {
		return usageErrorf("--expect %w", err)
	} else if err != nil {
		return err
	}
	result.ScriptFrames = min(len(s.Lead), result.Frames)
	warnOnce(cmd, s.Game.Warnings())
	if halt := result.Halt; halt != nil {
		warnf(cmd, "since frame %d %s", halt.Frame, halt.How)
	}
	if solo != nil && cmd.Context().Err() != nil {
		return cmp.Or(printPlayed(cmd, result, left), errInterrupted)
	}
	return cmp.Or(printPlayed(cmd, result, left), errors.Join(s.Unmet, unmetError(result.Verdicts)))
}

// outputs refuses one that would replace another, or a file that is read.
func (f *playFlags) outputs(expectations []playback.Expectation) (playback.Outputs, error) {
	outputs, err := f.output.outputs()
	if err == nil && f.video != "" {
		if err = video.Check(f.video); errors.Is(err, video.ErrFormat) {
			err = withStatus(statusUsage, err)
		}
	}
	if err != nil {
		return outputs, err
	}
	read, written := newResolver().Files(f.given.Without("load-state", "sram")), append(outputs.Paths(), f.video)
	for _, e := range expectations {
		read = append(read, e.Picture)
	}
	source := f.source()
	err = cmp.Or(outputs.Check(source, read...), files.CheckOutputs(written, read...),
		files.CheckOutputs([]string{f.video}, source.LoadState, source.SRAM), store.Spare(written, read...))
	for _, e := range expectations {
		if path := e.DifferencePath(); path != "" {
			err = cmp.Or(err, files.CheckDistinct(path, slices.Concat(read, written)...))
		}
	}
	return outputs, err
}

func printPlayed(cmd *cobra.Command, result playback.Result, left leftByHand) error {
	whole := struct {
		playback.Result
		leftByHand
	}{result, left}
	return printResult(cmd, whole, func(w io.Writer) {
		scripted := ""
		if result.ScriptFrames > 0 && result.ScriptFrames < result.Frames {
			scripted = fmt.Sprintf(", the first %d by script", result.ScriptFrames)
		}
		fmt.Fprintf(w, "%s: %d frames%s, final checksum %s\n", result.Game, result.Frames, scripted, result.FinalChecksum)
		for _, line := range left.lines() {
			fmt.Fprintln(w, line)
		}
		writeVerdicts(w, result.Verdicts)
	})
}

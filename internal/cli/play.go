package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
)

func init() { register(newPlayCommand) }

type playFlags struct {
	settingFlags
	output    outputFlags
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
--inputs is given.`,
		Example: `  snesbench play --bots --screenshot game.png --wav game.wav
  snesbench play --rom game.sfc --inputs menu.txt --save-state fight.state
  snesbench play --rom test.sfc --frames 300 --dump wram=wram.bin`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.add(cmd, soloSettings)
	f.output.add(cmd)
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
	outputs, err := f.outputs()
	if err != nil {
		return err
	}
	s, err := f.solo(cmd)
	if err != nil {
		return err
	}
	script := s.Script()
	if !f.useBots && s.Origin.Inputs == nil {
		script = playback.Hold(held)
	}
	bar := newProgress(cmd, "play", s.Spec.Frames, "frames")
	result, err := playback.Play(cmd.Context(), playback.Job{
		Game: s.Game, Options: sim.Options{Reference: f.reference},
		Script: script, Frames: s.Spec.Frames, Outputs: outputs, Progress: bar.set,
	})
	bar.finish()
	if err != nil {
		return err
	}
	warnOnce(cmd, s.Game.Warnings())
	return printPlayed(cmd, result)
}

// outputs refuses one that would replace a file that is read.
func (f *playFlags) outputs() (playback.Outputs, error) {
	outputs, err := f.output.outputs()
	if err != nil {
		return outputs, err
	}
	read := newResolver().Files(f.given.Without("load-state", "sram"))
	return outputs, cmp.Or(outputs.Check(f.source(), read...), store.Spare(outputs.Paths(), read...))
}

func printPlayed(cmd *cobra.Command, result playback.Result) error {
	return printResult(cmd, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %d frames, final checksum %s\n", result.Game, result.Frames, result.FinalChecksum)
	})
}

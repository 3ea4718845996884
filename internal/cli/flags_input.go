package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
)

// inputFlags name recorded inputs.
type inputFlags struct {
	path   string
	offset int
}

func (f *inputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "inputs", "", "play the inputs in `FILE`: two hex words a line, a .bk2, .lsmv or .smv movie, or a run folder")
	cmd.Flags().IntVar(&f.offset, "input-offset", 0, "play --inputs `N` frames later, or earlier if N is negative")
}

// open reads the recording and prints its warnings. It is nil without --inputs.
func (f *inputFlags) open(cmd *cobra.Command, game *sim.Game) (*input.Recording, error) {
	if f.path == "" {
		if f.offset != 0 {
			return nil, usageErrorf("--input-offset needs --inputs")
		}
		return nil, nil
	}
	recording, err := input.Open(f.path)
	if err != nil {
		return nil, err
	}
	if err := recording.Shift(f.offset); err != nil {
		return nil, withStatus(statusUsage, err)
	}
	warnings := recording.Warnings
	if game.Cartridge != nil {
		warnings = append(warnings, recording.Mismatches(*game.Cartridge)...)
	}
	for _, warning := range warnings {
		warnf(cmd, "%s: %s", f.path, warning)
	}
	return recording, nil
}

// soloFlags are the game, the players and the length for a command that runs
// one machine.
type soloFlags struct {
	game   gameFlags
	length lengthFlags
	inputs inputFlags
	bots   botFlags
}

// solo is what soloFlags chose. The bots play unless --inputs was given.
type solo struct {
	game   *sim.Game
	script playback.Script
	frames int
}

func (f *soloFlags) add(cmd *cobra.Command) {
	f.game.add(cmd)
	f.length.add(cmd)
	f.inputs.add(cmd)
	f.bots.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("inputs", "bot")
}

func (f *soloFlags) open(cmd *cobra.Command) (s solo, err error) {
	if s.game, err = f.game.open(); err != nil {
		return s, err
	}
	recording, err := f.inputs.open(cmd, s.game)
	if err != nil {
		return s, err
	}
	if recording != nil {
		s.script = recording.At
		s.frames, err = f.length.frames(s.game, recording.Len())
		return s, err
	}
	styles, err := f.bots.styles(bot.Default)
	if err != nil {
		return s, err
	}
	s.script = playback.Bots(styles, f.bots.seed)
	s.frames, err = f.length.frames(s.game, 0)
	return s, err
}

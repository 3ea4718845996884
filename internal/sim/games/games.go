// Package games opens any kind of game. It alone chooses between the backends.
package games

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/internal/sim/external"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/snes"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine"
)

// maxStateBytes bounds a state or cartridge RAM file. A SNES state is under 1 MiB.
const maxStateBytes = 64 * files.MiB

// Validate rejects a source whose parts make no sense together.
func Validate(source sim.Source) error {
	if err := cmp.Or(validateProgram(source), validateCore(source)); err != nil {
		return err
	}
	switch source.Kind {
	case "", sim.SNES, sim.Libretro, sim.External:
	case sim.Arena:
		if source.ROM != "" || source.SRAM != "" {
			return errors.New("the arena has no cartridge: leave out --sim arena, or --rom and --sram")
		}
	default:
		return fmt.Errorf("unknown --sim %q: choose snes or arena", source.Kind)
	}
	if flags := source.Console.Args(); flags != nil && (source.Core.Path != "" || source.Kind != "" && source.Kind != sim.SNES) {
		return fmt.Errorf("%s is for the built-in SNES alone: leave it out", flags[0])
	}
	if source.Firmware != "" && source.Kind == sim.Arena {
		return errors.New("the arena has no cartridge: leave out --sim arena, or --firmware")
	}
	if source.Players != 0 && (source.Players < pad.MinPlayers || source.Players > pad.MaxPlayers) {
		return fmt.Errorf("a game has from %d to %d players, not %d", pad.MinPlayers, pad.MaxPlayers, source.Players)
	}
	if source.LoadState != "" && source.SRAM != "" {
		return errors.New("a state holds its own cartridge RAM: give --load-state or --sram, not both")
	}
	_, err := region(source)
	return err
}

func validateProgram(source sim.Source) error {
	switch own := source.Program; {
	case own.Timeout < 0:
		return errors.New("--program-timeout must be above 0")
	case own.Command == "" && source.Kind == sim.External:
		return errors.New("name the program with --game-cmd")
	case own.Command == "":
		return nil
	}
	others := source
	others.Program, others.LoadState, others.Script, others.Players, others.ForceState = sim.ProgramSource{}, "", "", 0, false
	if others.Kind == sim.SNES {
		return errors.New("the game is --sim snes or a --game-cmd, not both")
	}
	if flags := others.Args(); flags != nil {
		return fmt.Errorf("%s is not for a game that is another program: leave out that or --game-cmd", flags[0])
	}
	return nil
}

func validateCore(source sim.Source) error {
	switch core := source.Core; {
	case core.Path == "" && core.Args() != nil:
		return fmt.Errorf("%s needs --core", core.Args()[0])
	case core.Path == "" && source.Kind == sim.Libretro:
		return errors.New("name the libretro core with --core")
	case core.Path == "":
	case source.Kind != "" && source.Kind != sim.Libretro:
		return fmt.Errorf("the game runs on --sim %s or on a --core, not both", source.Kind)
	case source.Firmware != "":
		return errors.New("a core finds its own firmware: leave out --firmware, and name its folder with --core-system")
	case source.Region != "":
		return errors.New("a core chooses its own region: leave out --region, and see its --core-option")
	case core.RAMOnly && core.Exclude != nil:
		return errors.New("--checksum-ram leaves out the whole state already: give it or --checksum-exclude, not both")
	case core.Timeout < 0:
		return errors.New("--core-timeout must be above 0")
	}
	return nil
}

// region is nil when the game chooses.
func region(source sim.Source) (*clock.Region, error) {
	if source.Region == "" {
		return nil, nil
	}
	r, err := clock.ParseRegion(source.Region)
	return &r, err
}

// Open reads a game's files and checks that it can start.
func Open(source sim.Source) (*sim.Game, error) {
	game, err := load(source, sim.Start{})
	if err != nil {
		return nil, err
	}
	return game, tryStart(game)
}

// Reopen opens the game that a log or a fingerprint describes. The source need
// only say where this host keeps a user's ROM; start is what was kept beside
// the description. Another ROM or revision gives a *sim.MismatchError.
func Reopen(want sim.Description, source sim.Source, start sim.Start) (*sim.Game, error) {
	return reopen(want, source, start, false)
}

// ReopenAnyRevision is Reopen for a caller that will try the game even if this
// build has another revision of it. The game's description has this build's, by
// which the caller can explain results that then differ.
func ReopenAnyRevision(want sim.Description, source sim.Source, start sim.Start) (*sim.Game, error) {
	return reopen(want, source, start, true)
}

func reopen(want sim.Description, source sim.Source, start sim.Start, anyRevision bool) (*sim.Game, error) {
	switch command := source.Program.Command; {
	case want.Program != nil && command == "":
		return nil, fmt.Errorf("the game is %s, and no file starts a program: give its command with --game-cmd", want)
	case want.Program == nil && command != "":
		return nil, &sim.MismatchError{What: "kind of game", Ours: string(sim.External), Theirs: string(want.Kind)}
	case want.Program == nil && !want.BuiltIn && source.ROM == "":
		return nil, fmt.Errorf("the game is %s: give its ROM (SHA-256 %s) with --rom", want, want.ROMSHA256)
	}
	if source.Script != "" { // the start is where it ended, whatever it began from
		source.LoadState = ""
	}
	source.Players, source.Console = cmp.Or(source.Players, want.Seats), source.Or(want.Console)
	switch source.Kind = want.Kind; {
	case want.Core != nil && source.Core.Path == "":
		return nil, fmt.Errorf("the game is %s: give that libretro core with --core", want)
	case want.Core != nil:
		source.Core.CoreSettings = source.Core.Or(want.Core.CoreSettings)
	case source.Core.Path != "":
		return nil, &sim.MismatchError{What: "kind of game", Ours: string(sim.Libretro), Theirs: string(want.Kind)}
	default:
		source.Region = cmp.Or(source.Region, want.Region)
	}
	game, err := load(source, start)
	if errors.Is(err, machine.ErrNoFirmware) && want.FirmwareSHA256 != "" {
		err = fmt.Errorf("%w; the game was played with SHA-256 %s", err, want.FirmwareSHA256)
	}
	if err != nil {
		return nil, err
	}
	if anyRevision {
		want.Revision = game.Description.Revision
	}
	if err := game.Description.Match(want); err != nil {
		return nil, err
	}
	if own := game.Description.Program; own != nil && own.SHA256 != want.Program.SHA256 {
		game.Doubts = append(game.Doubts, fmt.Sprintf("%s has the recorded name and version, but is another build or has other arguments", own))
	}
	return game, tryStart(game)
}

func load(source sim.Source, start sim.Start) (*sim.Game, error) {
	err := Validate(source)
	if err == nil && source.LoadState != "" {
		start.State, err = ReadState(source.LoadState)
	}
	if err == nil && source.SRAM != "" {
		start.SRAM, err = ReadState(source.SRAM)
	}
	if err != nil {
		return nil, err
	}
	game, err := loadBackend(source, start)
	if err != nil {
		return nil, err
	}
	if source.Symbols != "" {
		symbols, err := place.ReadSymbols(source.Symbols)
		if err != nil {
			return nil, err
		}
		game.Places = game.Places.WithSymbols(symbols)
	}
	if source.ForceState && source.LoadState != "" {
		if start.State, err = adopted(game, start.State); err != nil {
			return nil, fmt.Errorf("%s: %w", source.LoadState, err)
		}
	}
	game.Source, game.Start = source, start
	game.Description.SetPlayers(source.Players)
	game.Description.StateSHA256, game.Description.SRAMSHA256 = sim.Digest(start.State), sim.Digest(start.SRAM)
	return game, nil
}

func loadBackend(source sim.Source, start sim.Start) (*sim.Game, error) {
	players := max(source.Players, pad.MinPlayers)
	if source.Program.Command != "" {
		return external.Open(source.Program, players)
	}
	if source.Core.Path != "" {
		return libretro.Open(source.Core, source.ROM, start.SRAM, players)
	}
	forced, err := region(source)
	if err != nil {
		return nil, err
	}
	if source.Kind == sim.Arena {
		return arena.OpenFor(players, *cmp.Or(forced, new(clock.NTSC))), nil
	}
	return snes.Open(source, forced, start.SRAM, players)
}

// tryStart reports a bad starting state now, before a command writes anything.
func tryStart(game *sim.Game) error {
	if game.Start.State == nil && game.Start.SRAM == nil {
		return nil
	}
	instance, err := game.New(sim.Options{})
	if err != nil {
		if own, failure := adopted(game, game.Start.State); failure == nil && game.Source.LoadState != "" && !bytes.Equal(own, game.Start.State) {
			err = foreignState{err}
		}
		return fmt.Errorf("%s: %w", cmp.Or(game.Source.LoadState, game.Source.SRAM, "the recorded start"), err)
	}
	return instance.Close()
}

// adopted is the state with any other ROM's mark replaced by the game's.
func adopted(game *sim.Game, state []byte) ([]byte, error) {
	if adopter, ok := game.Backend.(sim.Adopter); ok {
		return adopter.Adopt(state)
	}
	return state, nil
}

type foreignState struct{ error }

func (foreignState) Is(target error) bool { return target == sim.ErrStateOfOtherROM }

// ReadState reads a state or cartridge RAM file of a plausible size.
func ReadState(path string) ([]byte, error) {
	data, err := files.Read(path, maxStateBytes)
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return data, err
}

// DiffStates compares two state files of whichever kind of game they are.
func DiffStates(a, b []byte) ([]sim.Difference, error) {
	if libretro.IsStateFile(a) {
		return libretro.Diff(a, b)
	}
	if external.IsStateFile(a) {
		return external.Diff(a, b)
	}
	if arena.IsStateFile(a) {
		return arena.Backend{}.Diff(a, b)
	}
	return snes.Diff(a, b)
}

// Package external makes another program a game of the lab, by the game role of
// docs/reference/protocol.md. Each instance is a process, where its snapshots stay too.
package external

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
)

// Revision rises whenever the lab changes what a program computes.
const Revision = 1

// Open starts a program once, to learn what it is.
func Open(source sim.ProgramSource, players int) (*sim.Game, error) {
	b := &backend{players: players, config: program.Config{
		Role: program.Game, Command: source.Command, Dir: source.Dir, Timeout: source.Timeout,
		Terms: []string{strconv.Itoa(players)}, Keys: declarationKeys,
	}}
	digest := b.config.Digest() // before the program can write to a file that it names
	process, err := program.Start(b.config)
	if err != nil {
		return nil, err
	}
	b.hello = process.Hello
	if b.declared, err = declare(b.hello.Lines); err == nil {
		err = b.seats(players)
	}
	if err != nil {
		return nil, process.Fail("%w", err)
	}
	probe := &Instance{backend: b, process: process}
	if b.firstHash, err = probe.Checksum(sim.Live); err != nil {
		return nil, err
	}
	return &sim.Game{
		Description: sim.Description{
			Kind: sim.External, Title: b.hello.Name, Revision: Revision,
			Program: &sim.Program{Name: b.hello.Name, Version: b.hello.Version, SHA256: digest, Rate: b.rate, InputBytes: b.controls.Bytes},
		},
		Rate: b.rate, Controls: &b.controls, Backend: b,
		// A process works beside us as it is.
		Traits: sim.Traits{Light: true, Lacks: b.lacks()},
	}, probe.Close()
}

type backend struct {
	config  program.Config
	players int
	hello   program.Hello
	declared
	// firstHash is that of the state before frame 0.
	firstHash uint64
}

func (b *backend) PowerOn(sim.Options) (sim.Simulation, error) {
	process, err := program.Start(b.config)
	if err != nil {
		return nil, err
	}
	if h := process.Hello; h.Name != b.hello.Name || h.Version != b.hello.Version || !slices.Equal(h.Lines, b.hello.Lines) {
		return nil, process.Fail("declared something else than when it was first started: was it built again meanwhile?")
	}
	return &Instance{backend: b, process: process}, nil
}

func (b *backend) Diff(first, second []byte) ([]sim.Difference, error) { return Diff(first, second) }

func (b *backend) Warnings() (warnings []string) {
	if c := b.controls; c.Bytes > 2 && c.Buttons == nil && c.Axes == nil {
		warnings = append(warnings, fmt.Sprintf("the game declares no button or axis, so bots and movies work only 2 of its input's %d bytes, "+
			"and are easier to predict than its players: declare its layout", c.Bytes))
	}
	return warnings
}

// InputWarnings are those of a program's layout, which can be given before it has played.
func InputWarnings(game *sim.Game) []string {
	if b, ok := game.Backend.(*backend); ok {
		return b.Warnings()
	}
	return nil
}

// TimingWarnings say why the costs that were measured of a game are rough, if they are.
func TimingWarnings(game *sim.Game) (warnings []string) {
	b, ok := game.Backend.(*backend)
	if ok && !b.can[canTime] {
		warnings = append(warnings, "the game does not declare `can time`, so its costs are timed through a pipe, and may be off by tens of microseconds")
	}
	if ok && b.can[canPicture] {
		warnings = append(warnings, "a drawn frame's cost includes sending its picture through a pipe: for the game's real one, give run or tune --frame-cost")
	}
	return warnings
}

// Package env serves a game as an environment for agents: many machines in one
// process, offline or through the rollback netcode, by the protocol of
// docs/reference/environment.md. The Python package is its client.
package env

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/scenario"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
)

// The limits of a Config.
const (
	MaxMachines  = 1024
	MaxFrameSkip = 3600
)

// Config is what to serve.
type Config struct {
	// Match has the game, the longest episode, and those who play beside the agents.
	Match spec.Job
	// Linked plays episodes through the netcode. Otherwise only a log uses the match's link.
	Linked   bool
	Machines int
	// Agents are players, numbered from 1. None means all.
	Agents []int
	// FrameSkip is how many frames a step holds the pads for.
	FrameSkip int
	// Observe is ObservePicture, ObserveNothing, or a memory or a place in one.
	Observe string
	// Scenario and Data are as scenario.Open takes them.
	Scenario, Data string
	// Folder, if set, gets a run folder for each episode.
	Folder string
}

// Check refuses a number that is out of range.
func (c *Config) Check() error {
	switch {
	case c.Machines < 1 || c.Machines > MaxMachines:
		return fmt.Errorf("there can be 1 to %d machines, not %d", MaxMachines, c.Machines)
	case c.FrameSkip < 1 || c.FrameSkip > MaxFrameSkip:
		return fmt.Errorf("the frame skip must be from 1 to %d, not %d", MaxFrameSkip, c.FrameSkip)
	case c.Match.Spec.Frames < 2:
		return fmt.Errorf("an episode needs at least 2 frames, since a reset plays one, and this has %d", c.Match.Spec.Frames)
	}
	for i, player := range c.Agents {
		if players := c.Match.Game.Players(); player < 1 || player > players {
			return fmt.Errorf("an agent cannot be player %d: the game has players 1 to %d", player, players)
		}
		if slices.Contains(c.Agents[:i], player) {
			return fmt.Errorf("two agents are player %d", player)
		}
	}
	return nil
}

// Environment is a checked Config with its files read. Its machines share it, and do not change it.
type Environment struct {
	Config
	scenario *scenario.Scenario
	observer observer
}

// Open tries the game once, so that a bad variable or observation fails before any episode.
func Open(config Config) (_ *Environment, err error) {
	e, game := &Environment{Config: config}, config.Match.Game
	for player := 1; len(config.Agents) == 0 && player <= game.Players(); player++ {
		e.Agents = append(e.Agents, player)
	}
	if e.scenario, err = scenario.Open(game, e.Scenario, e.Data); err != nil {
		return nil, err
	}
	probe, err := game.New(sim.Options{Mute: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, probe.Close()) }()
	// Some cores show their memory only once they have run.
	if err := sim.Play(probe, playback.Hold(sim.Inputs{}).Feed(game)(0), false); err != nil {
		return nil, err
	}
	if _, err := e.scenario.Read(probe, nil); err != nil {
		return nil, err
	}
	if e.observer, err = newObserver(e.Observe, game, probe, e.scenario); err != nil || e.Folder == "" {
		return e, err
	}
	if err := store.SpareFolder(e.Folder); err != nil {
		return nil, err
	}
	return e, os.MkdirAll(e.Folder, 0o777)
}

func (e *Environment) warnings() []string {
	warnings := slices.Concat(e.Match.Warnings, e.Match.Game.Warnings())
	if e.Linked {
		warnings = append(warnings, e.Match.Spec.Warnings()...)
	}
	for _, player := range e.Agents {
		if e.Scenario != "" && !e.scenario.Rewarded(player) {
			warnings = append(warnings, fmt.Sprintf("the scenario gives player %d no reward: \"reward\" is player 1's, and \"rewards\" is a list with each player's", player))
		}
	}
	return warnings
}

package spec

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// NetcodeCommand is the setting that puts another program in the place of the engine.
	NetcodeCommand = "netcode-cmd"
	// CompactWire is the setting that shortens the engine's packets.
	CompactWire = "compact-wire"
)

var netcodeCommandRow = Row{
	Name: NetcodeCommand, Usage: "play with the netcode that this `COMMAND` starts, in the place of ours",
	take: func(s *sources, text string) (err error) {
		s.netcode, s.files = text, append(s.files, program.Config{Command: text, Dir: s.folder}.Files()...)
		_, err = program.Split(text)
		return err
	},
}

func (r *Resolver) openNetcode(s *sources, job *Job) error {
	if s.netcode == "" {
		return nil
	}
	command := netcode.Command{Line: s.netcode, Dir: s.folder, Timeout: s.game.Program.Timeout}
	identity, err := r.netcodes.get([]string{s.netcode}, command.Identify)
	job.Spec.Netcode, job.Origin.Netcode = &identity, command
	return err
}

// NetcodeName is the protocol of our engine, or the name and version of another netcode.
func (s Spec) NetcodeName() string {
	if s.Netcode != nil {
		return s.Netcode.String()
	}
	return s.Protocol
}

// DescribeNetcode says what keeps the peers in step.
func (s Spec) DescribeNetcode() string {
	if s.Netcode != nil {
		return s.Netcode.String()
	}
	text := s.Protocol + " protocol"
	if s.CompactWire {
		text += ", compact wire"
	}
	if s.Stagger {
		text += ", staggered"
	}
	return text
}

// Summarizer folds the match's records: of all peers if peer is 0, or of one alone.
func (s Spec) Summarizer(peer int) telemetry.Summarizer {
	fold := s.SessionConfig().Summarizer(peer)
	for i := range fold.Models {
		fold.Models[i].Priced = s.Netcode != nil
	}
	return fold
}

// validateNetcode refuses what another netcode would not heed.
func (s Spec) validateNetcode() error {
	if s.Netcode == nil {
		return nil
	}
	if !s.SessionConfig().Shape().IsZero() {
		return errors.New("another netcode plays only two players with inputs of two bytes, and no spectators, leaving or resync")
	}
	base := defaults(0)
	for _, name := range []string{"protocol", CompactWire, "stagger", "save-interval", "predictor"} {
		if s.Get(name) != base.Get(name) {
			return fmt.Errorf("%s is an option of our engine, which %s would not heed: give that netcode's own options in its command", name, s.Netcode)
		}
	}
	for _, player := range s.Players {
		if varies(player.InputDelay) {
			return fmt.Errorf("input delay %s: another netcode is held to a fixed number of frames", s.Get("input-delay"))
		}
	}
	return nil
}

func varies(delay rollback.Delay) bool { return delay.Auto || len(delay.Changes) > 0 }

// netcodeArgs name the netcode. A log does not hold its command, so that is then for the user to fill in.
func (s Spec) netcodeArgs(origin Origin) []string {
	if s.Netcode == nil {
		return nil
	}
	return []string{"--" + NetcodeCommand, cmp.Or(origin.Netcode.Config().FromHere(), "COMMAND")}
}

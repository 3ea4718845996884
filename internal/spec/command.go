package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/profiles"
)

// Origin says where this host keeps the files behind a Spec. The zero Origin
// is enough for a match that uses none.
type Origin struct {
	Game sim.Source
	// Link holds the flags, such as --trace FILE, that gave Profile. Without
	// them the link is spelled out as changes to a built-in profile.
	Link    []string
	Profile impair.Profile
	// Inputs holds the flags, such as --inputs FILE or --bot FILE, that gave the players.
	Inputs []string
	// OwnLinks holds the flags that gave the Spec's Links.
	OwnLinks []string
	// Predictors is the setting with its commands, if a predictor is a program.
	Predictors string
	// Netcode starts the Spec's.
	Netcode netcode.Command
}

// Command is the line for a POSIX shell that plays the match, with more arguments after it.
func (s Spec) Command(origin Origin, more ...string) string {
	return shellescape.QuoteCommand(slices.Concat([]string{"snesbench", "run"}, s.Args(origin), more))
}

// Args are the flags of run that give this Spec, without those at their default.
func (s Spec) Args(origin Origin) []string {
	if origin.Game.Kind == "" && s.Game.Kind == sim.Arena {
		origin.Game.Kind = sim.Arena
	}
	origin.Game.Players = s.Game.Players()
	if origin.Link == nil {
		origin.Link, origin.Profile = builtInBase(s.Profile)
	}
	base := defaults(0)
	base.Profile = origin.Profile
	args := slices.Concat(origin.Game.Args(), origin.Link, s.linkArgs(base), s.ownLinkArgs(origin), origin.Inputs, s.netcodeArgs(origin))
	for _, row := range table {
		if row.get == nil || row.set == nil || row.Name == "bot" && (origin.Inputs != nil || s.Inputs != nil) {
			continue
		}
		if row.Name == "predictor" && origin.Predictors != "" {
			args = append(args, row.args(origin.Predictors)...)
		} else if value := row.get(&s); value != row.get(&base) {
			args = append(args, row.args(value)...)
		}
		if row.Name == "protocol" {
			base.Protocol = s.Protocol // it changes the default time-out
		}
	}
	return args
}

// args give the setting a value. A Switch can only be turned on.
func (r Row) args(value string) []string {
	if r.Form == Switch {
		return []string{"--" + r.Name}
	}
	if r.Form != Repeated {
		return []string{"--" + r.Name, value}
	}
	var args []string
	for one := range strings.SplitSeq(value, RepeatSeparator) {
		args = append(args, "--"+r.Name, one)
	}
	return args
}

func builtInBase(profile impair.Profile) ([]string, impair.Profile) {
	if slices.Contains(profiles.BuiltIn(), profile.Name) {
		if base, err := profiles.Load(profile.Name); err == nil {
			return []string{"--profile", profile.Name}, base
		}
	}
	return nil, impair.Profile{}
}

// linkArgs are the flags that turn base's link into this one.
func (s Spec) linkArgs(base Spec) []string {
	var args []string
	set := func(key, value string) { args = append(args, "--set", key+"="+value) }
	ours := [2][]Setting{entries(s.Profile.From1.Conditions), entries(s.Profile.From2.Conditions)}
	theirs := [2][]Setting{entries(base.Profile.From1.Conditions), entries(base.Profile.From2.Conditions)}
	for k, first := range ours[0] {
		if first == ours[1][k] && first != theirs[0][k] {
			set(first.Name, first.Value)
			continue
		}
		for i := range ours {
			if ours[i][k] != theirs[i][k] {
				set(fmt.Sprintf("from%d.%s", i+1, first.Name), ours[i][k].Value)
			}
		}
	}
	if s.Profile.BackstepLead != base.Profile.BackstepLead {
		set("backstep_lead", strconv.Itoa(s.Profile.BackstepLead))
	}
	if s.Profile.LinuxRules != base.Profile.LinuxRules {
		set("linux_rules", strconv.FormatBool(s.Profile.LinuxRules))
	}
	for i, path := range s.paths() {
		for _, phase := range path.Phases[min(len(base.paths()[i].Phases), len(path.Phases)):] {
			args = append(args, "--phase", fmt.Sprintf("from=%d,%s", i+1, formatPhase(phase)))
		}
	}
	return args
}

package udp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// The terms of a greeting are the game, the settings that must agree, and what
// each side chooses for itself and tells the other only for its log.
const (
	gameTerm   = "game"
	ownPrefix  = "own."
	inputsTerm = ownPrefix + "inputs"

	liveInputs = "live"
	// maxOpening bounds the inputs in a greeting. Any more go in the first packets of play.
	maxOpening = 64
	maxName    = 32
	// Longer settings of a libretro core travel as a digest.
	maxCoreSettings = 120
)

var ownSettings = []string{"input-delay", "predictor"}

// introduce is this side's greeting, before any nonce.
func (j *Job) introduce(opening []uint16) (greeting, error) {
	described, err := json.Marshal(abridged(j.Spec.Game))
	terms := append([]spec.Setting{{Name: gameTerm, Value: string(described)}}, j.Spec.Shared()...)
	for _, name := range ownSettings {
		terms = append(terms, spec.Setting{Name: ownPrefix + name, Value: ofPlayer(j.Spec, name, j.Player)})
	}
	terms = append(terms, spec.Setting{Name: inputsTerm, Value: j.inputsOf(j.Player)})
	g := greeting{version: rollback.WireVersion, player: uint8(j.Player), terms: terms, opening: opening}
	if size := len(g.encode()); size > maxContent {
		return g, fmt.Errorf("the settings take %d bytes, and a datagram has room for %d: give --input-delay fewer changes", size, maxContent)
	}
	return g, err
}

// abridged keeps a description short, and as different from others as it was.
func abridged(game sim.Description) sim.Description {
	game.Title = clip(game.Title)
	if game.Core != nil {
		core := *game.Core
		if settings := strings.Join(core.Args(), " "); len(settings) > maxCoreSettings {
			core.CoreSettings = sim.CoreSettings{Options: map[string]string{"sha256": sim.Digest([]byte(settings))}}
		}
		game.Core = &core
	}
	return game
}

func clip(name string) string { return fmt.Sprintf("%.*s", maxName, name) }

// ofPlayer is one player's half of a setting that may read "A,B".
func ofPlayer(s spec.Spec, name string, player int) string {
	values := strings.Split(s.Get(name), ",")
	return values[(player-1)%len(values)]
}

// inputsOf says what plays for a player, as far as this side's flags go.
func (j *Job) inputsOf(player int) string {
	switch {
	case j.Live != nil:
		return liveInputs
	case j.Spec.Inputs != nil:
		return "recording " + clip(j.Spec.Inputs.SHA256)
	}
	return fmt.Sprintf("bot %s, seed %d", clip(j.Spec.Bots[player-1].Name), j.Spec.Seed)
}

func (g *greeting) term(name string) string {
	if i := slices.IndexFunc(g.terms, func(term spec.Setting) bool { return term.Name == name }); i >= 0 {
		return g.terms[i].Value
	}
	return ""
}

// coreSHA256 names the sender's build of a libretro core, which need not be ours.
func (g *greeting) coreSHA256() string {
	var game sim.Description
	if json.Unmarshal([]byte(g.term(gameTerm)), &game) != nil || game.Core == nil {
		return ""
	}
	return Printable(game.Core.SHA256)
}

// Difference is one thing on which two peers must agree and do not.
type Difference struct{ What, Here, There string }

// Differences is why two peers cannot play.
type Differences []Difference

func (d Differences) Error() string {
	var parts []string
	for _, one := range d {
		parts = append(parts, fmt.Sprintf("%s is %s here and %s there", one.What, cmp.Or(one.Here, "not set"), cmp.Or(one.There, "not set")))
	}
	return Printable(strings.Join(parts, "; "))
}

// Printable keeps the other side's text from commanding a terminal.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsPrint(c) {
			return c
		}
		return '?'
	}, text)
}

// compare lists all that stands in the way of a match. Both sides find the same.
func compare(here, there *greeting) (found Differences) {
	if here.version != there.version {
		return Differences{{"the protocol version", strconv.Itoa(int(here.version)), strconv.Itoa(int(there.version))}}
	}
	found = compareGames(here.term(gameTerm), there.term(gameTerm))
	if here.player == there.player {
		player := strconv.Itoa(int(here.player))
		found = append(found, Difference{"--player, which must differ,", player, player})
	}
	seen := []string{gameTerm}
	for _, term := range slices.Concat(here.terms, there.terms) {
		name := term.Name
		if !slices.Contains(seen, name) && !strings.HasPrefix(name, ownPrefix) && here.term(name) != there.term(name) {
			found, seen = append(found, Difference{"--" + name, here.term(name), there.term(name)}), append(seen, name)
		}
	}
	return found
}

func compareGames(here, there string) Differences {
	var ours, theirs sim.Description
	if errors.Join(json.Unmarshal([]byte(here), &ours), json.Unmarshal([]byte(there), &theirs)) != nil {
		return Differences{{"the game", here, there}}
	}
	mismatch, ok := errors.AsType[*sim.MismatchError](ours.Match(theirs))
	if !ok {
		return nil
	}
	found := Difference{"the " + mismatch.What, mismatch.Ours, mismatch.Theirs}
	if ours.Title != theirs.Title {
		found.Here, found.There = found.Here+" ("+ours.Title+")", found.There+" ("+theirs.Title+")"
	}
	return Differences{found}
}

// agreed is the match as the log describes it, with the other side's own choices.
func (j *Job) agreed(m *meeting) Config {
	s, other := j.Spec, int(m.remote.player)
	for _, name := range ownSettings {
		// A choice that only a newer program knows is no reason not to play.
		if theirs := m.remote.term(ownPrefix + name); spec.Check(name, theirs) == nil {
			var pair [2]string
			pair[j.Player-1], pair[other-1] = ofPlayer(s, name, j.Player), theirs
			if changed := s; changed.Set(name, strings.Join(pair[:], ",")) == nil {
				s = changed
			}
		}
	}
	s.Timeout = impair.Duration(s.Config().Timeout)
	a := Agreement{MatchID: m.id}
	a.Inputs[j.Player-1], a.Inputs[other-1] = j.inputsOf(j.Player), Printable(m.remote.term(inputsTerm))
	if core := s.Game.Core; core != nil {
		a.CoreSHA256[j.Player-1], a.CoreSHA256[other-1] = core.SHA256, m.remote.coreSHA256()
	}
	if j.Live != nil || a.Inputs[other-1] != j.inputsOf(other) {
		// These would claim to give both players' inputs.
		s.Bots, s.Inputs = spec.Seats[bot.Style]{}, nil
	}
	return Config{s, a}
}

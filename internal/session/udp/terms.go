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

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// The terms of a greeting are the game, the settings that must agree, and what
// each side chooses for itself and tells the other only for its log.
const (
	gameTerm    = "game"
	ownPrefix   = "own."
	playersTerm = "players"

	liveInputs = "live"
	// maxOpening bounds the inputs in a greeting. Any more go in the first packets of play.
	maxOpening = 64
	maxName    = 32
	// seatingRoom is for the terms that a guest adds once it has a seat.
	seatingRoom = 48
	// Longer settings of a libretro core travel as a digest.
	maxCoreSettings = 120
)

// choices are what one player chooses for itself, in the order of choiceTerms.
type choices [len(choiceTerms)]string

var choiceTerms = [...]string{ownPrefix + "input-delay", ownPrefix + "predictor", ownPrefix + "inputs", ownPrefix + "core"}

// Those before inputsChoice are settings.
const (
	inputsChoice = iota + 2
	coreChoice
)

func settingOf(choice int) string { return strings.TrimPrefix(choiceTerms[choice], ownPrefix) }

func (g *greeting) choices() (c choices) {
	for kind, name := range choiceTerms[:coreChoice] {
		c[kind] = Printable(g.term(name))
	}
	c[coreChoice] = g.coreSHA256()
	return c
}

// sessionTerms are the shared settings that a plain match lacks.
func (j *Job) sessionTerms() (terms []spec.Setting) {
	c := j.Spec.SessionConfig()
	add := func(given bool, name string, value any) {
		if given {
			terms = append(terms, spec.Setting{Name: name, Value: fmt.Sprint(value)})
		}
	}
	add(c.Players > pad.MinPlayers, playersTerm, c.Players)
	add(c.Spectators > 0, "spectators", c.Spectators)
	add(c.Resync, "on-desync", "resync")
	add(c.DropAfter > 0 && (terms == nil || c.DropAfter != spec.DefaultDropAfter), "drop-after", c.DropAfter)
	return terms
}

// introduce is this side's greeting as a peer, or as 0 before it has a seat, without any nonce.
func (j *Job) introduce(peer int, opening []uint16) (greeting, error) {
	described, err := json.Marshal(abridged(j.Spec.Game))
	g := greeting{version: rollback.WireVersion, player: uint8(peer), opening: opening}
	g.terms = slices.Concat([]spec.Setting{{Name: gameTerm, Value: string(described)}}, j.Spec.Shared(), j.sessionTerms())
	if j.Spec.CompactWire { // a term only then, so that a version without it can play the other matches
		g.set(spec.CompactWire, "on")
	}
	if peer > 0 && peer <= j.Spec.Game.Players() {
		for kind := range inputsChoice {
			g.set(choiceTerms[kind], ofPlayer(j.Spec, settingOf(kind), peer))
		}
		g.set(choiceTerms[inputsChoice], j.inputsOf(peer))
	}
	room := maxContent
	if !j.plain() && j.Host.IsValid() {
		g.player, room = pad.MinPlayers, room-seatingRoom // its seat is a term
		g.set(wishTerm, j.wish())
	}
	if size := len(g.encode()); size > room {
		return g, fmt.Errorf("the settings take %d bytes, and a datagram has room for %d: give --input-delay fewer changes", size, room)
	}
	return g, err
}

func (j *Job) wish() string {
	switch {
	case j.Spectate:
		return wishToWatch
	case j.Player == 0:
		return wishToPlay
	}
	return strconv.Itoa(j.Player)
}

// abridged keeps a description short, and as different from others as it was.
func abridged(game sim.Description) sim.Description {
	game.Title = clip(game.Title)
	if game.Program != nil {
		own := *game.Program
		game.Title, own.SHA256, game.Program = "", "", &own
	}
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

// number is a term that counts something, or 0.
func (g *greeting) number(name string) int {
	if n, err := strconv.ParseInt(g.term(name), 10, 32); err == nil && n > 0 {
		return int(n)
	}
	return 0
}

// set makes a term the last, and leaves other copies of the greeting as they were.
func (g *greeting) set(name, value string) {
	g.terms = spec.Settings(g.terms).With(name, value)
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
	ours.Seats, theirs.Seats = 0, 0 // a term of its own has them, for versions that know no others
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

// agreed is the match as the log describes it, with the other players' own choices.
func (j *Job) agreed(m *meeting) Config {
	s, a := j.Spec, Agreement{MatchID: m.id}
	for i, theirs := range m.choices {
		for kind, value := range theirs[:inputsChoice] {
			name, each := settingOf(kind), make([]string, len(m.choices))
			for other := range each {
				each[other] = ofPlayer(s, name, other+1)
			}
			// A choice that only a newer program knows is no reason not to play.
			if each[i] = value; spec.Check(name, value) == nil || external.IsLabel(value) {
				if changed := s; changed.Set(name, strings.Join(each, ",")) == nil && changed.Validate() == nil {
					s = changed
				}
			}
		}
		if a.Inputs = append(a.Inputs, theirs[inputsChoice]); s.Game.Core != nil {
			a.CoreSHA256 = append(a.CoreSHA256, theirs[coreChoice])
		}
		if j.Live != nil || theirs[inputsChoice] != j.inputsOf(i+1) {
			// These would claim to give every player's inputs.
			s.Bots, s.Inputs = spec.Seats[bot.Style]{}, nil
		}
	}
	s.Timeout = impair.Duration(s.Config().Timeout)
	if j.plain() {
		return Config{Spec: s, UDP: a}
	}
	return Config{s, a, m.id}
}

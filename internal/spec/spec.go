// Package spec is the one description of a match, and the only resolver: settings
// in, a job out, and back to a command line. A Spec is plain data without any
// host's paths, so the same value serves as a log's configuration, a point of a
// sweep and one side of a handshake.
package spec

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// DefaultSeed is the seed of a match that names none.
var DefaultSeed = defaults(0).Seed

// Format is the newest version of a Spec as JSON. A Spec has the lowest that
// describes it, so that an older snesbench refuses only what it would misread.
const Format = 2

const twoPlayerFormat = 1

func (s *Spec) leastFormat() int {
	if s.Peers() > pad.MinPlayers || s.Game.Program != nil || s.DropAfter > 0 || s.Resync || s.RunsAhead() || s.Netcode != nil || len(s.Leaves)+len(s.Links)+len(s.LinkPhases) > 0 {
		return Format
	}
	return twoPlayerFormat
}

// The protocols.
const (
	DefaultProtocol  = "default"
	BackstepProtocol = "backstep"
)

// Spec decides every event of a match. A copy may be changed with Set, which
// never writes to what copies share.
type Spec struct {
	Format int             `json:"format"`
	Game   sim.Description `json:"game"`
	// Opening, if there was one, led to the game's starting state.
	Opening *Opening   `json:"script,omitempty"`
	Rate    clock.Rate `json:"rate"`
	Frames  int        `json:"frames"`
	Seed    uint64     `json:"seed"`

	// Netcode, if set, plays in the place of the engine. Its command is the Origin's.
	Netcode *netcode.Identity `json:"netcode,omitempty"`

	Protocol         string `json:"protocol"`
	CompactWire      bool   `json:"compact_wire,omitempty"`
	Stagger          bool   `json:"stagger,omitempty"`
	PredictionLimit  int    `json:"prediction_limit"`
	ChecksumInterval int    `json:"checksum_interval"`
	SaveInterval     int    `json:"save_interval"`
	// Timeout is the protocol's own if zero.
	Timeout impair.Duration     `json:"timeout,omitempty"`
	Players Seats[match.Player] `json:"players"`

	// Bots play, unless there are Inputs.
	Bots   Seats[bot.Style] `json:"bots,omitzero"`
	Inputs *Inputs          `json:"inputs,omitempty"`
	// ByHand says that a person played for player 1, whose inputs only the log holds.
	ByHand bool `json:"by_hand,omitempty"`

	// Profile is the link and both peers' cost models.
	Profile impair.Profile `json:"profile"`
	// Computers has the cost model of each later player that differs from player 2. Read it with Computer.
	Computers Seats[*impair.Peer] `json:"computers,omitzero"`
	Fault     *sim.Fault          `json:"inject_desync,omitempty"`

	Spectators    int           `json:"spectators,omitempty"`
	OwnSpectators []Spectator   `json:"own_spectators,omitempty"`
	Leaves        []match.Leave `json:"leaves,omitempty"`
	// DropAfter is how long the host waits for a silent player. If it is zero, that is
	// DefaultDropAfter where a player leaves, and otherwise nobody is dropped.
	DropAfter impair.Duration `json:"drop_after,omitempty"`
	Resync    bool            `json:"resync,omitempty"`
	// Links and LinkPhases change Profile for some of the peers. Read them with LinkOf.
	Links      []OwnLink   `json:"links,omitempty"`
	LinkPhases []LinkPhase `json:"link_phases,omitempty"`

	// Packets and Visual add records to the log, and change no others.
	Packets bool `json:"packets,omitempty"`
	Visual  bool `json:"visual,omitempty"`
}

// Inputs identifies a recording. The log's confirm records hold what was played of it.
type Inputs struct {
	Frames int    `json:"frames"`
	SHA256 string `json:"sha256"`
}

// defaultBot is embedded, and a test loads it.
var defaultBot, _ = bot.Named(bot.Default)

// New is a match of a game on a perfect link, with every default.
func New(game *sim.Game, frames int) Spec {
	s := defaults(frames)
	s.SetGame(game)
	return s
}

func defaults(frames int) Spec {
	c := match.DefaultConfig(frames)
	s := Spec{
		Format: twoPlayerFormat, Rate: c.Rate, Frames: frames, Seed: c.Seed, Protocol: DefaultProtocol,
		PredictionLimit: c.PredictionLimit, ChecksumInterval: c.ChecksumInterval, SaveInterval: 1,
		Players: Seats[match.Player]{c.Players[0], c.Players[1]}, Bots: Seats[bot.Style]{defaultBot, defaultBot},
	}
	for i := range c.Players {
		s.Players[i].Predictor = rollback.PredictorNames()[0]
	}
	return s
}

// SetGame changes the game, and with it the rate of ticks and the number of
// players. New players are copies of player 2.
func (s *Spec) SetGame(game *sim.Game) {
	before := s.Game.Players()
	s.Game, s.Rate = game.Description, game.Rate
	s.seat(before)
}

// SetRecording has a recording play in place of the bots.
func (s *Spec) SetRecording(recording *input.Recording) {
	s.Bots, s.Inputs = Seats[bot.Style]{}, identify(recording)
}

func identify(recording *input.Recording) *Inputs {
	var words []byte
	if recording.Bytes > 0 {
		words = append(words, byte(recording.Bytes))
	}
	var row []uint16
	for frame := range recording.Frames {
		row = recording.Frame(frame).Append(row[:0], max(recording.Players, pad.MinPlayers), pad.Words(recording.Bytes))
		for _, word := range row {
			words = binary.BigEndian.AppendUint16(words, word)
		}
	}
	return &Inputs{Frames: recording.Len(), SHA256: sim.Digest(words)}
}

// SetByHand has a person play in place of player 1's bot or recording.
func (s *Spec) SetByHand() {
	if s.ByHand = true; s.Inputs == nil {
		s.Bots[0] = bot.Style{Name: "by hand"}
	}
}

// DescribePlayers says who plays.
func (s Spec) DescribePlayers() string {
	var person string
	if s.ByHand {
		person, s.Bots[0] = "a person against ", s.Bots[1]
	}
	if s.Inputs != nil {
		return person + "recorded inputs"
	}
	return person + "bot " + s.Get("bot")
}

// Config is the part of SessionConfig that a plain match of two has.
func (s Spec) Config() match.Config {
	c := match.DefaultConfig(s.Frames)
	c.Rate, c.Seed, c.Players, c.Profile = s.Rate, s.Seed, [2]match.Player(s.Players[:]), s.Profile
	c.PredictionLimit, c.ChecksumInterval, c.SaveInterval = s.PredictionLimit, s.ChecksumInterval, s.SaveInterval
	if s.Protocol == BackstepProtocol {
		c = match.Backstep(c)
	}
	c.Protocol.Compact, c.Protocol.Stagger = s.CompactWire, s.Stagger
	if s.Game.Program != nil {
		c.NeverPredict = 0 // it has no console's switches
	}
	c.Timeout = cmp.Or(s.Timeout.Std(), c.Timeout)
	return c
}

// Validate names the first setting that is impossible.
func (s Spec) Validate() error {
	if s.Fault != nil && s.Fault.Peer > s.Peers() {
		return fmt.Errorf("a desync is injected in peer %d, and the match has %d", s.Fault.Peer, s.Peers())
	}
	if s.Fault != nil && s.Fault.Frame > s.Frames {
		return fmt.Errorf("a desync injected at frame %d comes after the match's %d frames", s.Fault.Frame, s.Frames)
	}
	if err := cmp.Or(checkProtocol(s.Protocol), s.SessionConfig().Validate(), s.validateNetcode()); err != nil {
		return err
	}
	return s.validateGroup()
}

// Warnings says what about a valid spec's profile is probably not meant.
func (s Spec) Warnings() []string {
	warnings, rerunsFree := s.Profile.Warnings(s.Config().Timeout), false
	for i := range s.Game.Players() {
		computer := s.Computer(i + 1)
		rerunsFree = rerunsFree || computer.FrameCost > 0 && computer.SilentFrameCost == 0
	}
	if rerunsFree {
		warnings = append(warnings, "frames have a cost but the frames that a rollback re-runs are free: set --silent-frame-cost too")
	}
	warnings = append(warnings, s.unplayedWarnings()...)
	for i, warning := range warnings {
		warnings[i] = s.Profile.Name + ": " + warning
	}
	return append(warnings, s.aheadWarnings()...)
}

func checkProtocol(name string) error {
	if name != DefaultProtocol && name != BackstepProtocol {
		return fmt.Errorf("unknown protocol %q: use %s or %s", name, DefaultProtocol, BackstepProtocol)
	}
	return nil
}

// Header starts the log of the match: of all peers if peer is 0, or of one alone.
func (s Spec) Header(peer int) (telemetry.Header, error) {
	c := s.SessionConfig()
	s.Format, s.Timeout, s.DropAfter = s.leastFormat(), impair.Duration(c.Timeout), impair.Duration(c.DropAfter)
	config, err := json.Marshal(s)
	return telemetry.Header{
		MachineRevision: s.Game.Revision, Game: s.Game.Title, ROMSHA256: s.Game.ROMSHA256,
		Seed: s.Seed, Peer: peer, Config: config, Shape: c.Shape(),
	}, err
}

// ErrForeign says that a log is of some other program's game.
var ErrForeign = errors.New("the log was written by another program: its header does not describe a game that snesbench can run")

// Decode reads a Spec from JSON, such as a header's Config.
func Decode(config []byte) (Spec, error) {
	var s Spec
	err := json.Unmarshal(config, &s)
	switch {
	case s.Format > Format:
		return Spec{}, fmt.Errorf("the match's description has format %d, and this snesbench reads up to format %d: use a newer one", s.Format, Format)
	case s.Format < 1:
		return Spec{}, ErrForeign
	case err != nil:
		return Spec{}, fmt.Errorf("the match's description: %w", err)
	}
	return s, nil
}

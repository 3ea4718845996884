package sim

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
)

// Kind names a backend.
type Kind string

// The kinds of game.
const (
	SNES  Kind = "snes"
	Arena Kind = "arena"
)

// Description identifies a game and its start without any host's paths. Equal
// descriptions and equal inputs must give equal states.
type Description struct {
	Kind  Kind   `json:"sim"`
	Title string `json:"title"`
	// BuiltIn is set when the binary holds the game, so no --rom is needed.
	BuiltIn bool `json:"built_in"`
	// Revision rises whenever the backend's results change.
	Revision  int    `json:"machine_revision"`
	Region    string `json:"region"`
	ROMSHA256 string `json:"rom_sha256,omitempty"`
	// FirmwareSHA256 is set if the cartridge's chip runs a program that the ROM does not hold.
	FirmwareSHA256 string `json:"firmware_sha256,omitempty"`
	StateSHA256    string `json:"state_sha256,omitempty"`
	SRAMSHA256     string `json:"sram_sha256,omitempty"`
	// Seats is the number of players, or 0 for two. Use Players and SetPlayers.
	Seats int `json:"players,omitempty"`
	Console
	// Core is set for the kind Libretro. Compare descriptions with Match.
	Core *Core `json:"core,omitempty"`
	// Program is set for the kind External.
	Program *Program `json:"program,omitempty"`
}

// Players is how many pads the game reads.
func (d Description) Players() int { return min(max(d.Seats, pad.MinPlayers), pad.MaxPlayers) }

// SetPlayers leaves no trace of two, so that such a game is described as it always was.
func (d *Description) SetPlayers(players int) {
	if d.Seats = players; players <= pad.MinPlayers {
		d.Seats = 0
	}
}

// String names the game for a person.
func (d Description) String() string {
	runner := string(d.Kind)
	if d.Core != nil {
		runner = d.Core.String()
	}
	details := runner + ", " + d.Region
	if d.Program != nil {
		details = strings.TrimSuffix(runner+", version "+d.Program.Version, ", version ")
	}
	if d.RAMFill != FillZero {
		details += ", RAM fill " + d.RAMFill.String()
	}
	if d.SoundHz != 0 {
		details += fmt.Sprintf(", sound clock %d Hz", d.SoundHz)
	}
	if d.Seats != 0 {
		details += fmt.Sprintf(", %d players", d.Seats)
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(d.Title, "untitled"), details)
}

// HasROM reports whether the game is played from a ROM, built in or not.
func (d Description) HasROM() bool { return d.ROMSHA256 != "" }

// MatchAnyRevision is Match for results that are worth comparing across revisions,
// as most outlive one. If they then differ, revision is the error that explains it.
func (d Description) MatchAnyRevision(theirs Description) (revision, err error) {
	revised := theirs
	revised.Revision = d.Revision
	if err := d.Match(revised); err != nil {
		return nil, err
	}
	return d.Match(theirs), nil
}

// RevisionMismatch is the What of a mismatch between two builds of the lab.
const RevisionMismatch = "machine revision"

// FirmwareMismatch is the What of a mismatch between two programs for the cartridge's chip.
const FirmwareMismatch = "firmware"

// MismatchError says that two descriptions are of different games, so that
// their states cannot be expected to agree.
type MismatchError struct {
	// What differs, such as "ROM" or "machine revision".
	What         string
	Ours, Theirs string
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("a different %s, not a desync: %s here, %s there", e.What, e.Ours, e.Theirs)
}

// Match returns a *MismatchError for the first thing that matters and differs.
func (d Description) Match(theirs Description) error {
	for _, part := range d.Program.matched(theirs.Program) {
		if part.Ours != part.Theirs && d.Kind == theirs.Kind {
			return &part
		}
	}
	for _, part := range append([]MismatchError{
		{"kind of game", string(d.Kind), string(theirs.Kind)},
		{RevisionMismatch, fmt.Sprint(d.Revision), fmt.Sprint(theirs.Revision)},
		{"ROM", d.ROMSHA256, theirs.ROMSHA256},
		{FirmwareMismatch, d.FirmwareSHA256, theirs.FirmwareSHA256},
		{"region", d.Region, theirs.Region},
		{"number of players", fmt.Sprint(cmp.Or(d.Seats, pad.MinPlayers)), fmt.Sprint(cmp.Or(theirs.Seats, pad.MinPlayers))},
		{"starting state", d.StateSHA256, theirs.StateSHA256},
		{"cartridge RAM", d.SRAMSHA256, theirs.SRAMSHA256},
	}, slices.Concat(d.matched(theirs.Console), d.Core.matched(theirs.Core))...) {
		if part.Ours != part.Theirs {
			return &MismatchError{part.What, cmp.Or(part.Ours, "none"), cmp.Or(part.Theirs, "none")}
		}
	}
	return nil
}

// Digest is the SHA-256 of data in hex, or empty for no data.
func Digest(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Source says where a game is on this host. The zero Source is the built-in
// game. Each field is the value of the flag of that name.
type Source struct {
	Kind      Kind
	ROM       string
	Firmware  string
	Region    string
	LoadState string
	SRAM      string
	Symbols   string
	Core      CoreSource
	Program   ProgramSource
	Console
	// Script is played by the resolver. Opening a game leaves it alone.
	Script string
	// ForceState lets LoadState be a state of another build of the ROM.
	ForceState bool
	// Players may be 0 for two.
	Players int
}

// Source selects the described game, but not its start. Of the two files that a
// description cannot hold, it names those that the game needs.
func (d Description) Source(rom, core string) Source {
	source := Source{Kind: d.Kind, Region: d.Region, Players: d.Seats, Console: d.Console}
	if d.Program != nil {
		source.Program.Command = "YOUR_COMMAND"
	} else if !d.BuiltIn {
		source.ROM = rom
	}
	if d.Core != nil { // which chooses its own region
		source.Region, source.Core = "", CoreSource{Path: core, CoreSettings: d.Core.CoreSettings}
	}
	return source
}

// Args are the command-line flags that select the same game again.
func (s Source) Args() []string {
	if s.Kind == SNES || s.Kind == Libretro || s.Kind == External {
		s.Kind = ""
	}
	args := append(s.Core.Args(), s.Program.Args()...)
	for _, flag := range [][2]string{
		{"--sim", string(s.Kind)}, {"--rom", s.ROM}, {"--firmware", s.Firmware}, {"--region", s.Region},
		{"--load-state", s.LoadState}, {"--sram", s.SRAM}, {"--symbols", s.Symbols}, {"--script", s.Script},
	} {
		if flag[1] != "" {
			args = append(args, flag[:]...)
		}
	}
	args = append(args, s.Console.Args()...)
	if s.ForceState {
		args = append(args, "--force-state")
	}
	if s.Players > pad.MinPlayers {
		args = append(args, "--players", strconv.Itoa(s.Players))
	}
	return args
}

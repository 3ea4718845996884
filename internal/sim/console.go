package sim

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
)

// Console is how one SNES differs from the next. The zero value is the usual one.
type Console struct {
	RAMFill Fill `json:"ram_fill,omitempty"`
	// SoundHz is the rate of the sound chips' resonator, or 0 for clock.SoundHz.
	SoundHz int64 `json:"sound_hz,omitempty"`
	// Date is where a cartridge's clock starts, in DateLayout, or empty for DefaultDate.
	Date string `json:"date,omitempty"`
}

// How a Console's Date is written, and what none means.
const (
	DateLayout  = "2006-01-02T15:04:05"
	DefaultDate = "2000-01-01T00:00:00"
)

// Args are the flags that give this console.
func (c Console) Args() (args []string) {
	if c.RAMFill != FillZero {
		args = append(args, "--ram-fill", string(c.RAMFill))
	}
	if c.SoundHz != 0 {
		args = append(args, "--sound-clock", strconv.FormatInt(c.SoundHz, 10))
	}
	if c.Date != "" {
		args = append(args, "--date", c.Date)
	}
	return args
}

// Or takes from a recorded console what c leaves open.
func (c Console) Or(recorded Console) Console {
	if c.RAMFill == FillZero || c.RAMFill == recorded.RAMFill.Kind() {
		c.RAMFill = recorded.RAMFill
	}
	c.SoundHz, c.Date = cmp.Or(c.SoundHz, recorded.SoundHz), cmp.Or(c.Date, recorded.Date)
	return c
}

func (c Console) matched(theirs Console) []MismatchError {
	rate := func(c Console) string { return fmt.Sprintf("%d Hz", cmp.Or(c.SoundHz, clock.SoundHz)) }
	return []MismatchError{
		{"RAM fill", c.RAMFill.String(), theirs.RAMFill.String()},
		{"sound clock", rate(c), rate(theirs)},
		{"date", cmp.Or(c.Date, DefaultDate), cmp.Or(theirs.Date, DefaultDate)},
	}
}

// Fill is what RAM holds at power-on. In a Description, a random one has its seed, as in "random:4242".
type Fill string

// The fills.
const (
	FillZero   Fill = ""
	FillOnes   Fill = "ff"
	Fill55     Fill = "55"
	FillRandom Fill = "random"
)

// FillNames are the fills as a user writes them.
func FillNames() []string {
	return []string{FillZero.String(), string(FillOnes), string(Fill55), string(FillRandom)}
}

// ParseFill reads one of FillNames, or "random:SEED".
func ParseFill(text string) (Fill, error) {
	fill := Fill(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x"), "$"))
	if seed, ok := fill.Seed(); ok {
		return FillRandom.Seeded(seed), nil
	}
	switch fill {
	case "zero", "00", "0":
		return FillZero, nil
	case FillZero, FillOnes, Fill55, FillRandom:
		return fill, nil
	}
	return "", fmt.Errorf("%q is not a fill: use %s, or random:SEED", text, strings.Join(FillNames(), ", "))
}

func (f Fill) String() string { return cmp.Or(string(f), "zero") }

// Kind is the fill without its seed.
func (f Fill) Kind() Fill {
	kind, _, _ := strings.Cut(string(f), ":")
	return Fill(kind)
}

// Seed is that of a random fill that has one.
func (f Fill) Seed() (seed uint64, ok bool) {
	digits, random := strings.CutPrefix(string(f), string(FillRandom)+":")
	seed, err := strconv.ParseUint(digits, 10, 64)
	return seed, random && err == nil
}

// Seeded gives a seed to a random fill that has none.
func (f Fill) Seeded(seed uint64) Fill {
	if f != FillRandom {
		return f
	}
	return Fill(fmt.Sprintf("%s:%d", f, seed))
}

// A Refiller is a backend whose RAM can hold other things at power-on.
type Refiller interface {
	Refilled(Fill) Backend
}

// Refilled gives the game with another fill, or nil if it has no such choice.
func (g *Game) Refilled(fill Fill) *Game {
	refiller, ok := g.Backend.(Refiller)
	if !ok {
		return nil
	}
	other := *g
	other.Backend, other.Description.RAMFill = refiller.Refilled(fill), fill
	return &other
}

// Package observe plays a game again, and takes its picture and memory at every
// so many frames, each with the inputs that follow.
package observe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
)

// Kind is what a Part holds.
type Kind int

// The kinds.
const (
	Memory Kind = iota
	Picture
	Fields
)

// The limits of a Plan.
const (
	MaxParts = 256
	MaxEvery = 1 << 18
)

// Part is one thing to observe.
type Part struct {
	Kind Kind
	// Text is as it was typed, and Column is a name for it in a table.
	Text, Column string
}

// Plan says what to observe.
type Plan struct {
	Parts []Part
	// Every is how many frames lie between two observations.
	Every int
	// Peer, unless 0, adds what that peer saw.
	Peer int
}

var (
	kinds       = map[string]Kind{"picture": Picture, "fields": Fields}
	notInColumn = regexp.MustCompile(`[^a-z0-9]+`)
	takenColumn = regexp.MustCompile(`^(run_id|frame|depth|input\d*|inputs|seen_.*|)$`)
)

// ParseParts names a range by its memory, if it is the only one there, and anything else by its text.
func ParseParts(texts []string) (parts []Part, _ error) {
	if len(texts) > MaxParts {
		return nil, fmt.Errorf("at most %d things can be observed: join some into one range", MaxParts)
	}
	rangesIn := map[string]int{}
	for _, text := range texts {
		rangesIn[place.MemoryOf(text)]++
	}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		lower := strings.ToLower(text)
		part := Part{kinds[lower], text, strings.Trim(notInColumn.ReplaceAllString(lower, "_"), "_")}
		if memory := place.MemoryOf(text); memory != "" && rangesIn[memory] == 1 {
			part.Column = memory
		}
		switch {
		case text == "":
			return nil, fmt.Errorf("%q has an empty item: write a list such as picture,wram:0-0x1fff", strings.Join(texts, ","))
		case takenColumn.MatchString(part.Column) || part.Column[0] <= '9':
			part.Column = "at_" + part.Column
		}
		if slices.ContainsFunc(parts, func(other Part) bool { return other.Column == part.Column }) {
			return nil, fmt.Errorf("%s is observed twice", part.Column)
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func (p *Plan) hasPicture() bool {
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Kind == Picture })
}

// KeepsAfter reports whether the game is observed once it has run a frame.
func (p *Plan) KeepsAfter(frame int) bool { return (frame+1)%p.Every == 0 }

// Draws says which of a game's frames are in a picture that is kept.
func (p *Plan) Draws(game *sim.Game) func(frame int) bool {
	pictured, interlaces := p.hasPicture(), game.MayInterlace()
	return func(frame int) bool { return pictured && (p.KeepsAfter(frame) || interlaces && p.KeepsAfter(frame+1)) }
}

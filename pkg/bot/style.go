package bot

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

// Default names the style that plays unless another is asked for. It is the
// stand-in for Backstep's bot, so that the choice of protocol leaves the inputs alone.
const Default = "backstep"

const (
	styleFormat = 1
	maxWeight   = 1_000_000
)

//go:embed styles/*.toml
var builtIn embed.FS

// Style is a list of moves. A bot draws a move, plays its steps, and draws again.
type Style struct {
	Name  string `json:"name" toml:"name"`
	Moves []Move `json:"moves,omitempty" toml:"move"`
	// Habits, if set, improvise between the moves.
	Habits *Habits `json:"habits,omitempty" toml:"-"`
}

// Move is a run of steps, such as a quarter-circle and a punch.
type Move struct {
	Name string `json:"name,omitempty" toml:"name"`
	// Weight is how often the move is drawn beside the others. Zero counts as 1.
	Weight int    `json:"weight,omitempty" toml:"weight"`
	Steps  []Step `json:"steps" toml:"steps"`
}

func (m *Move) weight() uint64 { return uint64(max(1, m.Weight)) }

// styleFile is a Style as people write it.
type styleFile struct {
	Format      int    `toml:"format"`
	Name        string `toml:"name"`
	Description string `toml:"description"`
	Moves       []struct {
		Name   string `toml:"name"`
		Weight *int   `toml:"weight"`
		Steps  []Step `toml:"steps"`
	} `toml:"move"`
}

// Names lists the built-in styles.
func Names() []string {
	return []string{"fighter", "masher", "idle", "backstep", "backstep-lb2", Human}
}

// Named returns a built-in style, in any letter case.
func Named(name string) (Style, error) {
	lower := strings.ToLower(name)
	text, err := builtIn.ReadFile("styles/" + lower + ".toml")
	if err != nil {
		return Style{}, fmt.Errorf("unknown bot %q: use %s, or a TOML file", name, strings.Join(Names(), ", "))
	}
	var file styleFile
	if err := files.DecodeTOML(text, &file); err != nil {
		return Style{}, err
	}
	style, err := file.style(lower)
	if lower == Human {
		style.Habits = new(humanHabits)
	}
	return style, err
}

// Load returns the built-in style of that name, or else reads a TOML file.
func Load(nameOrFile string) (Style, error) {
	if slices.Contains(Names(), strings.ToLower(nameOrFile)) {
		return Named(nameOrFile)
	}
	var file styleFile
	if err := files.ReadTOML(nameOrFile, &file); err != nil {
		if errors.Is(err, fs.ErrNotExist) && filepath.Ext(nameOrFile) == "" {
			return Named(nameOrFile)
		}
		return Style{}, err
	}
	style, err := file.style(strings.TrimSuffix(filepath.Base(nameOrFile), filepath.Ext(nameOrFile)))
	if err != nil {
		return Style{}, fmt.Errorf("%s: %w", nameOrFile, err)
	}
	return style, nil
}

func (f styleFile) style(name string) (Style, error) {
	if f.Format > styleFormat {
		return Style{}, fmt.Errorf("bot format %d is newer than this snesbench, which reads format %d", f.Format, styleFormat)
	}
	if f.Name != "" {
		name = f.Name
	}
	style := Style{Name: name}
	for i, move := range f.Moves {
		weight := 1
		if move.Weight != nil {
			weight = *move.Weight
		}
		switch {
		case len(move.Steps) == 0:
			return Style{}, fmt.Errorf(`move %d has no steps: add some, as in steps = ["down 2-4", "y 3"]`, i+1)
		case weight < 0 || weight > maxWeight:
			return Style{}, fmt.Errorf("move %d has weight %d: use 0 to %d", i+1, weight, maxWeight)
		case weight > 0:
			style.Moves = append(style.Moves, Move{Name: move.Name, Weight: weight, Steps: move.Steps})
		}
	}
	if len(style.Moves) == 0 {
		return Style{}, errors.New("no move to play: add a [[move]] with steps and a weight above 0")
	}
	return style, nil
}

package sweep

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
)

// cache loads each thing once, so that a file which changes during a sweep cannot change the sweep.
type cache[V any] map[string]V

func (c *cache[V]) get(key []string, load func() (V, error)) (V, error) {
	joined := strings.Join(key, "\x00")
	if value, ok := (*c)[joined]; ok {
		return value, nil
	}
	value, err := load()
	if *c == nil {
		*c = cache[V]{}
	}
	if err == nil {
		(*c)[joined] = value
	}
	return value, err
}

// library holds the files that a recipe names. It is for one goroutine.
type library struct {
	// folder is the recipe's.
	folder     string
	games      cache[*sim.Game]
	links      cache[impair.Profile]
	bots       cache[bot.Style]
	costs      cache[spec.Costs]
	recordings cache[recorded]
}

type recorded struct {
	recording *input.Recording
	identity  *spec.Inputs
}

// path resolves a recipe's file name, unless it is empty or one of builtIn.
func (l *library) path(name string, builtIn ...string) string {
	if name == "" || filepath.IsAbs(name) || slices.Contains(builtIn, strings.ToLower(name)) {
		return name
	}
	return filepath.Join(l.folder, name)
}

package verify

import (
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
)

// OpenCores resolves the settings on the first core that they name, and opens
// the same game on the second, if there is one.
func OpenCores(resolver *spec.Resolver, given spec.Settings) (first spec.Job, second *sim.Game, err error) {
	cores := given.All("core")
	if len(cores) == 1 {
		first, err = resolver.Solo(given)
		return first, nil, err
	}
	sources := games.OnTwoCores(resolver.Source(given), [2]string(cores))
	given = given.With("core", cores[0]).Without("core-option")
	for _, option := range sources[0].Core.OptionList() {
		given = append(given, spec.Setting{Name: "core-option", Value: option})
	}
	if first, err = resolver.Solo(given); err == nil {
		second, err = games.Open(sources[1])
	}
	return first, second, err
}

package games

import (
	"maps"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
)

// OnTwoCores gives the sources of one game on each of two cores. An option that
// only one of them has goes to that one alone.
func OnTwoCores(source sim.Source, cores [2]string) (sources [2]sim.Source) {
	var plain [2]*sim.Game
	for i, path := range cores {
		sources[i] = source
		sources[i].Core.Path, sources[i].Core.Options = path, nil
		if source.Core.Options != nil {
			plain[i], _ = load(sources[i], sim.Start{}) // one that needs its options to start gets them all
		}
	}
	for i := range sources {
		own, other := plain[i], plain[1-i]
		sources[i].Core.Options = maps.Clone(source.Core.Options)
		maps.DeleteFunc(sources[i].Core.Options, func(key, _ string) bool {
			return own != nil && !libretro.HasOption(own, key) && (other == nil || libretro.HasOption(other, key))
		})
	}
	return sources
}

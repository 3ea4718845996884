package verify

import (
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
)

// OpenPair resolves the settings on the first core, ROM or program that they
// name. It opens the game again on the second, if there is one. A script
// is played on the first, so that both get the same inputs. A lone core leaves the
// console's settings to the built-in machine.
func OpenPair(resolver *spec.Resolver, given spec.Settings) (first spec.Whole, second *sim.Game, err error) {
	other := resolver.Source(given)
	switch cores, roms := given.All("core"), given.All("rom"); {
	case len(cores) > 1:
		sources := games.OnTwoCores(other, [2]string(cores))
		given, other = given.With("core", cores[0]).Without("core-option"), sources[1]
		for _, option := range sources[0].Core.OptionList() {
			given = append(given, spec.Setting{Name: "core-option", Value: option})
		}
	case len(roms) > 1:
		if given = given.With("rom", roms[0]); len(given.All("symbols")) > 1 {
			given = given.With("symbols", given.All("symbols")[0])
		}
	case len(given.All("game-cmd")) > 1:
		given = given.With("game-cmd", given.All("game-cmd")[0])
	default:
		first, err = resolver.Whole(given.Without("firmware", "ram-fill", "sound-clock", "date"), true)
		return first, nil, err
	}
	if first, err = resolver.Whole(given, true); err == nil {
		other.RAMFill = first.Game.Description.RAMFill // with the seed of a random one
		second, err = games.Open(other)
	}
	return first, second, err
}

package verify

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strconv"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

//go:embed golden
var goldens embed.FS

// golden is the fingerprint that every build must reproduce for a built-in
// game, played by the default bots. `just refresh goldens` refreshes them.
func golden(kind sim.Kind) (*Fingerprint, error) {
	file, err := goldens.ReadFile("golden/" + string(kind) + ".fingerprint")
	if err != nil {
		return nil, err
	}
	return parseFingerprint(file)
}

// tryGolden plays the golden run, which has its own inputs, region and start.
func (s *session) tryGolden(ctx context.Context, t trial) (Check, error) {
	if !s.Game.Description.BuiltIn {
		return Check{Name: t.name, Verdict: Skipped, Claim: "only the built-in games have one; use --write here and --against elsewhere"}, nil
	}
	want, err := golden(s.Game.Description.Kind)
	if err != nil {
		return Check{}, err
	}
	game, err := games.Reopen(want.Game, sim.Source{}, want.Start)
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok {
		stale := fmt.Sprintf("the golden fingerprint is out of date (%v); `just refresh goldens` refreshes it", mismatch)
		return Check{Name: t.name, Verdict: Failed, Claim: t.claim, Explanation: &desync.Explanation{Summary: stale}}, nil
	}
	if err != nil {
		return Check{}, err
	}
	ours, _, err := runner{game: game, inputs: want.Frames()}.play(ctx)
	if err != nil {
		return Check{}, err
	}
	repeat := []string{"play", "--sim", string(want.Game.Kind), "--bots", "--seed", strconv.FormatUint(want.Seed, 10)}
	return judge(t.name, t.claim, ours, want, [2][]string{repeat, repeat}), nil
}

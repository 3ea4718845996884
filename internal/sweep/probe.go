package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

// probes are short matches that between them use most of the engine, the link and the bots.
var probes = []recipe.Settings{
	{"sim": "arena", "frames": "300", "profile": "combined", "protocol": "backstep"},
	{
		"sim": "arena", "frames": "300", "profile": "combined", "delay": "90ms", "loss": "10%", "bot": "fighter,masher",
		"input_delay": "auto,1", "predictor": "learning,repeat-last", "frame_cost": "3ms", "silent_frame_cost": "2ms", "late_start": "0s,70ms",
	},
}

// probeNetcode is a digest of how this build plays the probes. The machine
// revision speaks only for the game; this keeps someone who has changed the
// engine from being handed the runs of the old one.
func probeNetcode(ctx context.Context, probes []recipe.Settings) (string, error) {
	const digestBytes = 8
	var resolver spec.Resolver
	hash := sha256.New()
	for _, settings := range probes {
		job, err := resolve(&resolver, settings, nil)
		if err != nil {
			return "", err
		}
		result, err := session.Run(ctx, job)
		if err := cmp.Or(ctx.Err(), err, json.NewEncoder(hash).Encode(result.Peers)); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes]), nil
}

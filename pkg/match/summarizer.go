package match

import (
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Summarizer returns one that knows this match's costs and protocol, and so can
// count late frames. onlyPeer is 0 for the records of Run. It is 1 or 2 for those
// of one side of a match in real time, where no cost model applies.
func (c Config) Summarizer(onlyPeer int) telemetry.Summarizer {
	return c.Session().Summarizer(onlyPeer)
}

// Summarizer is as [Config.Summarizer].
func (c SessionConfig) Summarizer(onlyPeer int) telemetry.Summarizer {
	fold := telemetry.Summarizer{OnlyPeer: onlyPeer, Shape: c.Shape()}
	if c.Settings.Validate() != nil { // as in a damaged log's header
		return fold
	}
	models := make([]telemetry.Model, len(c.Peers))
	for i := range models {
		host, settings := c.computer(i+1), c.Settings
		if onlyPeer != 0 {
			host = impair.Peer{}
		}
		if i >= c.Players {
			settings.PredictionLimit = 0
		}
		models[i] = telemetry.Model{
			FrameCost: host.FrameCost.Std(), SilentFrameCost: host.SilentFrameCost.Std(),
			SaveCost: host.SaveCost.Std(), LoadCost: host.LoadCost.Std(), ChecksumCost: host.ChecksumCost.Std(),
			Saved: settings.SavedFrames(), SkewPPM: host.SkewPPM, Freezes: host.FreezeEvery > 0 && host.FreezeFor > 0,
			Waits: i < c.Players && c.PredictionLimit == 0 && !c.Protocol.TickBound, SilentStalls: c.Protocol.SilentStalls,
			RunAhead: c.runAhead(i + 1), GameLag: c.Peers[i].GameLag,
		}
	}
	if fold.Shape.IsZero() {
		copy(fold.Models[:], models)
	} else {
		fold.SessionModels = models
	}
	return fold
}

package match

import (
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Summarizer returns one that knows this match's costs and protocol, and so can
// count late frames. onlyPeer is 0 for the records of Run. It is 1 or 2 for those
// of one side of a match in real time, where no cost model applies.
func (c Config) Summarizer(onlyPeer int) telemetry.Summarizer {
	fold := telemetry.Summarizer{OnlyPeer: onlyPeer}
	if c.Settings.Validate() != nil { // as in a damaged log's header
		return fold
	}
	for i, host := range [2]impair.Peer{c.Profile.Peer1, c.Profile.Peer2} {
		if onlyPeer != 0 {
			host = impair.Peer{}
		}
		fold.Models[i] = telemetry.Model{
			FrameCost: host.FrameCost.Std(), SilentFrameCost: host.SilentFrameCost.Std(),
			SaveCost: host.SaveCost.Std(), LoadCost: host.LoadCost.Std(), ChecksumCost: host.ChecksumCost.Std(),
			Saved: c.SavedFrames(), SkewPPM: host.SkewPPM, Freezes: host.FreezeEvery > 0 && host.FreezeFor > 0,
			Waits: c.PredictionLimit == 0 && !c.Protocol.TickBound, SilentStalls: c.Protocol.SilentStalls,
		}
	}
	return fold
}

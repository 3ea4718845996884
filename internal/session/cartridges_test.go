package session

import (
	"path/filepath"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// In these cartridges every button reaches what the coprocessor draws.
func TestCoprocessorMatchesEndOnTheOfflineChecksum(t *testing.T) {
	for _, name := range []string{"sa1-swarm", "sa1-duet", "gsu-zoom", "dsp-series", "st010-series", "cx4-warp", "sdd1-stream", "spc7110-stream", "obc1-sprites", "srtc-digits"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := sim.Source{ROM: filepath.Join(fixtures.Root(t), "pkg", "machine", "testdata", "cartridges", name+".sfc")}
			frames := length(40, 1200)
			job := newJob(t, source, frames, "profile=combined", "bot=masher", "checksum-interval=5")
			offline := must(playback.Play(t.Context(), playback.Job{Game: job.Game, Script: job.Script(), Frames: frames}))
			result := must(Run(t.Context(), job))
			if result.FinalChecksum != offline.FinalChecksum {
				t.Errorf("%s on %s (%s), want %s", result.Outcome, result.FinalChecksum, result.Reason, offline.FinalChecksum)
			}
			for i, peer := range result.Peers {
				if peer.Rollbacks == 0 || peer.ChecksumsCompared == 0 {
					t.Errorf("peer %d: %d rollbacks, %d checksums compared", i+1, peer.Rollbacks, peer.ChecksumsCompared)
				}
			}
		})
	}
}

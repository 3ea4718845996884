package main

import (
	"math"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/bench"
)

func TestReport(t *testing.T) {
	ours := bench.Figures{Frame: 100, SilentFrame: 50, Save: 10, Load: 10, Checksum: 25, Rollback: 600}
	// Two of its three rounds find the core half as fast.
	measured := func(path string, load load, theirs bench.Figures, fork float64, forkIsStill bool) row {
		quiet, noisy := sample{ours, theirs, []float64{fork}, math.NaN()}, sample{ours, theirs, []float64{2 * fork}, math.NaN()}
		noisy.theirs.SilentFrame *= 2
		return row{workload{path: path, load: load}, []sample{noisy, quiet, noisy}, []bool{false, forkIsStill}}
	}
	rows := []row{
		measured("a.sfc", games, bench.Figures{Frame: 50, SilentFrame: 100, Save: 20, Load: 20}, 50, true),
		measured("b.sfc", games, bench.Figures{Frame: 200, SilentFrame: 450, Save: 20, Load: 20}, 200, false),
		measured("chip.sfc", chips, bench.Figures{Frame: 70, SilentFrame: 5000}, 1, false),
	}
	for core, lines := range map[string][]string{
		"snes9x_libretro.so": {
			"| a.sfc | 0.50x (100, 50) | 2.00x (50, 100) | 2.00x (20, 40) | 1.72x (600, 1030) | 2.50 | - | 0.50x (100, 50), still |",
			"| games | silent frame | 4.24x | 8.49x | at least 4x snes9x | yes |",
			"| games | drawn frame, with sound | 1.00x | 1.00x | at least 1.25x snes9x | no |",
			"| games | the worst frame | 0.50x | 0.50x | at least 0.833x snes9x | no |",
			"| games | checksum | 2.50 saves | 2.50 saves | at most 2 saves | no |",
			"saves and loads | not measured |",
			"| busy games | silent frame | not measured |",
			"| SA-1 and Super FX | the worst frame | 0.70x | 0.70x | at least 1.3x snes9x | no |",
			"| games | drawn frame, against old | 1.00x | 2.00x | at least 1.1x | no |",
		},
		"cores/Snes9x2002_libretro.dll": {"| games | silent frame | 4.24x | 8.49x | at least 4x snes9x | - |"},
		"mednafen_supafaust.so":         {"| save + load | 2.00x | 2.00x | at least 1x mednafen_supafaust | yes |"},
	} {
		var report strings.Builder
		writeReport(&report, coreName(core), []string{"old"}, rows)
		for _, line := range lines {
			if !strings.Contains(report.String(), line) {
				t.Errorf("no %q in\n%s", line, &report)
			}
		}
	}
}

package main

import (
	"math"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/bench"
)

func TestReport(t *testing.T) {
	ours := bench.Figures{Frame: 100, SilentFrame: 50, Save: 10, Load: 10, Checksum: 25, Rollback: 600}
	rows := []row{
		{workload{path: "a.sfc"}, ours, bench.Figures{Frame: 50, SilentFrame: 100, Save: 20, Load: 20, Rollback: 1500}, math.NaN()},
		{workload{path: "b.sfc"}, ours, bench.Figures{Frame: 200, SilentFrame: 400, Save: 20, Load: 20, Rollback: 1500}, math.NaN()},
		{workload{path: "chip.sfc", coprocessor: true}, ours, bench.Figures{Frame: 70, SilentFrame: 5000}, math.NaN()},
	}
	for core, lines := range map[string][]string{
		"snes9x_libretro.so": {
			"| a.sfc | 0.50x (100, 50) | 2.00x (50, 100) | 2.00x (20, 40) | 2.50x (600, 1500) | 2.50 | - |",
			"| silent frame | 4.00x | at least 2x snes9x | yes |",
			"| drawn frame, with sound | 1.00x | at least 1.25x snes9x | no |",
			"any ROM | 0.50x | at least 0.833x snes9x | no |",
			"| checksum | 2.50 saves | at most 2 saves | no |",
			"saves and loads | not measured |",
			"Super FX ROMs | 0.70x | at least 0.667x snes9x | yes |",
		},
		"supafaust.so": {"| save + load | 2.00x | at least 1x supafaust | yes |", "| silent frame | 4.00x | at least 2x snes9x | - |"},
	} {
		var report strings.Builder
		writeReport(&report, core, rows)
		for _, line := range lines {
			if !strings.Contains(report.String(), line) {
				t.Errorf("no %q in\n%s", line, &report)
			}
		}
	}
}

package cli

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/fixtures"
)

func TestExportMemoryDoesNotGrowWithItsInput(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	for _, recipes := range [][2]string{
		{"seeds = 1\nduration = '20m'", "seeds = 1\nduration = '200m'"},
		{"frames = 30\nkeep = 'summaries'\nseeds = 10000", "frames = 30\nkeep = 'summaries'\nseeds = 100000"},
	} {
		sweeps := [2]string{t.TempDir(), t.TempDir()}
		for i, recipe := range recipes {
			fixtures.Must(sweepCommand(t, recipe, sweeps[i]).Output())
		}
		for _, format := range export.Formats {
			var peakMiB [2]int64
			for i, sweep := range sweeps {
				export := exec.CommandContext(t.Context(), "snesbench", "export", sweep, "--format", format, "--out", filepath.Join(t.TempDir(), "out"))
				fixtures.Must(export.Output())
				peakMiB[i] = int64(export.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) >> 10 //nolint:unconvert // 32 bits on some hosts
			}
			t.Logf("%s: %d MiB for %q, %d MiB for %q", format, peakMiB[0], recipes[0], peakMiB[1], recipes[1])
			// Ten times the input may cost this much, for buffers that the smaller does not fill.
			if peakMiB[1] > peakMiB[0]*3/2 {
				t.Fail()
			}
		}
	}
}

package session

import (
	"os/exec"
	"path/filepath"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// BenchmarkProgramMatch plays a minute of the C example on two processes, with
// their start and without a log.
func BenchmarkProgramMatch(b *testing.B) {
	compiler, err := coretest.Compiler()
	if err != nil {
		b.Skip(err)
	}
	root, game := fixtures.Root(b), filepath.Join(b.TempDir(), "tanks.exe")
	if said, err := exec.Command(compiler, "-O2", "-I", filepath.Join(root, "sdk/c"), "-o", game, filepath.Join(root, "examples/tanks/tanks.c")).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, said)
	}
	for _, profile := range []string{"natural", "combined"} {
		b.Run(profile, func(b *testing.B) {
			job, err := new(spec.Resolver).Match(spec.Settings{{Name: "game-cmd", Value: shellescape.Quote(game)}, {Name: "profile", Value: profile}})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if result, err := Run(b.Context(), Job{Job: job}); err != nil || result.Outcome != telemetry.Completed {
					b.Fatal(result.Outcome, err)
				}
			}
			b.ReportMetric(job.Spec.Length().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}

package libretro_test

import (
	"os"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
)

// BenchmarkHostOverhead holds each drawn frame's round trip, with its picture and
// sound, against the same frame's time in the core, so a noisy host slows both alike.
func BenchmarkHostOverhead(b *testing.B) {
	core := os.Getenv("SNESBENCH_CORE")
	if core == "" {
		b.Skip("skipped: SNESBENCH_CORE names no SNES core")
	}
	instance := start(b, sim.Source{Core: sim.CoreSource{Path: core}})
	var inCore time.Duration
	for b.Loop() {
		check(b, play(instance, 1, true))
		inCore += instance.Outcomes()[0].Took
		_, pictureErr := instance.Picture()
		_, soundErr := instance.Sound()
		check(b, pictureErr, soundErr)
	}
	b.ReportMetric(float64((b.Elapsed()-inCore).Microseconds())/float64(b.N), "µs-added/op")
	b.ReportMetric(100*(b.Elapsed().Seconds()/inCore.Seconds()-1), "%-added")
}

package match_test

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func timeMatch(b *testing.B, c match.Config, options match.Options) time.Duration {
	options.Sources, options.Sink = bots(b, "fighter", c.Seed), new(telemetry.Summarizer)
	start := time.Now()
	if result, err := match.Run(b.Context(), c, options); err != nil || result.Outcome != telemetry.Completed {
		b.Fatal(result, err)
	}
	return time.Since(start)
}

// BenchmarkArena plays one-minute matches with bots and a summary, and no log.
func BenchmarkArena(b *testing.B) {
	for _, profile := range []string{"natural", "combined", "transcontinental"} {
		b.Run(profile, func(b *testing.B) {
			c, best := onProfile(b, profile, 60*second), time.Hour
			b.ReportAllocs()
			for b.Loop() {
				best = min(best, timeMatch(b, c, match.Options{Games: [2]rollback.Game{sim.Batch(arena.New()), sim.Batch(arena.New())}}))
			}
			b.ReportMetric(float64(time.Minute/best), "x-real-time")
		})
	}
}

// BenchmarkHeavyGame compares a match of frames that take about 0.2 ms with the
// same match of empty frames, and with the games on two goroutines.
func BenchmarkHeavyGame(b *testing.B) {
	c := onProfile(b, "combined", 5*second)
	run := func(work int, parallel bool) time.Duration {
		games := hashGames(c)
		games[0].(*hashGame).work, games[1].(*hashGame).work = work, work
		return timeMatch(b, c, match.Options{Games: games, Parallel: parallel})
	}
	const work = 100_000
	empty, serial, parallel := time.Hour, time.Hour, time.Hour
	for b.Loop() {
		empty, serial, parallel = min(empty, run(0, true)), min(serial, run(work, false)), min(parallel, run(work, true))
	}
	b.ReportMetric(float64(serial)/float64(parallel), "x-parallel")
	b.ReportMetric(100*float64(empty)/float64(parallel), "%-overhead")
}

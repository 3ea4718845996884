package sweep

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

// driftingTrace opens calmly, and then has a round trip of its own every 20 s.
func driftingTrace(seconds int) string {
	var text strings.Builder
	text.WriteString("time_s,rtt_ms\n")
	draws, level := random.New(1, "trace"), int64(40)
	for second := range seconds {
		if second > 0 && second%20 == 0 {
			level = draws.Between(40, 260)
		}
		fmt.Fprintf(&text, "%d,%d\n", second, level+draws.Between(0, 10))
	}
	return text.String()
}

func TestIntervalsOverATracesWindowsCoverItsMean(t *testing.T) {
	const seconds, seeds = 1200, 10
	resolver := spec.Resolver{Folder: t.TempDir()}
	check(t, os.WriteFile(filepath.Join(resolver.Folder, "trace.csv"), []byte(driftingTrace(seconds)), 0o666))
	depth := fixtures.Must(figure.Named("mean_prediction_depth"))
	mean := func(duration, offset string, firstSeed, count int) figure.Estimate {
		settings := recipe.Settings{"sim": "arena", "trace": "trace.csv", "input_delay": "0", "prediction_limit": "12", "duration": duration, "trace_offset": offset}
		job, fold := fixtures.Must(resolve(&resolver, settings, nil)), figure.NewFold([]figure.Figure{depth})
		for seed := range count {
			job.SetSeed(uint64(firstSeed + seed))
			fold.Add(new(fixtures.Must(session.Run(t.Context(), job)).Summary), nil)
		}
		return fold.Means()[depth.Name].Worse
	}
	whole := mean(fmt.Sprint(seconds, "s"), "", 1, 1).Mean
	coverage := func(offset string, trials int) float64 {
		covered := 0
		for trial := range trials {
			if e := mean("8s", offset, trial*seeds, seeds); math.Abs(e.Mean-whole) <= e.Margin {
				covered++
			}
		}
		return float64(covered) / float64(trials)
	}
	spread, opening := coverage("random", 200), coverage("", 10)
	t.Logf("%.1f%% of intervals cover the whole trace's mean with random offsets, and %.0f%% without", 100*spread, 100*opening)
	// Three standard errors of 200 trials.
	if math.Abs(spread-0.95) > 0.046 || opening > 0 {
		t.Fail()
	}
}

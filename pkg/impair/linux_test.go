package impair

import (
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
)

func netemFates(t *testing.T, options string) []Fate {
	t.Helper()
	return fates(newLink(t, fixtures.Must(ParseNetem(options)), 1, Options{Seed: 1}), samples)
}

func arrives(f Fate) bool     { return f.Drop == NotDropped }
func isDoubled(f Fate) bool   { return f.DuplicateArrival != clock.Never }
func isReordered(f Fate) bool { return f.Reordered }

func TestNetemCorrelationDoesNotNarrowJitter(t *testing.T) {
	for _, shape := range []string{"", " distribution normal", " distribution pareto"} {
		want := stat.StdDev(delaysMS(netemFates(t, "delay 100ms 20ms"+shape)), nil)
		for _, correlation := range []string{"25%", "75%", "90%"} {
			delays := delaysMS(netemFates(t, "delay 100ms 20ms "+correlation+shape))
			near(t, correlation+shape+" deviation", stat.StdDev(delays, nil), want, 0.3)
			near(t, correlation+shape+" autocorrelation", stat.Correlation(delays[1:], delays[:samples-1], nil), 0, 0.02)
		}
	}
	trip := fixtures.Must(ParseNetem("delay 40ms 20ms 75%")).Measure(1).RoundTrip
	near(t, "99th percentile", float64(trip.P99)/float64(time.Millisecond), 114.3, 0.5)
}

// The draw then moves by less than the jitter's width, so its remainder wanders.
func TestNetemCorrelationShowsNearOneHundredPercent(t *testing.T) {
	delays := delaysMS(netemFates(t, "delay 100ms 20ms 99.99%"))
	if got := stat.Correlation(delays[1:], delays[:samples-1], nil); got < 0.9 {
		t.Errorf("the autocorrelation is %.2f", got)
	}
}

func TestNetemDuplicateMakesUpForALoss(t *testing.T) {
	all := netemFates(t, "loss 10% duplicate 50%")
	near(t, "arrivals", share(all, arrives), 1-0.1*0.5, 0.003)
	near(t, "pairs, whose copy may be lost too", share(all, isDoubled), 0.5*0.9*0.9, 0.006)
}

func TestNetemDuplicateIsAPacketLikeAnyOther(t *testing.T) {
	link := newLink(t, fixtures.Must(ParseNetem("delay 10ms duplicate 100% reorder 100% gap 4 corrupt 20%")), 1, Options{Seed: 1})
	all := fates(link, samples)
	near(t, "reordered for each packet sent", float64(link.Stats().Reordered)/samples, 2.0/4, 0.001)
	near(t, "corrupted for each packet sent", float64(link.Stats().Corrupted)/samples, 2*0.2, 0.007)
	near(t, "with no intact copy", share(all, func(f Fate) bool { return f.Corrupted && !isDoubled(f) }), 0.2*0.2, 0.003)
}

func TestNetemDrawsNoReorderingInsideTheGap(t *testing.T) {
	// Worked out apart from this package, from the same rules in floating point.
	near(t, "gap 5", share(netemFates(t, "delay 10ms reorder 25% 50% gap 5"), isReordered), 0.0540, 0.003)
	near(t, "gap 20", share(netemFates(t, "delay 10ms reorder 40% 90% gap 20"), isReordered), 0.0293, 0.003)
}

func TestNetemCorrelatedLossIsRarerThanAsked(t *testing.T) {
	near(t, "loss 10% 25%", share(netemFates(t, "loss 10% 25%"), isLost), 0.0175, 0.001)
	near(t, "loss 1% 25%", share(netemFates(t, "loss 1% 25%"), isLost), 0, 0.0001)
}

func TestNetemHoldsAThousandPackets(t *testing.T) {
	near(t, "dropped", share(netemFates(t, "delay 10s"), func(f Fate) bool { return f.Drop == QueueFull }), 0.9, 0.001)
}

// Logs and sweeps from before Linux's rules hold no mark of them.
func TestOtherLinksKeepTheirDraws(t *testing.T) {
	for _, options := range []string{"delay 40ms 20ms loss 2% 25%", "delay 10ms reorder 25% gap 5 rate 1mbit corrupt 1%", "delay 40ms duplicate 1%"} {
		if fixtures.Must(ParseNetem(options)).LinuxRules {
			t.Errorf("%q has a new header", options)
		}
	}
	old := Symmetric(Conditions{Delay: 40 * ms, Jitter: 20 * ms, JitterCorrelation: 75 * Percent, Loss: 10 * Percent, Duplicate: 50 * Percent})
	if got, want := delaysMS(fates(newLink(t, old, 1, Options{Seed: 4242}), 3)), []float64{47.898, 50.028, float64(clock.Never) / float64(ms)}; !slices.Equal(got, want) {
		t.Errorf("the draws changed: %v", got)
	}
}

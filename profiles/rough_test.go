package profiles

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The figures of a link, over many matches of a minute at the default settings.
const (
	medianMS = "median round trip"
	p90MS    = "90th percentile"
	p99MS    = "99th percentile"
	// A spell is a run of round trips that are 100 ms over the median.
	spellMS   = "mean spell"
	stalls    = "stalls a minute"
	meanDepth = "mean rollback depth"
	p99Depth  = "99th percentile of depth"
)

var tolerances = map[string]float64{medianMS: 0.1, p90MS: 0.1, p99MS: 0.15, spellMS: 0.15, stalls: 0.15, meanDepth: 0.15, p99Depth: 0.2}

// recordings say what each rough profile is fitted to. A file holds the round trips
// that the profile's source names: of CICV5G, the first three columns of each run in turn.
var recordings = map[string]struct {
	file     string
	interval time.Duration
	figures  map[string]float64
}{
	"wifi-rough": {"wifi-repeater-busy.csv", 89 * time.Millisecond,
		map[string]float64{medianMS: 76, p90MS: 115, p99MS: 224, spellMS: 110, stalls: 2.38, meanDepth: 2.05, p99Depth: 6}},
	"cellular-rough": {"5g-weak.cicv5g.txt", 55 * time.Millisecond,
		map[string]float64{medianMS: 19, p90MS: 28, p99MS: 277, spellMS: 291, stalls: 15.67, meanDepth: 2.82, p99Depth: 8}},
}

const matches, frames = 120, 3600

func TestRoughProfilesPlayLikeTheirRecordings(t *testing.T) {
	for name, recording := range recordings {
		p := fixtures.Must(Load(name))
		got := figuresOf(t, recording.interval, func(int) impair.Profile { return p })
		t.Log(name, got)
		for figure, tolerance := range tolerances {
			if want := recording.figures[figure]; math.Abs(got[figure]-want) > tolerance*want {
				t.Errorf("%s: %s is %.2f, and %.2f in the recording", name, figure, got[figure], want)
			}
		}
		if lost := p.Measure(1).From1; lost.Loss < impair.Percent*4/10 || lost.Loss > impair.Percent*6/10 || lost.MeanBurst < 1700 || lost.MeanBurst > 2300 {
			t.Errorf("%s loses %v in bursts of %v", name, lost.Loss, lost.MeanBurst)
		}
	}
}

func TestTheRecordingsHaveThoseFigures(t *testing.T) {
	for name, recording := range recordings {
		t.Run(name, func(t *testing.T) {
			p := fixtures.Must(impair.ReadTrace(fixtures.Shared(t, "traces/"+recording.file), impair.TraceOptions{Interval: recording.interval}))
			got := figuresOf(t, recording.interval, func(i int) impair.Profile {
				p.TraceOffset = impair.Offset(p.Loop() / matches * time.Duration(i))
				return p
			})
			for figure := range tolerances {
				if want := recording.figures[figure]; math.Abs(got[figure]-want) > want/20 {
					t.Errorf("%s is %.2f, not %.2f", figure, got[figure], want)
				}
			}
		})
	}
}

func TestAllStaysTheEleven(t *testing.T) {
	if len(Names()) != 11 || !slices.Equal(BuiltIn()[:11], Names()) {
		t.Errorf("all is %q, of %q", Names(), BuiltIn())
	}
}

// stillGame has no state, since the figures do not depend on the game.
type stillGame struct{}

func (stillGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		if op.Kind == rollback.OpChecksum {
			sums = append(sums, 0)
		}
	}
	return sums, nil
}

func figuresOf(t *testing.T, probeInterval time.Duration, link func(match int) impair.Profile) map[string]float64 {
	t.Helper()
	style := fixtures.Must(bot.Named(bot.Default))
	var trips, depths []float64
	var stalled, depthSum float64
	for i := range matches {
		c := match.DefaultConfig(frames)
		c.Profile, c.Seed = link(i), uint64(i)
		var fold telemetry.Summarizer
		fixtures.Must(match.Run(t.Context(), c, match.Options{
			Games: [2]rollback.Game{stillGame{}, stillGame{}}, Sink: &fold,
			Sources: [2]rollback.Source{bot.New(style, c.Seed, 1), bot.New(style, c.Seed, 2)},
		}))
		for _, peer := range fold.Summary().Peers {
			stalled += peer.StallsPerMinute / 2
			for depth, count := range peer.RollbackDepths {
				depths, depthSum = append(depths, slices.Repeat([]float64{float64(depth)}, count)...), depthSum+float64(depth*count)
			}
		}
		trips = append(trips, roundTripsMS(c.Profile, c.Seed)...)
	}
	sorted := slices.Sorted(slices.Values(trips))
	slices.Sort(depths)
	rank := func(values []float64, percent int) float64 { return values[len(values)*percent/100] }
	return map[string]float64{
		medianMS: rank(sorted, 50), p90MS: rank(sorted, 90), p99MS: rank(sorted, 99), spellMS: meanSpellMS(trips, probeInterval, rank(sorted, 50)+100),
		stalls: stalled / matches, meanDepth: depthSum / float64(len(depths)), p99Depth: rank(depths, 99),
	}
}

const tick = time.Second / 60

func roundTripsMS(p impair.Profile, seed uint64) (trips []float64) {
	options := impair.Options{Seed: seed}
	there, back := fixtures.Must(impair.NewLink(p, 1, options)), fixtures.Must(impair.NewLink(p, 2, options))
	for i := range frames {
		now := clock.Time(i) * clock.Time(tick)
		if out, in := there.Send(now, nil), back.Send(now, nil); out.Drop == impair.NotDropped && in.Drop == impair.NotDropped {
			trips = append(trips, float64(out.Arrival.Sub(now)+in.Arrival.Sub(now))/float64(time.Millisecond))
		}
		there.Receive(now)
		back.Receive(now)
	}
	return trips
}

// meanSpellMS looks only as often as the recording was probed, since that shows no shorter spell.
func meanSpellMS(trips []float64, probeInterval time.Duration, above float64) float64 {
	stride := int(probeInterval / tick)
	var slow, spells float64
	for i := stride; i < len(trips); i += stride {
		if trips[i] > above {
			if slow++; trips[i-stride] <= above {
				spells++
			}
		}
	}
	return slow / max(1, spells) * float64(stride) * float64(tick) / float64(time.Millisecond)
}

package report

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// timedOut, as a run's stalls, makes it one that did not complete.
const timedOut = -1

// sweepOf folds settings such as "link=near loss=2%", each with the stalls a minute of its runs' worse peer.
func sweepOf(settings map[string][]float64) grid {
	var g grid
	fold := cellFold{figures: figures("fps", "stalls_per_minute", "resimulation_ratio", "input_lag_ms", "cpu_pct")}
	for _, setting := range slices.Sorted(maps.Keys(settings)) {
		axes := map[string]string{}
		for word := range strings.FieldsSeq(setting) {
			axis, value, _ := strings.Cut(word, "=")
			if axes[axis] = value; !slices.Contains(g.axes, axis) {
				g.axes = append(g.axes, axis)
			}
		}
		delay, _, _ := sweepdir.Amount(delayAxis, axes[delayAxis])
		for _, stalls := range settings[setting] {
			run := &store.Run{Axes: axes}
			run.Outcome = telemetry.Completed
			if stalls == timedOut {
				run.Outcome = telemetry.Timeout
			}
			run.Peers = []telemetry.PeerSummary{
				{Peer: 1, FPS: 60},
				{Peer: 2, FPS: 60 - stalls/60, StallsPerMinute: stalls, InputLagMS: 10 * delay, ResimulationRatio: 1 / (1 + delay)},
			}
			fold.add(run)
		}
	}
	g.cells = fold.finish()
	return g
}

var stallsOnly = figures("stalls_per_minute")

// plotted lists a chart's points of one shape, layer by layer.
func plotted(c *chart, s shape) (layers [][]point) {
	for _, l := range c.layers {
		if l.shape == s {
			var points []point
			for _, p := range l.points {
				points = append(points, at(math.Round(p.x*1000)/1000, math.Round(p.y*1000)/1000))
			}
			layers = append(layers, points)
		}
	}
	return layers
}

func requirePlotted(t *testing.T, c *chart, s shape, want ...[]point) {
	t.Helper()
	if got := plotted(c, s); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%s has %v, not %v", c.Title, got, want)
	}
}

func onlyChart(t *testing.T, blocks []block) *chart {
	t.Helper()
	if len(blocks) != 1 || len(blocks[0].Panels) != 1 || len(blocks[0].Panels[0].Charts) != 1 {
		t.Fatalf("not one chart: %+v", blocks)
	}
	return blocks[0].Panels[0].Charts[0]
}

func TestLinksOfAnAxisOfTablesAreTheRowsOfOneChart(t *testing.T) {
	c := onlyChart(t, sweepOf(map[string][]float64{
		"link=far delay=80ms loss=2%":  {29, 30, 31},
		"link=mid delay=40ms loss=1%":  {5, 5, 5},
		"link=near delay=10ms loss=0%": {0, 1, 2},
	}).comparisons(stallsOnly))
	if want := []tick{{0, "far"}, {1, "mid"}, {2, "near"}}; !slices.Equal(c.y.ticks, want) {
		t.Errorf("rows %v", c.y.ticks)
	}
	requirePlotted(t, c, dots, []point{at(30, 0)}, []point{at(5, 1)}, []point{at(1, 2)})
	// The margin is t(2) / √3. Seeds that agree have no whisker, and none reaches below zero.
	requirePlotted(t, c, whiskers, []point{at(27.516, 0), at(32.484, 0)}, []point{at(0, 2), at(3.484, 2)})
}

func TestTheTableGivesNoIntervalWhereSeedsChangeNothing(t *testing.T) {
	rows := sweepOf(map[string][]float64{"loss=1%": {5, 5}, "loss=2%": {29, 30, 31, timedOut}}).table(stallsOnly).Rows
	if want := [][]string{{"1%", "2", "0", "0", "5.0 ="}, {"2%", "4", "1", "0", "30.0 ±2.5"}}; !slices.EqualFunc(rows, want, slices.Equal) {
		t.Errorf("%q", rows)
	}
}

func TestPanelsShareTheirScales(t *testing.T) {
	settings := map[string][]float64{}
	for i, bot := range strings.Fields("a b c") {
		for j, predictor := range strings.Fields("x y z") {
			for k, loss := range strings.Fields("1% 2% 3%") {
				for l, link := range strings.Fields("wifi far") {
					settings["profile="+link+" bot="+bot+" predictor="+predictor+" loss="+loss] = []float64{100 / math.Pow(2, float64(i+j+k+l))}
				}
			}
		}
	}
	blocks := sweepOf(settings).comparisons(stallsOnly)
	if len(blocks) != 2 || len(blocks[0].Panels) < 3 || len(blocks[1].Panels) < 3 {
		t.Fatalf("%+v", blocks)
	}
	for _, p := range blocks[0].Panels {
		if got := p.Charts[0].x.span; got != (span{0, 100}) {
			t.Errorf("the rows of %s span %v", p.Title, got)
		}
	}
	for _, p := range blocks[1].Panels {
		if got := p.Charts[0].y.span; got != (span{0, 100}) {
			t.Errorf("the curves of %s span %v", p.Title, got)
		}
	}
}

func TestANumericAxisIsACurveThatBreaksWhereNoRunCompleted(t *testing.T) {
	c := onlyChart(t, sweepOf(map[string][]float64{
		"delay=0": {0}, "delay=5ms": {1}, "delay=100ms": {timedOut}, "delay=0.25s": {40, timedOut}, "delay=1s": {70},
	}).comparisons(stallsOnly))
	if c.x.title != "delay (ms)" {
		t.Errorf("along %q", c.x.title)
	}
	requirePlotted(t, c, curve, []point{at(0, 0), at(5, 1)}, []point{at(250, 40), at(1000, 70)})
	requirePlotted(t, c, crosses, []point{at(100, c.y.high)})
	requirePlotted(t, c, rings, []point{at(250, 40)})
}

func TestWhatIsNoCurve(t *testing.T) {
	for why, settings := range map[string][2]string{
		"a word":                    {"input_delay=1", "input_delay=auto"},
		"links named by numbers":    {"link=1", "link=2"},
		"one amount spelled twice":  {"delay=1s", "delay=1000ms"},
		"no limit":                  {"rate=0", "rate=64kbit"},
		"amounts that go together":  {"delay=10ms loss=1%", "delay=20ms loss=9%"},
		"a grid that lacks the key": {"loss=1%", "bot=masher"},
	} {
		c := onlyChart(t, sweepOf(map[string][]float64{settings[0]: {1}, settings[1]: {2}}).comparisons(stallsOnly))
		if len(plotted(c, curve)) > 0 || len(plotted(c, dots)) != 2 {
			t.Errorf("%s: %+v", why, c.layers)
		}
	}
}

var twoTunings = map[string][]float64{
	"profile=near input_delay=0": {0.16}, "profile=near input_delay=2": {0},
	"profile=rough input_delay=0": {0.21}, "profile=rough input_delay=2": {0.16}, "profile=rough input_delay=4": {0},
}

func TestHeatMapsShareOneColourScale(t *testing.T) {
	b := sweepOf(twoTunings).tunings()
	tiles := func(panel int) (shades []ink, texts []string) {
		for _, l := range b.Panels[panel].Charts[0].layers {
			if l.shape == boxes {
				shades = append(shades, l.ink)
			} else {
				texts = append(texts, l.points[0].text)
			}
		}
		return shades, texts
	}
	near, _ := tiles(0)
	rough, texts := tiles(1)
	if near[0] != rough[1] || near[0] == rough[0] || rough[0] != orange || near[1] != bandInk {
		t.Errorf("0.16 and 0 are %v, and 0.21, 0.16 and 0 are %v", near, rough)
	}
	if !slices.Equal(texts, []string{"0.21", "0.16", "0"}) {
		t.Errorf("the tiles say %v", texts)
	}
}

func TestFrontiersShareTheirPlane(t *testing.T) {
	b := sweepOf(twoTunings).tunings()
	near, rough := b.Panels[0].Charts[2], b.Panels[1].Charts[2]
	requirePlotted(t, near, curve, []point{at(0, 1), at(20, 0.333)})
	requirePlotted(t, rough, curve, []point{at(0, 1), at(20, 0.333), at(40, 0.2)})
	if near.x.span != rough.x.span || near.y.span != rough.y.span {
		t.Errorf("%v by %v beside %v by %v", near.x.span, near.y.span, rough.x.span, rough.y.span)
	}
}

func TestASettingThatStandsStillIsOffTheFrontier(t *testing.T) {
	b := sweepOf(map[string][]float64{"input_delay=0": {600}, "input_delay=1": {0, timedOut}, "input_delay=3": {0}}).tunings()
	c := b.Panels[0].Charts[2]
	requirePlotted(t, c, rings, []point{at(0, 1), at(10, 0.5)})
	requirePlotted(t, c, curve, []point{at(30, 0.25)})
}

func TestSectionsWithNothingToShowAreLeftOut(t *testing.T) {
	for why, settings := range map[string]map[string][]float64{
		"one setting":    {"": {3, 4}},
		"all zero":       {"loss=1%": {0}, "loss=2%": {0}},
		"none completed": {"profile=a input_delay=1": {timedOut}, "profile=a input_delay=2": {timedOut}},
	} {
		g := sweepOf(settings)
		if blocks := withContent(append(g.comparisons(stallsOnly), g.tunings())); len(blocks) > 0 {
			t.Errorf("%s: %+v", why, blocks)
		}
	}
}

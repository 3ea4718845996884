package match_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

var update = flag.Bool("update", false, "rewrite the table in docs/measurements.md")

const (
	seeds        = 20
	client, host = 0, 1
)

type figure struct {
	name   string
	peer   int
	digits int
	of     func(telemetry.PeerSummary) float64
}

var (
	fps             = figure{"FPS", host, 2, func(p telemetry.PeerSummary) float64 { return p.FPS }}
	stalls          = figure{"stalls", host, 1, func(p telemetry.PeerSummary) float64 { return float64(p.Stalls) }}
	rollbacks       = figure{"rollbacks", host, 0, func(p telemetry.PeerSummary) float64 { return float64(p.Rollbacks) }}
	maxDepth        = figure{"max depth", host, 1, func(p telemetry.PeerSummary) float64 { return float64(p.MaxRollbackDepth) }}
	meanDepth       = figure{"mean depth", host, 2, func(p telemetry.PeerSummary) float64 { return p.MeanRollbackDepth }}
	resimulation    = figure{"re-simulation", host, 2, func(p telemetry.PeerSummary) float64 { return p.ResimulationRatio }}
	accuracy        = figure{"accuracy %", host, 1, func(p telemetry.PeerSummary) float64 { return p.AccuracyPct }}
	rtt             = figure{"SRTT ms", host, 1, func(p telemetry.PeerSummary) float64 { return p.RTTMS }}
	clientRollbacks = figure{"client's rollbacks", client, 0, rollbacks.of}
)

// band is where the mean of 20 seeds must fall, given Backstep's single run.
type band struct {
	figure
	published string
	low, high float64
}

type experiment struct {
	profile               string
	seconds, delay, limit int
	bands                 []band
}

var tunings = []experiment{
	{"transcontinental", 90, 1, 8, []band{
		{fps, "57.16", 57, 57.35}, {stalls, "269", 260, 282}, {rollbacks, "394", 345, 405}, {maxDepth, "8", 8, 8},
		{meanDepth, "7.5", 7.4, 7.65}, {resimulation, "0.55", 0.47, 0.57}, {accuracy, "92.7", 92.5, 93.7}, {rtt, "about 295", 290, 300},
	}},
	{"transcontinental", 90, 1, 20, []band{
		{fps, "60.02", 59.98, 60.15}, {stalls, "0", 0, 0}, {rollbacks, "362", 343, 385}, {maxDepth, "18", 17.8, 18.6},
		{meanDepth, "17.5", 17.2, 17.7}, {resimulation, "1.17", 1.10, 1.24}, {accuracy, "93.3", 92.8, 93.7}, {rtt, "about 295", 290, 300},
	}},
	{"transcontinental", 90, 8, 8, []band{
		{fps, "59.99", 59.94, 60.12}, {stalls, "3", 2.7, 3.6}, {rollbacks, "363", 343, 385}, {maxDepth, "8", 8, 8},
		{meanDepth, "7.4", 6.9, 7.7}, {resimulation, "0.50", 0.46, 0.53}, {accuracy, "93.3", 92.8, 93.7}, {rtt, "about 295", 290, 300},
	}},
	{"transcontinental", 90, 6, 16, []band{
		{fps, "60.02", 59.98, 60.15}, {stalls, "0", 0, 0}, {rollbacks, "365", 343, 385}, {maxDepth, "13", 12.8, 13.6},
		{meanDepth, "12.4", 12.2, 12.7}, {resimulation, "0.84", 0.78, 0.89}, {accuracy, "93.2", 92.8, 93.7}, {rtt, "about 295", 290, 300},
	}},
}

var profileRuns = []experiment{
	{"natural", 180, 1, 8, []band{{rtt, "16.7", 16, 17.5}, {rollbacks, "1", 0, 2}, {clientRollbacks, "1", 0, 2}}},
	{"delay20", 180, 1, 8, []band{{rtt, "83.4", 82, 85}, {rollbacks, "727", 680, 760}, {meanDepth, "4.00", 3.9, 4.1}, {clientRollbacks, "1", 0, 2}}},
	{"jitter30", 180, 1, 8, []band{{rtt, "86.9", 84, 93}, {rollbacks, "683", 680, 760}, {meanDepth, "4.25", 4.15, 4.4}, {clientRollbacks, "1", 0, 2}}},
	{"loss2", 180, 1, 8, []band{{rtt, "16.7", 16, 17.5}, {rollbacks, "12", 10, 19}, {meanDepth, "1.00", 1, 1.1}, {clientRollbacks, "1", 0, 2}}},
	{"combined", 180, 1, 8, []band{{rtt, "102.7", 101, 111}, {rollbacks, "700", 680, 760}, {meanDepth, "4.83", 4.7, 5}, {clientRollbacks, "122", 105, 175}}},
}

func (e experiment) String() string { return fmt.Sprintf("%s %d/%d", e.profile, e.delay, e.limit) }

type sample []telemetry.Summary

func (e experiment) run(t *testing.T, protocol func(match.Config) match.Config) (runs sample) {
	c := protocol(tuned(onProfile(t, e.profile, e.seconds*second), e.delay, e.limit))
	for c.Seed = 1; c.Seed <= seeds; c.Seed++ {
		runs = append(runs, finish(t, c, "backstep"))
	}
	return runs
}

func (s sample) mean(f figure) (sum float64) {
	for _, summary := range s {
		sum += f.of(summary.Peers[f.peer])
	}
	return sum / float64(len(s))
}

func (e experiment) misses(runs sample) (misses []string) {
	for _, b := range e.bands {
		if mean := runs.mean(b.figure); mean < b.low || mean > b.high {
			misses = append(misses, fmt.Sprintf("%s is %.3f, outside %v to %v", b.name, mean, b.low, b.high))
		}
	}
	return misses
}

func defaultProtocol(c match.Config) match.Config { return c }

func exactDelivery(c match.Config) match.Config {
	c = match.Backstep(c)
	c.Protocol.TickBound = false
	return c
}

func TestBackstepBands(t *testing.T) {
	rates := []clock.Rate{clock.NTSC.FrameRate()}
	if fixtures.Long() {
		rates = append(rates, clock.Rate{Ticks: 60, Seconds: 1})
	}
	for _, rate := range rates {
		for _, e := range append(tunings, profileRuns...) {
			runs := e.run(t, func(c match.Config) match.Config { c.Rate = rate; return match.Backstep(c) })
			for _, miss := range e.misses(runs) {
				t.Errorf("%v at %v: %s", e, rate, miss)
			}
		}
	}
}

func TestBandsRejectOtherProtocols(t *testing.T) {
	noLead := func(c match.Config) match.Config {
		c = match.Backstep(c)
		c.Lead.Ticks = 0
		return c
	}
	if len(tunings[0].misses(tunings[0].run(t, exactDelivery))) == 0 {
		t.Error("exact delivery is inside the bands")
	}
	if len(tunings[1].misses(tunings[1].run(t, noLead))) == 0 {
		t.Error("a start with no lead is inside the bands")
	}
}

func TestBackstepDiesOfEightLostPackets(t *testing.T) {
	for lost, want := range map[int64]telemetry.Outcome{7: telemetry.Completed, 8: telemetry.Timeout} {
		c := tuned(match.DefaultConfig(3*second), 1, 20)
		c.Profile.From2.Phases = outage(c.Rate.Span(20)-8*ms, c.Rate.Span(lost))
		result, summary := play(t, match.Backstep(c), "backstep")
		if got := summary.Peers[client].PacketsLost; got != lost || result.Outcome != want {
			t.Errorf("%d packets lost: %s, want %d and %s", got, result.Outcome, lost, want)
		}
		finish(t, c, "backstep")
	}
}

func TestBackstepLeadOfAnUnknownLink(t *testing.T) {
	if c := match.Backstep(onLink(t, 1, "delay", "40ms")); c.Lead.Ticks != 3 {
		t.Errorf("a lead of %d ticks for 40 ms", c.Lead.Ticks)
	}
}

// Backstep's own seed draws a lead of 3 on combined, and the profile's 2 was fitted.
func TestTheLeadOnCombinedIsFitted(t *testing.T) {
	combined := profileRuns[len(profileRuns)-1]
	drawn := combined.run(t, func(c match.Config) match.Config {
		c.Profile.BackstepLead = 3
		return match.Backstep(c)
	})
	if len(combined.misses(drawn)) == 0 {
		t.Error("a lead of 3 is inside the bands: use it, and correct docs/measurements.md")
	}
}

func TestBackstepManual(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	const path, begin, end = "../../docs/measurements.md", "<!-- backstep -->\n", "<!-- end -->"
	old := string(fixtures.Must(os.ReadFile(path)))
	place := regexp.MustCompile("(?s)" + begin + ".*?" + end)
	page := place.ReplaceAllLiteralString(old, begin+comparison(t)+end)
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != old || !place.MatchString(old) {
		t.Error("docs/measurements.md is out of date: run `just refresh backstep`")
	}
}

// comparison sets the published figures beside ours.
func comparison(t *testing.T) string {
	var table strings.Builder
	table.WriteString("| run | fps | stalls | rollbacks | mean depth | round trip, ms | stalls with exact delivery |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, e := range slices.Concat(tunings, profileRuns) {
		runs := e.run(t, match.Backstep)
		fmt.Fprintf(&table, "| %v |", e)
		for _, f := range []figure{fps, stalls, rollbacks, meanDepth, rtt} {
			published := "–"
			if i := slices.IndexFunc(e.bands, func(b band) bool { return b.name == f.name }); i >= 0 {
				published = strings.Replace(e.bands[i].published, "about ", "≈", 1)
			}
			fmt.Fprintf(&table, " %s→%.*f |", published, f.digits, runs.mean(f))
		}
		fmt.Fprintf(&table, " %.1f |\n", e.run(t, exactDelivery).mean(stalls))
	}
	return table.String()
}

func finished(t *testing.T, c match.Config, matches uint64) (count int) {
	for c.Seed = 1; c.Seed <= matches; c.Seed++ {
		if result, _ := play(t, c, "backstep"); result.Outcome == telemetry.Completed {
			count++
		}
	}
	return count
}

// lastBlade is The Last Blade 2 on Backstep's machine, for each call.
var lastBlade = impair.Peer{
	FrameCost: impair.Duration(3400 * us), SilentFrameCost: impair.Duration(3400 * us),
	SaveCost: impair.Duration(2 * ms), LoadCost: impair.Duration(240 * us),
}

// Given Backstep's lead, the host stalls only at the start, while it gives that back.
func TestDefaultProtocolOnTheLongLink(t *testing.T) {
	for i, most := range []struct{ stalls, resimulation float64 }{{9, 0.52}, {0, 0.53}, {2, 0.05}, {0, 0.19}} {
		runs := tunings[i].run(t, func(c match.Config) match.Config {
			c.Lead = match.Backstep(c).Lead
			if !fixtures.Long() {
				c.Frames /= 3
			}
			return c
		})
		for peer := range 2 {
			s, r := stalls, resimulation
			s.peer, r.peer = peer, peer
			if runs.mean(s) > most.stalls || runs.mean(r) > most.resimulation {
				t.Errorf("%v, peer %d: %.1f stalls, re-simulation %.3f", tunings[i], peer+1, runs.mean(s), runs.mean(r))
			}
		}
	}
}

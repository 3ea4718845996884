package report

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestTheTimelinePlotsEachSlicesMeanAndPeak(t *testing.T) {
	line := newTimeline(200) // a second to a slice
	emit := func(seconds float64, r telemetry.Record) {
		r.Time = clock.Time(seconds * float64(time.Second))
		if err := line.Emit(&r); err != nil {
			t.Fatal(err)
		}
	}
	emit(0.1, telemetry.Record{Type: telemetry.TypeFrame, Peer: 1, RTT: 40 * time.Millisecond})
	emit(0.9, telemetry.Record{Type: telemetry.TypeFrame, Peer: 1, RTT: 80 * time.Millisecond})
	emit(1.5, telemetry.Record{Type: telemetry.TypeFrame, Peer: 1, RTT: 50 * time.Millisecond})
	emit(7.0, telemetry.Record{Type: telemetry.TypeFrame, Peer: 1, RTT: 240 * time.Millisecond})
	emit(3.2, telemetry.Record{Type: telemetry.TypeStall, Peer: 2})
	emit(3.4, telemetry.Record{Type: telemetry.TypeStall, Peer: 2})

	charts := line.block(nil).Panels[0].Charts
	if len(charts) != 2 {
		t.Fatalf("%d charts, where only the round trip and the stalls have anything to show", len(charts))
	}
	requirePlotted(t, charts[0], curve, []point{at(0.5, 60), at(1.5, 50)})
	requirePlotted(t, charts[0], dots, []point{at(7.5, 240)})
	requirePlotted(t, charts[0], shadows, []point{at(0, 60), at(1, 80)})
	requirePlotted(t, charts[1], boxes, []point{at(3.5, 0), at(4, 2)})
}

func TestRollbacksArePlottedByDepth(t *testing.T) {
	c := depthChart([]telemetry.PeerSummary{{Peer: 1, RollbackDepths: []int{0, 7, 0, 2}}, {Peer: 2, RollbackDepths: []int{0, 0, 5}}}, nil)
	requirePlotted(t, c, boxes, []point{at(0.6, 0), at(1, 7), at(2.6, 0), at(3, 2)}, []point{at(2, 0), at(2.4, 5)})
}

func TestAFramesTimeIsStacked(t *testing.T) {
	c := frameTimeChart([]frameTime{{"peer 1", [...]float64{500, 300, 100, 60, 40}}}, 10*time.Millisecond)
	bar := func(from, to float64) []point { return []point{at(from, -0.3), at(to, 0.3)} }
	requirePlotted(t, c, boxes, bar(0, 500), bar(500, 800), bar(800, 900), bar(900, 960), bar(960, 1000))
	if total := c.layers[len(c.layers)-1].points[0].text; total != "10% of a tick" {
		t.Error(total)
	}
}

func TestLateFramesSpoilTheVerdict(t *testing.T) {
	var run store.Run
	run.Outcome = telemetry.Completed
	run.Peers = []telemetry.PeerSummary{{Peer: 1, WholeMatch: &telemetry.WholeMatch{LateFramesPerMinute: 250}}}
	if v := runVerdict(&run); v.Mood != fair || v.Headline != "Completed, with late frames" {
		t.Errorf("%+v", v)
	}
}

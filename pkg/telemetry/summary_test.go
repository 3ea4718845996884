package telemetry

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/histogram"
	"github.com/snesbench/snesbench/pkg/clock"
)

func ms(n int64) clock.Time { return clock.Time(n * int64(time.Millisecond)) }

// A match small enough to work out on paper: ticks of 10 ms from 100 ms on, a
// wrong guess on frames 1 and 2, two stalls, and one rollback.
func paperMatch() []Record {
	pressed := Inputs{0x8000, 0}
	records := []Record{
		{Type: TypeStart, Time: ms(100), InputDelay: 1, Tick: 10 * time.Millisecond},
		{Type: TypeConfirm, Time: ms(100), Frame: 0},
		{Type: TypeFrame, Time: ms(100), Frame: 0},
		{Type: TypeVisual, Time: ms(100), Frame: 0, Pixels: 100},
		{Type: TypeFrame, Time: ms(110), Frame: 1, Depth: 1},
		{Type: TypeVisual, Time: ms(110), Frame: 1, WrongPixels: 10, Pixels: 100},
		{Type: TypeFrame, Time: ms(120), Frame: 2, Depth: 2},
		{Type: TypeVisual, Time: ms(120), Frame: 2, WrongPixels: 30, Pixels: 100},
		{Type: TypeStall, Time: ms(130), Frame: 3},
		{Type: TypeStall, Time: ms(140), Frame: 3},
		{Type: TypeRollback, Time: ms(150), Frame: 1, AtFrame: 3, Depth: 2},
		{Type: TypeConfirm, Time: ms(150), Frame: 1, Inputs: pressed},
		{Type: TypeConfirm, Time: ms(150), Frame: 2, Inputs: pressed},
		{Type: TypeDelay, Time: ms(150), Frame: 3, InputDelay: 5},
		{Type: TypeFrame, Time: ms(150), Frame: 3, Depth: 1, Inputs: pressed, RTT: 42500 * time.Microsecond},
		{Type: TypeVisual, Time: ms(150), Frame: 3, Pixels: 100},
		{Type: TypeConfirm, Time: ms(200), Frame: 3, Inputs: pressed},
		{Type: TypeCompare, Time: ms(200), Frame: 4},
		{Type: TypeTotals, Time: ms(200), Totals: Totals{BytesSent: 500, PacketsReceived: 3, PacketsLost: 1, Busy: 20 * time.Millisecond}},
	}
	for i := range records {
		records[i].Peer = 2
	}
	return records
}

func summarize(t *testing.T, records ...Record) Summary {
	t.Helper()
	fold := Summarizer{OnlyPeer: 2}
	for i := range records {
		if err := fold.Emit(&records[i]); err != nil {
			t.Fatal(err)
		}
	}
	return fold.Summary()
}

func TestFiguresOfAMatchOnPaper(t *testing.T) {
	got := summarize(t, append(paperMatch(), Record{Type: TypeEnd, Time: ms(200), Outcome: Completed, Frame: 4, Checksum: 9})...)
	want := Summary{Outcome: Completed, Frames: 4, FinalChecksum: 9, DurationS: 0.2, FigureRules: CurrentRules, Peers: []PeerSummary{{
		Peer: 2, FramesShown: 4, FPS: 66.6667, Stalls: 2, StallsPerMinute: 1200, LongestFreezeMS: 20,
		Rollbacks: 1, MeanRollbackDepth: 2, MaxRollbackDepth: 2, RollbackDepths: []int{0, 0, 1},
		ResimulatedFrames: 2, ResimulationRatio: 0.5, PredictedFrames: 3, MeanPredictionDepth: 1,
		AccuracyPct: 66.6667, RightInputPct: 50, InputDelay: 5, InputLagMS: 20,
		RTTMS: 42.5, LossPct: 25, BandwidthKbps: 40, CPUPct: 20, ChecksumsCompared: 1,
		Totals: Totals{BytesSent: 500, PacketsReceived: 3, PacketsLost: 1, Busy: 20 * time.Millisecond},
		// The press at 120 ms is for frame 3, which the stalls put off until 150 ms.
		WholeMatch: &WholeMatch{
			RTTP50MS: 42.5, RTTP95MS: 42.5, RTTP99MS: 42.5, RollbackDepthP99: 2, ResponseP95MS: 30,
			Unmeasured: []string{"late_frames_per_minute"},
		},
		Visual: &Visual{
			WrongFrames: 2, WrongFramesPct: 50, MeanWrongPixelsPct: 20, MaxWrongPixelsPct: 30,
			Glitches: 1, MeanGlitchMS: 40, LongestGlitchMS: 40,
		},
	}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v %+v\nwant %+v %+v", got, got.Peers[0].Visual, want, want.Peers[0].Visual)
	}
}

func TestATimeOutIsOneLongFreeze(t *testing.T) {
	got := summarize(t, append(paperMatch(), Record{Type: TypeEnd, Time: ms(1160), Outcome: Timeout, Checksum: 9})...)
	if got.Peers[0].LongestFreezeMS != 1000 || got.FinalChecksum != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAMatchCutOffInAStallIncludesIt(t *testing.T) {
	if got := summarize(t, paperMatch()[:10]...).Peers[0]; got.FPS != 75 || got.LongestFreezeMS != 10 {
		t.Errorf("%+v", got)
	}
}

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		micros := rapid.SliceOfN(rapid.Int64Range(0, 1<<36), 1, 200).Draw(r, "times")
		var h histogram.Times
		for _, value := range micros {
			h.Add(time.Duration(value)*time.Microsecond, 1)
		}
		slices.Sort(micros)
		want := float64(micros[int(math.Ceil(float64(len(micros)*95)/100))-1]) / 1000
		if got := percentileMS(&h, 95); math.Abs(got-want) > want/100+0.051 {
			r.Fatalf("%v, want %v", got, want)
		}
	})
}

func TestRecordsWithoutAnEndAreInterrupted(t *testing.T) {
	if got := summarize(t, paperMatch()[:13]...); got.Outcome != Interrupted || got.Frames != 3 {
		t.Errorf("%+v", got)
	}
}

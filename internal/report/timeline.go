package report

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// maxSlices bounds the memory and the page, however long the match.
	maxSlices      = 200
	finestSlice    = 20 * time.Millisecond
	timelineHeight = 130
	timelineMargin = 48
)

// slice is what one peer did in a stretch of time.
type slice struct {
	frames, depthSum, deepest int
	rttSamples                int
	rttSum, rttMost           time.Duration
	deepestRollback, stalls   int
	mostWrongPct              float64
	lost                      int
}

// timeline folds a match's records into slices of equal length.
type timeline struct {
	seconds   float64
	step      time.Duration
	peers     [][maxSlices]slice
	checksums [telemetry.MaxPlayers + telemetry.MaxSpectators]int
	tick      time.Duration
}

func newTimeline(seconds float64) *timeline {
	const longest = 1e9 // which keeps a damaged summary within a Duration
	seconds = min(max(seconds, finestSlice.Seconds()), longest)
	step := roundStep(max(seconds/maxSlices, finestSlice.Seconds()))
	return &timeline{seconds: seconds, peers: make([][maxSlices]slice, pad.MinPlayers), step: time.Duration(step * float64(time.Second))}
}

// Emit implements telemetry.Sink.
func (t *timeline) Emit(r *telemetry.Record) error {
	if r.Type == telemetry.TypeEnd {
		return nil
	}
	for len(t.peers) < r.Peer {
		t.peers = append(t.peers, [maxSlices]slice{})
	}
	s := t.at(r.Peer, time.Duration(r.Time))
	switch r.Type {
	case telemetry.TypeStart:
		t.tick = r.Tick
	case telemetry.TypeFrame:
		s.frames, s.depthSum, s.deepest = s.frames+1, s.depthSum+r.Depth, max(s.deepest, r.Depth)
		if r.RTT > 0 {
			s.addTime(r.RTT)
		}
	case telemetry.TypeRollback:
		s.deepestRollback = max(s.deepestRollback, r.Depth)
	case telemetry.TypeStall:
		s.stalls++
	case telemetry.TypeChecksum:
		t.checksums[r.Peer-1]++
	case telemetry.TypeVisual:
		s.mostWrongPct = max(s.mostWrongPct, 100*float64(r.WrongPixels)/float64(max(r.Pixels, 1)))
	}
	return nil
}

func (t *timeline) at(peer int, since time.Duration) *slice {
	return &t.peers[peer-1][min(max(since/t.step, 0), maxSlices-1)]
}

func (s *slice) addTime(d time.Duration) {
	s.rttSamples, s.rttSum, s.rttMost = s.rttSamples+1, s.rttSum+d, max(s.rttMost, d)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (s slice) roundTrips() (samples int, sum, most float64) {
	return s.rttSamples, milliseconds(s.rttSum), milliseconds(s.rttMost)
}

func (s slice) rollback() float64 { return float64(s.deepestRollback) }
func (s slice) stalled() float64  { return float64(s.stalls) }
func (s slice) wrong() float64    { return s.mostWrongPct }

const (
	rollbacksNote = "frames re-run by the deepest"
	stallsNote    = "ticks that showed nothing"
	wrongNote     = "% of the picture, in the worst frame"
)

// block lays two peers over each other.
func (t *timeline) block(legend []key) block {
	return t.blockOf(panel{Legend: legend, Charts: drawable(
		t.lines(&chart{Title: "Prediction depth", Note: "frames shown on a guess: the mean, with the most shaded"}, len(t.peers), 1,
			func(s slice) (int, float64, float64) { return s.frames, float64(s.depthSum), float64(s.deepest) }),
		t.lines(&chart{Title: "Round trip", Note: "ms, as each peer smoothed it: the mean, with the most shaded"}, len(t.peers), 0.01, slice.roundTrips),
		t.bars(&chart{Title: "Rollbacks", Note: rollbacksNote}, 1, slice.rollback),
		t.bars(&chart{Title: "Stalls", Note: stallsNote}, 1, slice.stalled),
		t.bars(&chart{Title: "Wrong pixels", Note: wrongNote}, 0.001, slice.wrong),
	)})
}

func (t *timeline) blockOf(charts panel) block {
	return block{Title: "Timeline", Note: fmt.Sprintf("Seconds since the start. Each point or bar stands for %v.", t.step), Panels: []panel{charts}}
}

// lines draws, for the first so many peers, a mean and the peak above it, with gaps where there are no samples.
func (t *timeline) lines(c *chart, peers int, finest float64, of func(slice) (samples int, sum, most float64)) *chart {
	highest, step := 0.0, t.step.Seconds()
	var means chart
	for peer := range min(peers, len(t.peers)) {
		var peaks, stretch []point
		end := func() {
			if len(stretch) == 1 {
				means.add(dots, inks[peer], stretch...)
			} else {
				means.add(curve, inks[peer], stretch...)
			}
			stretch = nil
		}
		for i, s := range t.peers[peer] {
			samples, sum, most := of(s)
			if samples == 0 {
				end()
				continue
			}
			start, mean := float64(i)*step, sum/float64(samples)
			stretch, highest = append(stretch, at(start+step/2, mean)), max(highest, most)
			if most > mean {
				peaks = append(peaks, at(start, mean), at(start+step, most))
			}
		}
		end()
		c.add(shadows, inks[peer], peaks...)
	}
	c.layers = append(c.layers, means.layers...)
	return t.finish(c, highest, finest)
}

// bars gives each peer half of a slice's width.
func (t *timeline) bars(c *chart, finest float64, of func(slice) float64) *chart {
	highest, width := 0.0, t.step.Seconds()/2
	for peer := range t.peers {
		var bars []point
		for i, s := range t.peers[peer] {
			if value, left := of(s), float64(2*i+peer)*width; value > 0 {
				bars, highest = append(bars, at(left, 0), at(left+width, value)), max(highest, value)
			}
		}
		c.add(boxes, inks[peer], bars...)
	}
	return t.finish(c, highest, finest)
}

func (t *timeline) finish(c *chart, highest, finest float64) *chart {
	if highest == 0 {
		return nil
	}
	c.Size, c.margin = wide(timelineHeight), timelineMargin
	c.x, c.y = scaled("", span{0, t.seconds}, 16, t.step.Seconds()), scaled("", span{0, highest}, 4, finest)
	// A match just past a round length would otherwise end in a long blank.
	c.x.high = min(c.x.high, t.seconds+t.step.Seconds())
	return c
}

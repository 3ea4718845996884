package report

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const costHeight = 210

func depthChart(peers []telemetry.PeerSummary, legend []key) *chart {
	const groupWidth, leastDepths = 0.8, 4
	c := &chart{Title: "Rollbacks by depth", Size: half(costHeight), Legend: legend}
	deepest, most, places := leastDepths, 0, pad.MinPlayers
	peers = playersAmong(peers)
	for _, peer := range peers {
		places = max(places, peer.Peer)
	}
	barWidth := groupWidth / float64(places)
	for _, peer := range peers {
		var bars []point
		for depth, count := range peer.RollbackDepths {
			if left := float64(depth) + float64(peer.Peer-1)*barWidth - groupWidth/2; count > 0 {
				bars = append(bars, at(left, 0), at(left+barWidth, float64(count)))
				deepest, most = max(deepest, depth), max(most, count)
			}
		}
		c.add(boxes, peerInk(peer.Peer), bars...)
	}
	if most == 0 {
		return nil
	}
	c.x, c.y = scaled("frames re-run", span{0, float64(deepest)}, 20, 1), scaled("rollbacks", span{0, float64(most)}, 5, 1)
	c.x.span = span{0.5, float64(deepest) + 0.5}
	return c
}

// work names the parts of a frameTime.
var work = [...]string{"the frame shown", "frames re-run", "saving", "loading", "checksums"}

// frameTime is one peer's mean time for a frame shown, in microseconds.
type frameTime struct {
	label string
	parts [len(work)]float64
}

// frameTimes are those that the host measured and those that the cost model charged.
func frameTimes(run *store.Run, hosts store.HostTimes, match spec.Spec, t *timeline) (rows []frameTime) {
	add := func(peer int, source string, frames int, totals [len(work)]time.Duration) {
		if frames <= 0 || totals == [len(work)]time.Duration{} {
			return
		}
		row := frameTime{label: fmt.Sprintf("peer %d, %s", peer, source)}
		for i, total := range totals {
			row.parts[i] = max(0, float64(total)/float64(frames)/float64(time.Microsecond))
		}
		rows = append(rows, row)
	}
	for i, h := range hosts {
		add(i+1, "measured", h.Frames, [...]time.Duration{h.Shown, h.Silent, h.Save, h.Load, h.Checksum})
	}
	times := func(cost impair.Duration, count int64) time.Duration { return cost.Std() * time.Duration(count) }
	for _, peer := range run.Peers {
		if model := match.Computer(peer.Peer); peer.Busy > 0 {
			add(peer.Peer, "modelled", peer.FramesShown, [...]time.Duration{
				times(model.FrameCost, int64(peer.FramesShown)), times(model.SilentFrameCost, peer.ResimulatedFrames),
				times(model.SaveCost, peer.Saves), times(model.LoadCost, peer.Loads), times(model.ChecksumCost, int64(t.checksums[peer.Peer-1])),
			})
		}
	}
	return rows
}

func frameTimeChart(rows []frameTime, tick time.Duration) *chart {
	const thickness, roomForLabel, axisRoom, rowHeight = 0.3, 1.45, 50, 20
	if len(rows) == 0 {
		return nil
	}
	c := &chart{Title: "Where a frame's time goes", Size: half(max(costHeight, axisRoom+rowHeight*len(rows))), Legend: legendOf(work[:]...)}
	var names []string
	var longest float64
	for i, row := range rows {
		y, sum := float64(i), 0.0
		for part, micros := range row.parts {
			c.add(boxes, inks[part], at(sum, y-thickness), at(sum+micros, y+thickness))
			sum += micros
		}
		total := fmt.Sprintf("%.1f µs", sum)
		if tick > 0 {
			total = fmt.Sprintf("%.3g%% of a tick", 100*sum*float64(time.Microsecond)/float64(tick))
		}
		c.add(trailingText, darkInk, point{sum, y, total})
		names, longest = append(names, row.label), max(longest, sum)
	}
	c.x, c.y = scaled("µs for each frame shown, on average", span{0, longest * roomForLabel}, 6, 0.001), rowsOf(names)
	return c
}

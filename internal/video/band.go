package video

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The band's rows, in pixels from its top.
const (
	badgeTop, badgeBottom = 8, 32
	titleBaseline         = 26
	labelBaseline         = 50
	figureBaseline        = 72
	chartTop, chartBottom = 80, 108

	badgePadding = 10
	swatchSize   = 12
	barWidth     = 4
	// afterglow is how many frames a rollback's depth stays legible.
	afterglow = 30
)

// band is the telemetry over one panel.
type band struct {
	*stage
	on          *image.RGBA
	left, right int
}

// bandOver clears the band over a panel.
func (s *stage) bandOver(panel image.Rectangle) band {
	area := image.Rect(panel.Min.X, panel.Min.Y-bandHeight, panel.Max.X, panel.Min.Y-outlineWidth)
	fill(s.image, area, background)
	on := s.image.SubImage(area).(*image.RGBA)
	on.Rect = on.Rect.Sub(image.Pt(0, area.Min.Y)) // so that its rows count from its own top
	return band{s, on, area.Min.X, area.Max.X}
}

// reading is a figure under its label. Share is its part of the band's width, in percent.
type reading struct {
	label, value string
	share        int
	ink          color.RGBA
}

func (b band) drawPeer(p *Peer) {
	name := fmt.Sprintf("PEER %d", p.Number)
	if p.Spectator {
		name += " · SPECTATOR"
	}
	b.heading(name, p.colour())
	b.marks(p)
	rtt := "–"
	if p.RTT > 0 && !p.Absent {
		rtt = fmt.Sprintf("%d ms", p.RTT.Round(time.Millisecond).Milliseconds())
	}
	b.readings(
		reading{"FRAME", frameNumber(p), 17, bright},
		reading{"RTT", rtt, 18, bright},
		reading{"DEPTH", strconv.Itoa(p.Depth), 14, bright},
		reading{"STALLS", strconv.Itoa(p.Stalls), 15, litIf(p.Stalled, stallGold)},
		reading{"ROLLBACKS", strconv.Itoa(p.Rollbacks), 21, litIf(p.Rollback > 0, rollPink)},
		reading{"RE-RUN", strconv.Itoa(p.Rerun), 15, litIf(p.Rollback > 0, rollPink)},
	)
	b.chart(p)
}

func frameNumber(p *Peer) string {
	if p.Shown == 0 {
		return "–"
	}
	return strconv.Itoa(p.Shown - 1)
}

func litIf(lit bool, colour color.RGBA) color.RGBA {
	if lit {
		return colour
	}
	return bright
}

func (b band) heading(text string, colour color.RGBA) {
	fill(b.on, image.Rect(b.left, titleBaseline-swatchSize, b.left+swatchSize, titleBaseline), colour)
	b.title.write(b.on, b.left+swatchSize+badgePadding, titleBaseline, text, colour)
}

// marks fills a badge on the very frame of a rollback or a stall. One frame is
// too short to read, so a rollback's depth lingers without the fill.
func (b band) marks(p *Peer) {
	right := b.right
	if p.Standing != "" {
		right = b.badge(right, strings.ToUpper(p.Standing), bright, background)
	}
	for ago := range afterglow {
		if depth := p.ago(ago).rollback; depth > 0 {
			paper, ink := well, muted
			if ago == 0 {
				paper, ink = rollPink, background
			}
			right = b.badge(right, fmt.Sprintf("ROLLBACK %d", depth), paper, ink)
			break
		}
	}
	if p.Stalled {
		b.badge(right, "STALL", stallGold, background)
	}
}

// badge ends at right, and returns where the next one may.
func (b band) badge(right int, text string, paper, ink color.RGBA) int {
	left := (right - b.title.width(text) - 2*badgePadding) &^ 1
	fill(b.on, image.Rect(left, badgeTop, right, badgeBottom), paper)
	b.title.write(b.on, left+badgePadding, titleBaseline, text, ink)
	return left - badgePadding
}

func (b band) readings(row ...reading) {
	x := b.left
	for _, r := range row {
		b.label.write(b.on, x, labelBaseline, r.label, muted)
		b.figure.write(b.on, x, figureBaseline, r.value, r.ink)
		x += (b.right - b.left) * r.share / 100
	}
}

// chart has a bar for each recent frame, the newest on the right: the depth of
// its prediction, or of its rollback, or a stall.
func (b band) chart(p *Peer) {
	fill(b.on, image.Rect(b.left, chartTop, b.right, chartBottom), well)
	deepest := max(b.DeepestRollback, 1)
	for ago, x := 0, b.right-barWidth; x >= b.left; ago, x = ago+1, x-barWidth {
		bar := func(depth int, colour color.RGBA) {
			height := (min(depth, deepest)*(chartBottom-chartTop) + deepest - 1) / deepest
			fill(b.on, image.Rect(x, chartBottom-height, x+barWidth, chartBottom), colour)
		}
		m := p.ago(ago)
		if m.stalled {
			bar(deepest, stallGold)
		} else {
			bar(m.depth, guessBlue)
		}
		bar(m.rollback, rollPink)
	}
}

// drawTruth gives the share of each peer's picture that was wrong or, of many, the greatest.
func (b band) drawTruth(peers []*Peer, wrong []int) {
	const roomForPeers = 2
	b.heading("TRUE TIMELINE", bright)
	row := []reading{{"FRAME", frameNumber(peers[0]), 20, bright}}
	share := func(i int) reading {
		value := "unconfirmed"
		if peers[i].HasTruth {
			value = fmt.Sprintf("%.2f%%", 100*float64(wrong[i])/float64(b.panel.X*b.panel.Y))
		}
		return reading{fmt.Sprintf("WRONG FOR PEER %d", peers[i].Number), value, 40, litIf(wrong[i] > 0, peers[i].colour())}
	}
	whose := "the other's"
	if len(peers) <= roomForPeers {
		for i := range peers {
			row = append(row, share(i))
		}
	} else {
		whose = "another's"
		misled := slices.DeleteFunc(slices.Clone(wrong), func(pixels int) bool { return pixels == 0 })
		row = append(row, reading{"PEERS WITH WRONG PIXELS", strconv.Itoa(len(misled)), 44, bright})
		if len(misled) > 0 {
			row = append(row, share(slices.Index(wrong, slices.Max(wrong))))
		}
	}
	b.readings(row...)
	b.note.write(b.on, b.left, chartBottom-badgePadding, "Lit pixels were shown wrong, on a guess of "+whose+" input.", muted)
}

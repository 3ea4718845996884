package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

type peer = telemetry.PeerSummary

var netcodes = []string{ours, improved, ggrs, fortress}

// headerBytes are those of IPv4 and UDP.
const headerBytes = 28

var (
	stalls     = both(1, func(p *peer) float64 { return p.StallsPerMinute })
	late       = both(1, func(p *peer) float64 { return p.LateFramesPerMinute })
	rerun      = both(2, rerunPct)
	worseRerun = worse(2, rerunPct)
	wrong      = both(2, func(p *peer) float64 { return 100 - p.RightInputPct })
	uneven     = measure{2, func(m match) float64 {
		return math.Abs(m.peers[0].MeanPredictionDepth - m.peers[1].MeanPredictionDepth)
	}}
	freeze  = both(1, func(p *peer) float64 { return p.LongestFreezeMS })
	payload = both(1, func(p *peer) float64 { return p.BandwidthKbps })
	onWire  = both(1, func(p *peer) float64 {
		return p.BandwidthKbps * float64(p.BytesSent+headerBytes*p.PacketsSent) / float64(p.BytesSent)
	})
	recovery = measure{0, func(m match) float64 { return freeze.of(m) - float64(m.outage)/float64(time.Millisecond) }}
)

func rerunPct(p *peer) float64 { return 100 * p.ResimulationRatio }

// group is the columns of one measure.
type group struct {
	heading string
	measure
}

func (r *results) write(w io.Writer) {
	fmt.Fprintf(w, "The versions are %s.\n", strings.Join(r.versions, " and "))
	r.table(w, r.links, "Stalls and late frames, each a minute", group{"Stalls", stalls}, group{"Late", late})
	r.table(w, r.links, "Frames run again, and shown with a wrong input, for each 100 shown", group{"Again", rerun}, group{"Wrong", wrong})
	r.table(w, r.links, "The gap between the players' mean prediction depths in frames, and the longest freeze in ms", group{"Gap", uneven}, group{"Freeze", freeze})
	r.table(w, r.links, "Kilobits a second that each player sends, alone and with IPv4 and UDP headers", group{"Alone", payload}, group{"With headers", onWire})
	r.table(w, r.delays, "Frames run again for each 100 shown, by a steady delay each way", group{"Both players", rerun}, group{"The worse off", worseRerun})
	if r.matches[cell{outageLink, ours}] != nil {
		r.outageTable(w)
	}
}

func (r *results) outageTable(w io.Writer) {
	columns := append(slices.Clone(netcodes), tuned)
	fmt.Fprintf(w, "\n### An outage of a second\n\n| | %s |\n|---|%s\n", strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)))
	for _, g := range []group{{"Freeze less outage (ms)", recovery}, {"Stalls", both(1, func(p *peer) float64 { return float64(p.Stalls) })}, {"Gap in depth (frames)", uneven}} {
		fmt.Fprintf(w, "| %s | %s |\n", g.heading, strings.Join(r.row(outageLink, columns, g), " | "))
	}
}

func (r *results) table(w io.Writer, links []string, title string, groups ...group) {
	if len(links) == 0 {
		return
	}
	headings := []string{"Link"}
	for _, g := range groups {
		headings = append(append(headings, g.heading+": "+netcodes[0]), netcodes[1:]...)
	}
	fmt.Fprintf(w, "\n### %s\n\n| %s |\n|---|%s\n", title, strings.Join(headings, " | "), strings.Repeat("--:|", len(headings)-1))
	for _, link := range links {
		fmt.Fprintf(w, "| %s | %s |\n", link, strings.Join(r.row(link, netcodes, groups...), " | "))
	}
}

func (r *results) row(link string, columns []string, groups ...group) (cells []string) {
	for _, g := range groups {
		for _, netcode := range columns {
			cells = append(cells, r.text(cell{link, netcode}, g.measure))
		}
	}
	return cells
}

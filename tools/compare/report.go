package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// The speed-ups: the core's time over ours, so above 1 snesbench is faster.
func (r row) drawn() float64    { return r.theirs.Frame / r.ours.Frame }
func (r row) silent() float64   { return r.theirs.SilentFrame / r.ours.SilentFrame }
func (r row) rollback() float64 { return r.theirs.Rollback / r.ours.Rollback }
func (r row) snapshot() float64 {
	return (r.theirs.Save + r.theirs.Load) / (r.ours.Save + r.ours.Load)
}

func (r row) slowest() float64      { return min(r.drawn(), r.silent()) }
func (r row) checksumCost() float64 { return r.ours.Checksum / r.ours.Save }

func each(rows []row, figure func(row) float64) []float64 {
	values := make([]float64, len(rows))
	for i, r := range rows {
		values[i] = figure(r)
	}
	return values
}

// A target is a bound on a figure over some rows.
type target struct {
	name   string
	rows   []row
	figure func(row) float64
	fold   func([]float64) float64
	// against is part of the file name of the core that the bound is set against.
	against string
	bound   float64
	atMost  bool
	unit    string
}

func targets(core string, games, busy, chips []row) []target {
	mean := func(values []float64) float64 { return stat.GeometricMean(values, nil) }
	least := slices.Min[[]float64]
	snapshot := target{"save + load", games, row.snapshot, mean, "snes9x", 3, false, "x"}
	if strings.Contains(core, "supafaust") {
		snapshot.against, snapshot.bound = "supafaust", 1
	}
	return []target{
		{"silent frame", games, row.silent, mean, "snes9x", 2, false, "x"},
		{"drawn frame, with sound", games, row.drawn, mean, "snes9x", 1.25, false, "x"},
		{"the worst frame of any ROM", games, row.slowest, least, "snes9x", 1 / 1.2, false, "x"},
		{"silent frame of a busy game", busy, row.silent, mean, "snes9x", 2.7, false, "x"},
		snapshot,
		{"rollback of depth 8, against the sum of the core's parts", games, row.rollback, mean, "snes9x", 2, false, "x"},
		{"checksum", games, row.checksumCost, mean, "", 2, true, " saves"},
		{"`run` beyond its frames, saves and loads", games, func(r row) float64 { return 100 * r.overhead }, mean, "", 5, true, "%"},
		{"the worst frame of the SA-1 and Super FX ROMs", chips, row.slowest, least, "snes9x", 1 / 1.5, false, "x"},
	}
}

func (t target) cells(core string) []string {
	sign := "at least"
	if t.atMost {
		sign = "at most"
	}
	bound := strings.TrimSpace(fmt.Sprintf("%s %.3g%s %s", sign, t.bound, t.unit, t.against))
	if len(t.rows) == 0 || math.IsNaN(t.fold(each(t.rows, t.figure))) {
		return []string{t.name, "not measured", bound, "-"}
	}
	value, verdict := t.fold(each(t.rows, t.figure)), "no"
	switch {
	case !strings.Contains(core, t.against):
		verdict = "-"
	case t.atMost && value <= t.bound, !t.atMost && value >= t.bound:
		verdict = "yes"
	}
	return []string{t.name, fmt.Sprintf("%.2f%s", value, t.unit), bound, verdict}
}

func writeReport(w io.Writer, core string, rows []row) {
	line := func(cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	heading := func(cells ...string) {
		fmt.Fprintln(w)
		line(cells...)
		fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
	}
	versus := func(ours, theirs float64) string { return fmt.Sprintf("%.2fx (%.0f, %.0f)", theirs/ours, ours, theirs) }

	fmt.Fprintln(w, "Above 1x snesbench is faster. In brackets: its microseconds, then the core's.")
	heading("ROM", "drawn frame", "silent frame", "save + load", "rollback of depth 8", "checksum, in saves", "`run` overhead")
	var games, busy, chips []row
	for _, r := range rows {
		switch {
		case r.coprocessor:
			chips = append(chips, r)
		case r.busy:
			busy = append(busy, r)
		default:
			games = append(games, r)
		}
		overhead := "-"
		if !math.IsNaN(r.overhead) {
			overhead = fmt.Sprintf("%.1f%%", 100*r.overhead)
		}
		line(strings.ReplaceAll(r.name(), "|", `\|`), versus(r.ours.Frame, r.theirs.Frame), versus(r.ours.SilentFrame, r.theirs.SilentFrame),
			versus(r.ours.Save+r.ours.Load, r.theirs.Save+r.theirs.Load), versus(r.ours.Rollback, r.theirs.Rollback),
			fmt.Sprintf("%.2f", r.checksumCost()), overhead)
	}
	core = strings.ToLower(core)
	heading("geometric mean, unless the worst", "measured", "target", "met")
	for _, t := range targets(core, games, busy, chips) {
		line(t.cells(core)...)
	}
}

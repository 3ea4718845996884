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
func (s sample) drawn() float64    { return s.theirs.Frame / s.ours.Frame }
func (s sample) silent() float64   { return s.theirs.SilentFrame / s.ours.SilentFrame }
func (s sample) rollback() float64 { return s.theirs.Rollback / s.ours.Rollback }
func (s sample) snapshot() float64 {
	return (s.theirs.Save + s.theirs.Load) / (s.ours.Save + s.ours.Load)
}

func (s sample) slowest() float64      { return min(s.drawn(), s.silent()) }
func (s sample) checksumCost() float64 { return s.ours.Checksum / s.ours.Save }

// A statistic makes one figure of a row's rounds.
type statistic func(r row, figure func(sample) float64) float64

func ofBest(r row, figure func(sample) float64) float64 { return figure(r.best()) }

// ofMedianRound is a check on ofBest, which favours the quicker program on a noisy host: it has more chance of a quiet run.
func ofMedianRound(r row, figure func(sample) float64) float64 {
	values := make([]float64, len(r.rounds))
	for i, round := range r.rounds {
		values[i] = figure(round)
	}
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// A target is a bound on a figure over the rows of one load.
type target struct {
	name   string
	load   load
	figure func(sample) float64
	fold   func([]float64) float64
	// against is the name of the core that the bound is set against, if it is the main one.
	against string
	bound   float64
	atMost  bool
	unit    string
}

func mean(values []float64) float64 { return stat.GeometricMean(values, nil) }

func targets(core string, forks []string) []target {
	least := slices.Min[[]float64]
	snapshot := target{"save + load", games, sample.snapshot, mean, "snes9x", 3, false, "x"}
	if strings.Contains(core, "supafaust") {
		snapshot.against, snapshot.bound = core, 1
	}
	list := []target{
		{"silent frame", games, sample.silent, mean, "snes9x", 4, false, "x"},
		{"drawn frame, with sound", games, sample.drawn, mean, "snes9x", 1.25, false, "x"},
		{"the worst frame", games, sample.slowest, least, "snes9x", 1 / 1.2, false, "x"},
		snapshot,
		{"rollback of depth 8, against the sum of the core's parts", games, sample.rollback, mean, "snes9x", 2, false, "x"},
		{"checksum", games, sample.checksumCost, mean, "", 2, true, " saves"},
		{"`run` beyond its frames, saves and loads", games, func(s sample) float64 { return 100 * s.overhead }, mean, "", 5, true, "%"},
		{"silent frame", busy, sample.silent, mean, "snes9x", 2.7, false, "x"},
		{"drawn frame, with sound", busy, sample.drawn, mean, "snes9x", 1.25, false, "x"},
		{"silent frame", chips, sample.silent, mean, "snes9x", 2, false, "x"},
		{"drawn frame, with sound", chips, sample.drawn, mean, "snes9x", 2, false, "x"},
		{"the worst frame", chips, sample.slowest, least, "snes9x", 1.3, false, "x"},
		{"the worst frame", chipTests, sample.slowest, least, "snes9x", 1 / 1.5, false, "x"},
	}
	for i, fork := range forks {
		for _, load := range []load{games, busy} {
			list = append(list, target{"drawn frame, against " + fork, load, func(s sample) float64 { return s.forks[i] / s.ours.Frame }, mean, "", 1.1, false, "x"})
		}
	}
	return list
}

// over is NaN if the load was not measured.
func (t target) over(rows []row, of statistic) float64 {
	var values []float64
	for _, r := range rows {
		if r.load == t.load {
			values = append(values, of(r, t.figure))
		}
	}
	if len(values) == 0 {
		return math.NaN()
	}
	return t.fold(values)
}

func (t target) cells(core string, rows []row) []string {
	sign := "at least"
	if t.atMost {
		sign = "at most"
	}
	bound := strings.TrimSpace(fmt.Sprintf("%s %.3g%s %s", sign, t.bound, t.unit, t.against))
	value, verdict := t.over(rows, ofBest), "no"
	switch {
	case math.IsNaN(value):
		return []string{string(t.load), t.name, "not measured", "-", bound, "-"}
	case t.against != "" && t.against != core:
		verdict = "-"
	case t.atMost && value <= t.bound, !t.atMost && value >= t.bound:
		verdict = "yes"
	}
	return []string{string(t.load), t.name, fmt.Sprintf("%.2f%s", value, t.unit), fmt.Sprintf("%.2f%s", t.over(rows, ofMedianRound), t.unit), bound, verdict}
}

func versus(ours, theirs float64) string {
	return fmt.Sprintf("%.2fx (%.0f, %.0f)", theirs/ours, ours, theirs)
}

func (r row) cells() []string {
	s, overhead := r.best(), "-"
	if !math.IsNaN(s.overhead) {
		overhead = fmt.Sprintf("%.1f%%", 100*s.overhead)
	}
	drawn := make([]string, 1+len(s.forks))
	for i, theirs := range slices.Concat([]float64{s.theirs.Frame}, s.forks) {
		if drawn[i] = versus(s.ours.Frame, theirs); r.still[i] {
			drawn[i] += ", still"
		}
	}
	return slices.Concat([]string{
		strings.ReplaceAll(r.name(), "|", `\|`), drawn[0], versus(s.ours.SilentFrame, s.theirs.SilentFrame),
		versus(s.ours.Save+s.ours.Load, s.theirs.Save+s.theirs.Load), versus(s.ours.Rollback, s.theirs.Rollback),
		fmt.Sprintf("%.2f", s.checksumCost()), overhead,
	}, drawn[1:])
}

// writeReport takes the cores by the names that coreName gives.
func writeReport(w io.Writer, core string, forks []string, rows []row) {
	line := func(cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	heading := func(cells ...string) {
		fmt.Fprintln(w)
		line(cells...)
		fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
	}
	fmt.Fprintln(w, "Above 1x snesbench is faster. In brackets: its microseconds, then the core's.")
	fmt.Fprintln(w, `"Still" marks a core whose picture never changed in the timed frames, so it may not be running the game.`)
	columns := []string{"ROM", "drawn frame", "silent frame", "save + load", "rollback of depth 8", "checksum, in saves", "`run` overhead"}
	for _, fork := range forks {
		columns = append(columns, "drawn frame, "+fork)
	}
	heading(columns...)
	for _, r := range rows {
		line(r.cells()...)
	}
	heading("load", "geometric mean, unless the worst", "best rounds", "median round", "target", "met")
	for _, t := range targets(core, forks) {
		line(t.cells(core, rows)...)
	}
}

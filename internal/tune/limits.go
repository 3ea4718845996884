package tune

import (
	"math"
	"slices"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/pkg/clock"
)

// The figures by which settings are chosen.
var (
	response   = mustFigure("response_p95_ms")
	lateRate   = mustFigure("late_frames_per_minute")
	usualDepth = mustFigure("rollback_depth_p99")
	inputLag   = mustFigure("input_lag_ms")
	stallRate  = mustFigure("stalls_per_minute")
	cpuLoad    = mustFigure("cpu_pct")
	frameRate  = mustFigure("fps")
	deepest    = mustFigure("max_rollback_depth")
	rightInput = mustFigure("right_input_pct")
	rollbacks  = mustFigure("rollbacks")
	hiddenLag  = mustFigure("hidden_lag_ms")
	rerunRatio = mustFigure("resimulation_ratio")

	// waiting are the figures that fall as the prediction limit rises.
	waiting = []figure.Figure{stallRate, mustFigure("stalls"), mustFigure("longest_freeze_ms")}
)

func mustFigure(name string) figure.Figure {
	f, err := figure.Named(name)
	if err != nil {
		panic(err)
	}
	return f
}

// Limits are what the worse peer must meet, on every seed. A negative one does not apply.
type Limits struct {
	InputLagMS      float64
	StallsPerMinute float64
	CPUPct          float64
	RollbackDepth   int
	LatePerMinute   float64
	More            []figure.Requirement
}

// pace is the share of the frame rate that must be left, beside what stalls take.
const pace = 0.98

// requirements adds one on the frame rate, unless the user gave one: a computer
// that cannot fit a rollback in a frame slows the game without any stall.
func (l Limits) requirements(rate clock.Rate) []figure.Requirement {
	list := slices.DeleteFunc([]figure.Requirement{
		{Figure: inputLag, Operator: "<=", Bound: l.InputLagMS},
		{Figure: stallRate, Operator: "<=", Bound: l.StallsPerMinute},
		{Figure: lateRate, Operator: "<=", Bound: l.LatePerMinute},
		{Figure: cpuLoad, Operator: "<=", Bound: l.CPUPct},
		{Figure: deepest, Operator: "<=", Bound: float64(l.RollbackDepth)},
	}, func(r figure.Requirement) bool { return r.Bound < 0 })
	const secondsPerMinute, tenths = 60, 10
	least := pace/tickSeconds(rate) - l.StallsPerMinute/secondsPerMinute
	given := slices.ContainsFunc(l.More, func(r figure.Requirement) bool { return r.Figure.Name == frameRate.Name })
	if !given && l.StallsPerMinute >= 0 && least > 0 {
		list = append(list, figure.Requirement{Figure: frameRate, Operator: ">=", Bound: math.Floor(least*tenths) / tenths})
	}
	return append(list, l.More...)
}

func tickSeconds(rate clock.Rate) float64 { return rate.Span(1).Seconds() }

// excess says how far a value is from meeting a requirement, from 0 to 1, so
// that no one limit outweighs the rest by its unit.
func excess(r figure.Requirement, value float64) float64 {
	if r.Allows(value) {
		return 0
	}
	const least = 1e-6 // a value on a strict bound misses it too
	return max(math.Abs(value-r.Bound)/max(value, r.Bound, 1), least)
}

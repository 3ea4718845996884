package figure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func estimate(values ...float64) Estimate {
	var s Sample
	for _, value := range values {
		s.Add(value)
	}
	return s.Estimate()
}

func TestIntervalsFollowStudentsTable(t *testing.T) {
	for want, e := range map[string]Estimate{
		"-":             estimate(),
		"7.000":         estimate(7),
		"7.000 =":       estimate(7, 7, 7),
		"1.000 ±12.706": estimate(0, 2),          // t(1) times a standard error of 1
		"3.000 ±1.963":  estimate(1, 2, 3, 4, 5), // t(4) = 2.776, times √½
	} {
		if got := e.Format(3); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if estimate(0, 2).ExcludesZero() || estimate(5).ExcludesZero() || !estimate(-1, -2, -3, -4, -5).ExcludesZero() {
		t.Error("ExcludesZero disagrees with the intervals")
	}
}

func TestASampleAgreesWithTwoPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const t19 = 2.093024
		values := rapid.SliceOfN(rapid.Float64Range(1e6, 1e6+100), 20, 20).Draw(t, "values")
		mean, deviation := stat.MeanStdDev(values, nil)
		if e := estimate(values...); math.Abs(e.Mean-mean) > 1e-5 || math.Abs(e.Margin-t19*stat.StdErr(deviation, 20)) > 1e-5 {
			t.Fatalf("%+v, but the mean is %v and the deviation %v", e, mean, deviation)
		}
	})
}

func TestTheFrontierIsWhatNothingBeats(t *testing.T) {
	type point struct{ lag, cpu int }
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOf(rapid.Map(rapid.IntRange(0, 35), func(n int) point { return point{n / 6, n % 6} })).Draw(t, "points")
		frontier := Frontier(points, func(p point) (float64, float64) { return float64(p.lag), float64(p.cpu) })
		for _, p := range points {
			beaten := slices.ContainsFunc(points, func(q point) bool { return q != p && q.lag <= p.lag && q.cpu <= p.cpu })
			if beaten == slices.Contains(frontier, p) {
				t.Fatalf("%v, beaten: %v, frontier %v", p, beaten, frontier)
			}
		}
	})
}

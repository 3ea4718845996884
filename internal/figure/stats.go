package figure

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mathext"
)

const confidence = 0.95

// Sample gathers values in constant memory, by Welford's method. The zero
// Sample is empty.
type Sample struct {
	n             int
	mean, squares float64
}

// Add takes one more value.
func (s *Sample) Add(value float64) {
	s.n++
	step := value - s.mean
	s.mean += step / float64(s.n)
	// The conversion forbids a fused multiply-add, which only some CPUs have.
	s.squares += float64(step * (value - s.mean))
}

// Estimate is a mean of N values. Its 95% interval is Mean ± Margin, by
// Student's t. A Margin needs two values, and a Mean one.
type Estimate struct {
	N      int     `json:"n"`
	Mean   float64 `json:"mean"`
	Margin float64 `json:"margin"`
	// Same says that several values were all equal. They tell nothing of how far
	// another might lie, so there is no interval.
	Same bool `json:"same,omitempty"`
}

// Estimate is rounded to six decimals, past which hosts may differ.
func (s *Sample) Estimate() Estimate {
	e := Estimate{N: s.n, Mean: round(s.mean)}
	if s.squares > 0 {
		n := float64(s.n)
		e.Margin = round(studentsT(n-1) * math.Sqrt(s.squares/(n-1)/n))
	}
	e.Same = s.n > 1 && e.Margin == 0
	return e
}

// studentsT is how many standard errors an interval reaches to each side. Both tails of the
// distribution beyond t are the incomplete beta function at freedom / (freedom + t²).
func studentsT(freedom float64) float64 {
	upTo := float64((1 + confidence) / 2)
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 2*(1-upTo))
	return math.Sqrt(freedom * (1 - x) / x)
}

func round(value float64) float64 {
	const million = 1e6
	if value = math.Round(value*million) / million; value == 0 {
		return 0 // and never -0
	}
	return value
}

// HasInterval reports whether Margin means anything.
func (e Estimate) HasInterval() bool { return e.N > 1 && !e.Same }

// Rough reports that the values of a figure that cannot be negative differ so much
// that a few of them carry the mean. Student's interval is then often too narrow.
func (e Estimate) Rough() bool {
	const share = 3
	return e.HasInterval() && e.Margin > e.Mean/share
}

// ExcludesZero reports whether there is an interval, wholly on one side of zero.
func (e Estimate) ExcludesZero() bool { return e.HasInterval() && math.Abs(e.Mean) > e.Margin }

// Format writes "59.9 ±0.2", "60.1 =" for equal values, the mean alone for one, and "-" for none.
func (e Estimate) Format(decimals int) string {
	text := func(value float64) string { return strconv.FormatFloat(value, 'f', decimals, 64) }
	switch {
	case e.N == 0:
		return "-"
	case e.Same:
		return text(e.Mean) + " ="
	case e.N == 1:
		return text(e.Mean)
	}
	return text(e.Mean) + " ±" + text(e.Margin)
}

// FormatChange adds the sign, and a star if the interval excludes zero.
func (e Estimate) FormatChange(decimals int) string {
	sign, mark := "", " "
	if e.Mean > 0 {
		sign = "+"
	}
	if e.ExcludesZero() {
		mark = "*"
	}
	return sign + e.Format(decimals) + mark
}

package figure

import (
	"cmp"
	"strings"
)

// Headline names the figures that tell most about what the players went through.
func Headline() []string {
	return []string{"response_p95_ms", "late_frames_per_minute", "rollback_depth_p99", "stalls_per_minute", "fps", "right_input_pct"}
}

// AllNamed finds the figures in a list, where "all" stands for every one. It
// gives those that it knows, even beside an error.
func AllNamed(names []string) (figures []Figure, unknown error) {
	for _, name := range names {
		if strings.EqualFold(name, "all") {
			return All(), unknown
		}
		f, err := Named(strings.TrimSpace(name))
		if unknown = cmp.Or(unknown, err); err == nil {
			figures = append(figures, f)
		}
	}
	return figures, unknown
}

// Grows reports whether the figure is a total, which a longer match makes larger.
func (f Figure) Grows() bool { return f.Decimals == 0 && f.Unit != "frames" }

// MeanDecimals gives the mean of a whole number a decimal.
func (f Figure) MeanDecimals() int { return max(f.Decimals, 1) }

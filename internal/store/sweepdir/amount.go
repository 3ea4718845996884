package sweepdir

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

// Amount reads a value of an axis as a number of "%", "ms" or "kbit/s", or with no unit.
func Amount(axis, value string) (number float64, unit string, ok bool) {
	number, unit, ok = amount(value)
	noLimit := strings.HasSuffix(axis, "rate") && number == 0
	return number, unit, ok && !noLimit
}

func amount(value string) (number float64, unit string, ok bool) {
	const bitsPerKilobit = 1000
	if digits, percent := strings.CutSuffix(value, "%"); percent {
		value, unit = strings.TrimSpace(digits), "%"
	}
	var duration impair.Duration
	var rate impair.BitRate
	switch number, err := strconv.ParseFloat(value, 64); {
	case err == nil:
		return number, unit, !math.IsNaN(number) && !math.IsInf(number, 0)
	case duration.UnmarshalText([]byte(value)) == nil:
		return float64(duration) / float64(time.Millisecond), "ms", true
	case rate.UnmarshalText([]byte(value)) == nil:
		return float64(rate) / bitsPerKilobit, "kbit/s", true
	}
	return 0, "", false
}

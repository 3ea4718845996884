// Package decimal reads decimal numbers without floating point, so that they
// come out the same on every host.
package decimal

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

var shape = regexp.MustCompile(`^[+-]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][+-]?\d{1,2})?$`)

// Valid reports whether text is a number, with a point if it has a fraction.
func Valid(text string) bool { return shape.MatchString(text) }

// Scaled reads a decimal number exactly, and returns the integer nearest
// to its product with scale.
func Scaled(number string, scale int64) (int64, bool) {
	// Nearly every number of a trace needs no rounding, and so no big arithmetic.
	whole, fraction, _ := strings.Cut(number, ".")
	unit := scale
	for i := 0; i < len(fraction) && unit != 0; i++ {
		if unit%10 != 0 {
			unit = 0
		}
		unit /= 10
	}
	if digits, err := strconv.ParseUint(whole+fraction, 10, 63); err == nil && unit != 0 && int64(digits) <= math.MaxInt64/unit {
		return int64(digits) * unit, true
	}
	if !Valid(number) {
		return 0, false
	}
	exact, ok := new(big.Rat).SetString(number)
	if !ok {
		return 0, false
	}
	value, err := strconv.ParseInt(exact.Mul(exact, big.NewRat(scale, 1)).FloatString(0), 10, 64)
	return value, err == nil
}

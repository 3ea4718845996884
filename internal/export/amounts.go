package export

import "github.com/snesbench/snesbench/internal/store/sweepdir"

// unitSuffixes end the name of a column of numbers.
var unitSuffixes = map[string]string{"%": "_pct", "ms": "_ms", "kbit/s": "_kbps"}

// unitOf is the one unit of an axis's amounts, or empty if it has none or several.
func unitOf(axis sweepdir.Axis) (common string) {
	for _, value := range axis.Values {
		switch number, unit, ok := sweepdir.Amount(axis.Name, value); {
		case !ok, unit == "" && number == 0: // zero needs no unit
		case unit == "" || common != "" && unit != common:
			return ""
		default:
			common = unit
		}
	}
	return common
}

// amountField has an axis as numbers, which sort as 0%, 4% and 12% should.
func amountField(name, axis, unit string) field[subject] {
	return newField(name, decimal, "the axis before it as a number ("+unit+"), where it is one", func(s subject) cell {
		if number, _, ok := sweepdir.Amount(axis, s.Axes[axis]); ok {
			return decimalCell(number)
		}
		return cell{}
	})
}

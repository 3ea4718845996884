package scenario

import "cmp"

type operation func(value, reference int64) int64

func test(holds func(value, reference int64) bool) operation {
	return func(value, reference int64) int64 {
		if holds(value, reference) {
			return 1
		}
		return 0
	}
}

func unchanged(value, _ int64) int64 { return value }

var operations = map[string]operation{
	"nonzero":          test(func(v, _ int64) bool { return v != 0 }),
	"zero":             test(func(v, _ int64) bool { return v == 0 }),
	"positive":         test(func(v, _ int64) bool { return v > 0 }),
	"negative":         test(func(v, _ int64) bool { return v < 0 }),
	"sign":             func(v, _ int64) int64 { return int64(cmp.Compare(v, 0)) },
	"equal":            test(func(v, r int64) bool { return v == r }),
	"not-equal":        test(func(v, r int64) bool { return v != r }),
	"less-than":        test(func(v, r int64) bool { return v < r }),
	"greater-than":     test(func(v, r int64) bool { return v > r }),
	"less-or-equal":    test(func(v, r int64) bool { return v <= r }),
	"greater-or-equal": test(func(v, r int64) bool { return v >= r }),
}

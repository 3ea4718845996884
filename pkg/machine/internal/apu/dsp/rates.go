package dsp

// Envelopes and the noise move at one of 32 rates, all derived from one counter
// that goes down by one each sample.
const (
	rateCount   = 32
	fastestRate = rateCount - 1
	// counterPeriod is a multiple of every rate's period.
	counterPeriod = 30720
)

// A rate is the samples between its ticks, and where they fall in the count.
type rate struct{ period, offset uint32 }

// rates lists them by number. Rate 0 never ticks.
var rates = func() (table [rateCount]rate) {
	// The periods are 1, 3 or 5 times a power of two, each kind with its own offset.
	slowest := [...]rate{{2048, 0}, {1536, 1040}, {1280, 536}}
	for i := range fastestRate - 2 {
		kind := slowest[i%len(slowest)]
		table[1+i] = rate{kind.period >> (i / len(slowest)), kind.offset}
	}
	table[fastestRate-1], table[fastestRate] = rate{period: 2}, rate{period: 1}
	return table
}()

// ticks reports whether a rate ticks in the sample with this count.
func ticks(number uint8, counter uint16) bool {
	r := &rates[number%rateCount]
	return r.period != 0 && (uint32(counter)+r.offset)%r.period == 0
}

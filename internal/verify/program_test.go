package verify

import (
	"fmt"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/random"
)

func TestASourceIsNamedOnlyOnEvidence(t *testing.T) {
	now, draws := time.Unix(1_800_000_000, 0), random.New(1, "test")
	again := func(value func(i int) int) (list []string) {
		for i := range repeats {
			list = append(list, fmt.Sprint(value(i)))
		}
		return list
	}
	steady := again(func(int) int { return 7 })
	for name, c := range map[string]struct {
		samples
		want Source
	}{
		"milliseconds since 1970": {samples{runs: [2]string{"1800000000123", "1800000001456"}}, SourceClock},
		"a pointer":               {samples{runs: [2]string{"0x55d0c8e4a2a0", "0x5612f00d12a0"}}, SourceAddress},
		"seconds":                 {samples{again: steady, later: "8"}, SourceClock},
		"milliseconds, wrapping":  {samples{again: again(func(i int) int { return (i/4 + 25) % 31 }), later: "3"}, SourceClock},
		"microseconds":            {samples{again: again(func(i int) int { return i * 90 % 1000 })}, SourceClock},
		"a small map":             {samples{again: again(func(int) int { return draws.Intn(4) })}, SourceOrder},
		"a map with a favourite":  {samples{again: again(func(i int) int { return i % 8 / 7 })}, SourceOrder},
		"a seed for each process": {samples{again: steady, later: "7"}, SourceProcess},
		"random numbers":          {samples{again: again(func(int) int { return draws.Intn(1000) })}, ""},
		"the start":               {samples{runs: [2]string{"1", "2"}}, ""},
	} {
		if got, evidence := c.judge(now, true); got != c.want {
			t.Errorf("%s: %q, for it %s", name, got, evidence)
		}
	}
}

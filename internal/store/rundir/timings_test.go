package rundir

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestATimingDecodesQuicklyAsItDoesInJSON(t *testing.T) {
	const spelling = `{"type":"timing","peer":%s,"frame":%s,"shown_ns":%s,"silent_ns":%s,"save_ns":%s,"load_ns":%s,"checksum_ns":%s}`
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.StringMatching(`0|[1-9][0-9]{0,8}`).AsAny(), 7, 7).Draw(t, "numbers")
		asWritten := rapid.Bool().Draw(t, "as written")
		if !asWritten {
			numbers[rapid.IntRange(0, 6).Draw(t, "field")] = rapid.StringMatching(`-?[0-9]{0,21}[.e ,}]?`).Draw(t, "odd")
		}
		text := fmt.Appendf(nil, spelling, numbers...)
		var quick, plain timingLine
		if taken := quick.decodeAsWritten(text); taken && json.Unmarshal(text, &plain) != nil || quick != plain || asWritten && !taken {
			t.Fatalf("%s: taken %v as %+v, and JSON gives %+v", text, taken, quick, plain)
		}
	})
}

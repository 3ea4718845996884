package machine

import (
	"testing"

	"pgregory.net/rapid"
)

func TestFinishingTheArithmeticEqualsItsSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stepped := mathState{wrmpya: rapid.Byte().Draw(t, "wrmpya"), wrdiv: rapid.Uint16().Draw(t, "wrdiv"), rddiv: rapid.Uint16().Draw(t, "rddiv")}
		start := rapid.SampledFrom([]func(uint8){stepped.startMultiply, stepped.startDivide}).Draw(t, "operation")
		start(rapid.Byte().Draw(t, "operand"))
		for range rapid.IntRange(0, multiplySteps-1).Draw(t, "steps") {
			stepped.step()
		}
		finished := stepped
		finished.finish()
		for _, m := range []*mathState{&stepped, &finished} {
			for m.busy() {
				m.step()
			}
		}
		if finished != stepped {
			t.Fatalf("got %+v, want %+v", finished, stepped)
		}
	})
}

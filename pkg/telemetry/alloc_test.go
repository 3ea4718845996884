// Under the race detector zerolog's pool drops some of what it is given.
//go:build !race

package telemetry

import (
	"io"
	"testing"
)

func TestEmitDoesNotAllocate(t *testing.T) {
	w, _ := NewWriter(io.Discard, Header{})
	defer w.Close()
	sink, records := Sinks{w, &Summarizer{}}, oneOfEach(5, 6, 7, "x")
	allocations := testing.AllocsPerRun(2000, func() {
		for i := range records {
			_ = sink.Emit(&records[i])
		}
	})
	if allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

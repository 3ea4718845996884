package conformance

import (
	"testing"

	"github.com/snesbench/snesbench/pkg/machine"
)

// BenchmarkFrame plays each game on from the middle of its inputs, drawn and silent.
func BenchmarkFrame(b *testing.B) {
	const warmup, span = 1200, 1200
	for _, r := range readTable(b) {
		if !r.bench {
			continue
		}
		b.Run(r.name, func(b *testing.B) {
			m, pads := r.start(b, machine.Options{}), r.pads(b)
			for frame := range warmup {
				m.RunPads(pads(frame), false)
			}
			start := m.NewSnapshot()
			measure := func(shown bool) func(*testing.B) {
				return func(b *testing.B) {
					for i := 0; b.Loop(); i++ {
						if i%span == 0 {
							m.Load(start)
						}
						m.RunPads(pads(warmup+i%span), shown)
					}
				}
			}
			b.Run("drawn", measure(true))
			b.Run("silent", measure(false))
		})
	}
}

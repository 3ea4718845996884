package alarm

import (
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/histogram"
)

func TestItRingsAtTheLastTimeSetAndNeverBefore(t *testing.T) {
	a := fixtures.Must(New())
	defer a.Close()
	for _, wait := range []time.Duration{-time.Hour, 0, 300 * time.Microsecond, 5 * time.Millisecond} {
		a.Set(time.Now().Add(time.Hour))
		at := time.Now().Add(wait)
		if a.Set(at); !a.Wait() || time.Now().Before(at) {
			t.Errorf("a wait of %v ended %v early", wait, time.Until(at))
		}
	}
}

func TestClosingEndsAWait(t *testing.T) {
	a := fixtures.Must(New())
	time.AfterFunc(time.Millisecond, a.Close)
	if a.Wait() {
		t.Error("it rang, and was never set")
	}
	a.Set(time.Now())
	a.Close()
}

// BenchmarkLateness sets the alarm beside time.Sleep, on waits of up to 2 ms.
func BenchmarkLateness(b *testing.B) {
	a := fixtures.Must(New())
	defer a.Close()
	for name, waitUntil := range map[string]func(time.Time){
		"sleep": func(at time.Time) { time.Sleep(time.Until(at)) },
		"alarm": func(at time.Time) { a.Set(at); a.Wait() },
	} {
		b.Run(name, func(b *testing.B) {
			var late histogram.Times
			for b.Loop() {
				at := time.Now().Add(time.Duration(late.Count()*37%2000) * time.Microsecond)
				waitUntil(at)
				late.Add(time.Since(at), 1)
			}
			b.ReportMetric(float64(late.Percentile(50).Microseconds()), "median-µs")
			b.ReportMetric(float64(late.Percentile(99).Microseconds()), "p99-µs")
		})
	}
}

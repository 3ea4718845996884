package clock_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
)

func Example() {
	rate := clock.NTSC.FrameRate()
	fmt.Println("3,600 frames last", rate.Span(3600))
	fmt.Println("a FastROM read takes", clock.Access(0x808000, true), "master clocks")
	// Output:
	// 3,600 frames last 59.901356177s
	// a FastROM read takes 6 master clocks
}

func TestAccess(t *testing.T) {
	for address, want := range map[uint32][2]int{
		0x000000: {8, 8}, 0x801fff: {8, 8}, 0x002000: {6, 6}, 0x003fff: {6, 6},
		0x004000: {12, 12}, 0xbf41ff: {12, 12}, 0x004200: {6, 6}, 0x005fff: {6, 6},
		0x806000: {8, 8}, 0x008000: {8, 8}, 0x404000: {8, 8}, 0x7fffff: {8, 8},
		0x808000: {8, 6}, 0xc04000: {8, 6}, 0xffffff: {8, 6},
	} {
		if got := [2]int{clock.Access(address, false), clock.Access(address, true)}; got != want {
			t.Errorf("$%06x takes %v clocks without and with MEMSEL, want %v", address, got, want)
		}
	}
}

func TestDomainDoesNotDependOnSlicing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		domain := clock.Domain{MasterHz: clock.PAL.MasterHz(), Hz: clock.SoundHz}
		var accumulator, ticks, total int64
		for _, slice := range rapid.SliceOf(rapid.Int64Range(0, 500_000)).Draw(t, "slices") {
			ticks += domain.Advance(&accumulator, slice)
			total += slice
		}
		if want := total * domain.Hz / domain.MasterHz; ticks != want {
			t.Fatalf("%d ticks, want %d", ticks, want)
		}
	})
}

func TestSpanIsExactAndSaturates(t *testing.T) {
	rate := clock.Rate{Ticks: 60, Seconds: 1}
	if got := rate.Span(60 * 3600 * 24 * 365); got != 365*24*time.Hour {
		t.Errorf("a year of ticks lasts %v", got)
	}
	if got := rate.Span(1 << 62); got != time.Duration(clock.Never) {
		t.Errorf("a span past the end of time is %v", got)
	}
}

func TestParseRegion(t *testing.T) {
	if region, err := clock.ParseRegion("Pal"); region != clock.PAL || err != nil {
		t.Errorf("Pal gives %v, %v", region, err)
	}
	if _, err := clock.ParseRegion("secam"); err == nil {
		t.Error("secam is accepted")
	}
}

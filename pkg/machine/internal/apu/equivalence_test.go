package apu

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// runSliced lets time pass in slices of random length.
func runSliced(a *APU, clocks int, d dice) {
	for limit := []int{8, 300, 20_000, frameClocks, frameClocks}[d.IntN(5)]; clocks > 0; {
		slice := min(1+d.IntN(limit), clocks)
		a.Run(slice)
		clocks -= slice
	}
}

// checkEquivalence runs a reference unit beside a fast one that is sliced at
// random, and a fast one that is silent at random and reloaded between frames.
func checkEquivalence(t *rapid.T, d dice, ram []uint8, program code) {
	reference, fast, silent := start(ram, program, true), start(ram, program, false), start(ram, program, false)
	units := []*APU{reference, fast, silent}
	for frame := range 4 {
		audible := d.oneIn(3)
		reference.BeginFrame(true)
		fast.BeginFrame(true)
		silent.BeginFrame(audible)
		for range 1 + d.IntN(4) {
			clocks, port, value := d.IntN(frameClocks/2), d.IntN(2), d.byte()
			reference.Run(clocks)
			runSliced(fast, clocks, d)
			silent.Run(clocks)
			for _, a := range units {
				if got, want := a.ReadPort(port), reference.ReadPort(port); got != want {
					t.Fatalf("frame %d: port %d is %02x, want %02x", frame, port, got, want)
				}
				a.WritePort(port, value)
			}
		}
		for i, a := range units {
			a.EndFrame()
			requireSameState(t, &a.State, &reference.State)
			if (a != silent || audible) && !slices.Equal(a.Samples(), reference.Samples()) {
				t.Fatalf("frame %d: unit %d sounds different", frame, i)
			}
		}
		if !audible && len(silent.Samples()) != 0 {
			t.Fatal("a silent frame made samples")
		}
		silent.Run(d.IntN(10_000))
		silent.State = reference.State
		silent.Loaded()
	}
}

func requireSameState(t *rapid.T, got, want *State) {
	t.Helper()
	switch {
	case *got == *want:
	case got.cpu != want.cpu:
		t.Fatalf("SPC700\n got %+v\nwant %+v", got.cpu, want.cpu)
	case got.dsp != want.dsp:
		t.Fatalf("DSP\n got %+v\nwant %+v", got.dsp, want.dsp)
	case got.ram != want.ram:
		t.Fatal("RAM differs")
	default:
		t.Fatalf("timers, ports or clock differ: timers %v, want %v", got.timers, want.timers)
	}
}

func TestFastEqualsReference(t *testing.T) {
	for name, write := range map[string]func(dice) code{"driver": dice.driver, "chaos": dice.chaos} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			d := newDice(rapid.Uint64().Draw(t, "seed"))
			checkEquivalence(t, d, d.ram(), write(d))
		}))
	}
}

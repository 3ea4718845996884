package apu

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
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
func checkEquivalence(t *rapid.T, d dice, from *State) {
	reference, fast, silent := New(ntsc, true), New(ntsc, false), New(ntsc, false)
	units := []*APU{reference, fast, silent}
	for _, a := range units {
		a.State = *from
		a.Loaded()
	}
	for frame := range 2 {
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

// damage flips bits of the registers and latches, each within its declared range.
func damage(d dice, a *APU) {
	layout := state.NewLayout(state.NewSection("apu", state.Struct(&a.State)))
	flat := make([]byte, layout.Size())
	layout.Save(flat)
	values := layout.Export(flat)
	for range 1 << d.IntN(9) {
		v := values[d.IntN(len(values))]
		if v.Array {
			v.Name = fmt.Sprintf("%s[%d]", v.Name, d.IntN(v.Len()))
		}
		_ = layout.Flip(flat, v.Name, d.IntN(8*v.Width)) // a value out of range is refused
	}
	layout.Load(flat)
}

func TestFastEqualsReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		write := dice.driver
		if d.oneIn(3) {
			write = dice.chaos
		}
		a := start(d.ram(), write(d), false)
		a.Run(d.IntN(2) * d.IntN(10*frameClocks))
		if a.EndFrame(); d.oneIn(3) {
			damage(d, a)
		}
		checkEquivalence(t, d, &a.State)
	})
}

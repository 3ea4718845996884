package apu

import (
	"bytes"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
)

// halfCycles is a domain in which one master clock is half an SPC700 cycle.
var halfCycles = clock.Domain{MasterHz: 2, Hz: ticksPerCycle}

// inBothModes runs a test on a program, fast and in reference mode. Time is in half cycles.
func inBothModes(t *testing.T, program code, test func(*testing.T, *APU)) {
	for name, reference := range map[string]bool{"fast": false, "reference": true} {
		t.Run(name, func(t *testing.T) {
			a := New(halfCycles, reference)
			copy(a.RAM()[codeStart:], append(program, 0x2F, 0xFE)) // then BRA to itself
			a.State.cpu.PC = codeStart
			a.Loaded()
			test(t, a)
		})
	}
}

func awaitPort(t *testing.T, a *APU, port int, want uint8) {
	t.Helper()
	for range 10_000 {
		if a.Run(50); a.ReadPort(port) == want {
			return
		}
	}
	t.Fatalf("port %d never showed %02x", port, want)
}

func TestBootROMReceivesAndStartsAProgram(t *testing.T) {
	var program code
	program.poke(regCPUIO0+2, 0x5A)
	program.jump(0)
	a := New(ntsc, false)
	awaitPort(t, a, 0, 0xAA)
	awaitPort(t, a, 1, 0xBB)
	send := func(index, data uint8) {
		a.WritePort(1, data)
		a.WritePort(0, index)
		awaitPort(t, a, 0, index)
	}
	a.WritePort(3, codeStart>>8)
	send(0xCC, 1)
	for i, b := range program {
		send(uint8(i), b)
	}
	send(uint8(len(program)+2), 0)
	awaitPort(t, a, 2, 0x5A)

	a.Reset()
	awaitPort(t, a, 0, 0xAA)
	if !bytes.HasPrefix(a.RAM()[codeStart:], program) {
		t.Error("reset did not keep RAM")
	}
	if a.Power(); a.RAM()[codeStart] != 0 {
		t.Error("power did not clear RAM")
	}
}

func TestPortIsSampledHalfWayThroughItsCycle(t *testing.T) {
	for written, want := range map[int]uint8{4: 7, 5: 0} { // MOV A,$F4 reads in its third cycle
		inBothModes(t, code{0xE4, regCPUIO0}, func(t *testing.T, a *APU) {
			a.Run(written)
			a.WritePort(0, 7)
			if a.Run(20); a.State.cpu.A != want {
				t.Errorf("written at half cycle %d: read %d, want %d", written, a.State.cpu.A, want)
			}
		})
	}
}

func TestWordReachesThePortsACycleApart(t *testing.T) {
	inBothModes(t, code{0xE8, 1, 0x8D, 2, 0xDA, regCPUIO0}, func(t *testing.T, a *APU) {
		var seen []uint8
		for range 9 {
			a.Run(2)
			seen = append(seen, a.ReadPort(0)|a.ReadPort(1))
		}
		if want := []uint8{0, 0, 0, 0, 0, 0, 0, 1, 3}; !slices.Equal(seen, want) {
			t.Errorf("the ports showed %v, want %v", seen, want)
		}
	})
}

func TestTimersCountTheirClocks(t *testing.T) {
	var program code
	program.poke(regT0DIV, 3)
	program.poke(regT0DIV+2, 20)
	program.poke(regCONTROL, controlTimers)
	inBothModes(t, program, func(t *testing.T, a *APU) {
		const cycles = 128*256*2 + 100
		a.Run(2 * cycles)
		a.EndFrame()
		for n, period := range []int{128 * 3, 128 * 256, 16 * 20} {
			if got, want := a.State.timers[n].out, uint8(cycles/period%16); got != want {
				t.Errorf("timer %d is %d, want %d", n, got, want)
			}
		}
	})
}

func TestWaitStatesStretchCycles(t *testing.T) {
	for waits, length := range []int{1, 2, 5, 10} {
		var program code
		program.poke(regTEST, uint8(waits)*0x50|testNormal)
		program.poke(regCPUIO0, 1)
		inBothModes(t, program, func(t *testing.T, a *APU) {
			a.Run(2*(5+5*length) - 1)
			early := a.ReadPort(0)
			if a.Run(1); early != 0 || a.ReadPort(0) != 1 {
				t.Errorf("setting %d does not give cycles of %d", waits, length)
			}
		})
	}
}

func TestSteadyToneAndItsEcho(t *testing.T) {
	var program code
	for _, set := range [][2]uint8{{volL, 0x40}, {volR, 0xC0}, {pitchH, 0x10}, {gain, 0x40}, {dir, directory >> 8},
		{mvolL, 0x40}, {mvolR, 0x40}, {eon, 1}, {esa, echoStart >> 8}, {edl, 1}, {flg, 0}, {kon, 1}} {
		program.setDSP(set[0], set[1])
	}
	inBothModes(t, program, func(t *testing.T, a *APU) {
		copy(a.RAM()[directory:], []uint8{0, sampleStart >> 8, 0, sampleStart >> 8})
		copy(a.RAM()[sampleStart:], append([]uint8{0xC3}, bytes.Repeat([]uint8{0x44}, 8)...)) // 0x4000, skipIdleLoop
		a.BeginFrame(true)
		a.Run(2 * 32 * 100)
		a.EndFrame()
		// The four weights sum to 2049/2048, and the envelope and two volumes each halve.
		if got := a.Samples(); len(got) != 200 || got[198] != 0x801 || got[199] != -0x801 {
			t.Errorf("%d values, ending %x", len(got), got[len(got)-2:])
		}
		if got := a.RAM()[echoStart+4*50:][:4]; !bytes.Equal(got, []uint8{0x02, 0x10, 0xFE, 0xEF}) {
			t.Errorf("the echo buffer holds % x", got)
		}
	})
}

func TestOneLongRunEqualsFrames(t *testing.T) {
	d := newDice(1)
	ram, program := d.ram(), d.driver()
	whole, framed := start(ram, program, false), start(ram, program, false)
	const frames = 5
	if frames*frameClocks/21 < 3*aram.MaxLag {
		t.Fatal("the run is too short to restart the clock")
	}
	whole.Run(frames * frameClocks)
	whole.EndFrame()
	for range frames {
		framed.Run(frameClocks)
		framed.EndFrame()
	}
	if whole.State != framed.State || !slices.Equal(whole.Samples(), framed.Samples()) {
		t.Error("they differ")
	}
}

// busyMusic plays eight voices with echo, and changes a note on each timer tick.
func busyMusic(reference bool) *APU {
	d := newDice(3)
	ram := d.ram()
	var c code
	d.music(&c)
	c.setDSP(edl, 2)
	c.setDSP(eon, 0xFF)
	loop := len(c)
	for n := range uint8(64) {
		c.awaitTimer(0)
		c.setDSP(n%8<<4|pitchH, d.pick(8, 12, 16, 24))
		c.setDSP(n%8<<4|volL, d.byte())
		c.setDSP(kon, 1<<(n%8))
	}
	c.jump(loop)
	return start(ram, c, reference)
}

func runFrame(a *APU, audible bool) {
	a.BeginFrame(audible)
	a.Run(frameClocks)
	a.EndFrame()
}

func TestAFrameAllocatesNothing(t *testing.T) {
	a := busyMusic(false)
	if n := testing.AllocsPerRun(20, func() { runFrame(a, true) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkBusyMusic(b *testing.B) {
	for _, mode := range []string{"reference", "audible", "silent"} {
		b.Run(mode, func(b *testing.B) {
			for a := busyMusic(mode == "reference"); b.Loop(); {
				runFrame(a, mode != "silent")
			}
		})
	}
}

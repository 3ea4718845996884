package apu

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// access is the main CPU's, at a master clock from the first frame's start.
type access struct {
	clock, port int
	write       bool
	value       uint8
}

type timeline struct {
	accesses []access
	ends     [3]int
}

// vary is the timeline after a misprediction: the reads and the frames' ends move, and perhaps a write.
func (l timeline) vary(d dice) timeline {
	l.accesses = slices.Clone(l.accesses)
	for i := range l.accesses {
		switch a := &l.accesses[i]; {
		case !a.write:
			a.clock = d.IntN(l.ends[2])
		case d.oneIn(40):
			a.clock += d.IntN(60)
		case d.oneIn(40):
			a.value = d.pick(0, 1)
		}
	}
	slices.SortStableFunc(l.accesses, func(a, b access) int { return a.clock - b.clock })
	for i := range l.ends {
		l.ends[i] += d.IntN(2) * (d.IntN(80) - 40)
	}
	return l
}

// play gives what was read, the state after each frame, and how many frames ran no instruction.
func (l timeline) play(a *APU, audible bool) (read []uint8, states []State, reused int) {
	now, rest := 0, l.accesses
	for _, end := range l.ends {
		a.Mark()
		a.BeginFrame(audible)
		for ; len(rest) > 0 && rest[0].clock < end; rest = rest[1:] {
			a.Run(rest[0].clock - now)
			if now = rest[0].clock; rest[0].write {
				a.WritePort(rest[0].port, rest[0].value)
			} else {
				read = append(read, a.ReadPort(rest[0].port))
			}
		}
		followed := a.following != nil
		if a.Run(end - now); followed && a.following == nil && a.recording == nil {
			reused++
		}
		a.EndFrame()
		now, states = end, append(states, a.State)
	}
	return read, states, reused
}

// portEcho answers each change of a port, and clears the ports now and then.
func portEcho(d dice) (c code) {
	const loadDirect = 0xE4
	c.emit(loadDirect, regCPUIO0+d.pick(0, 1))
	c.foldA()
	for range 8 {
		c.delay(d.byte())
	}
	c.poke(regCONTROL, d.pick(0, controlClearLow))
	c.jump(0)
	return c
}

func TestReusedFramesEqualFramesThatRun(t *testing.T) {
	reused := 0
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		write := portEcho
		if d.oneIn(3) {
			write = dice.driver
		}
		a, fresh := start(d.ram(), write(d), false), New(ntsc, false)
		a.EndFrame()
		first, mark := a.State, a.Mark()
		l := timeline{ends: [3]int{frameClocks, 2 * frameClocks, 3 * frameClocks}}
		for range 40 {
			l.accesses = append(l.accesses, access{d.IntN(l.ends[2]), d.IntN(2), d.oneIn(4), d.pick(0, 1, 1)})
		}
		for pass := range 4 {
			l = l.vary(d)
			a.State, fresh.State = first, first
			a.Loaded()
			a.Resume(mark)
			fresh.Loaded()
			read, states, count := l.play(a, pass == 0)
			wantRead, wantStates, _ := l.play(fresh, true)
			if reused += count; !slices.Equal(read, wantRead) {
				t.Fatalf("pass %d read %x, want %x", pass, read, wantRead)
			}
			for frame := range states {
				requireSameState(t, &states[frame], &wantStates[frame])
			}
		}
	})
	if reused == 0 {
		t.Error("no frame was reused")
	}
	t.Log(reused, "frames were reused")
}

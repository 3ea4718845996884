package machine

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// An observed machine gives a plain one's results, and its writes account for every byte that changes.
func TestObservingChangesNothingAndMissesNothing(t *testing.T) {
	for stream, board := range allBoards {
		for seed := range uint64(4) {
			t.Run(fmt.Sprintf("%v/seed=%d", board, seed), func(t *testing.T) {
				cartridge := randomCartridge(rand.New(rand.NewPCG(seed, uint64(stream))), board)
				plain, observed := powerOn(t, cartridge, Options{}), powerOn(t, cartridge, Options{})
				for frame := range 5 {
					copies := map[string][]byte{}
					for _, name := range []string{"wram", "vram", "cgram", "oam", "sram"} {
						if name != "sram" || board.Chip == "" {
							copies[name] = slices.Clone(observed.bus.memory(name))
						}
					}
					if observed.Observe(nil); frame != 2 {
						observed.Observe(func(step *Step) { applyWrites(t, step, copies) })
					}
					plain.RunFrame(0, 0)
					observed.RunFrame(0, 0)
					if plain.Checksum() != observed.Checksum() || !slices.Equal(plain.Picture().Pixels, observed.Picture().Pixels) || !slices.Equal(plain.Sound(), observed.Sound()) {
						t.Fatalf("frame %d differs when it is observed", frame)
					}
					for name, rebuilt := range copies {
						if frame != 2 && !bytes.Equal(rebuilt, observed.bus.memory(name)) {
							t.Fatalf("frame %d: the writes do not add up to %s", frame, name)
						}
					}
				}
			})
		}
	}
}

func applyWrites(t *testing.T, step *Step, memories map[string][]byte) {
	for _, a := range step.Accesses {
		if memory := memories[a.Memory]; memory != nil && !a.Lost {
			if memory[a.Offset] != a.Old {
				t.Fatalf("%+v: the byte was %#x", a, memory[a.Offset])
			}
			memory[a.Offset] = a.Value
		}
	}
}

// No shortcut of the fast mode hides a step, such as a turn of an idle loop or of a wait for a chip.
func TestBothModesReportTheSameSteps(t *testing.T) {
	cartridges := []*Cartridge{builtInGame(t)}
	for seed := range uint64(3) {
		cartridges = append(cartridges, randomCartridge(rand.New(rand.NewPCG(seed, 3)), sa1Board), randomCartridge(rand.New(rand.NewPCG(seed, 4)), gsuBoard))
	}
	for i, cartridge := range cartridges {
		var steps [2][][4]int
		for mode := range steps {
			m := powerOn(t, cartridge, Options{Reference: mode == 1})
			m.Observe(func(s *Step) { steps[mode] = append(steps[mode], [4]int{int(s.PC), s.Line, s.Dot, len(s.Accesses)}) })
			for range 3 {
				m.RunSilentFrame(0, 0)
			}
		}
		if len(steps[0]) == 0 || !slices.Equal(steps[0], steps[1]) {
			t.Errorf("cartridge %d: the %d steps of fast mode are not the %d of reference mode", i, len(steps[0]), len(steps[1]))
		}
	}
}

func TestAWriteNamesWhatMadeIt(t *testing.T) {
	p := program{}.poke(0x0100, 1, 0x77, 0).poke(0x0040, 0x11). // an HDMA table, and a byte to copy
									poke(0x4310, 0, portVMDATAL, 0x40, 0, 0, 1, 0).poke(regMDMAEN, 2).
									poke(0x2100, 0x0f).poke(0x2119, 0x33).poke(0x2144, 0x55).
									poke(0x4320, 0, 0x32, 0, 1, 0).poke(regMDMAEN+1, 4).forever()
	m := powerOn(t, p.cartridge(nil), Options{})
	var writes []string
	m.Observe(func(step *Step) {
		for _, a := range step.Accesses {
			writes = append(writes, fmt.Sprintf("%d %s %x=%x channel %d from %x lost %v", a.By, a.Memory, a.Offset, a.Value, a.Channel, a.Source, a.Lost))
		}
	})
	m.RunSilentFrame(0, 0)
	m.RunSilentFrame(0, 0)
	for _, want := range []string{
		fmt.Sprint(DMA, " vram 0=11 channel 1 from 40 lost false"),
		fmt.Sprint(Instruction, " vram 3=33 channel 0 from 0 lost true"),
		fmt.Sprint(Instruction, " bus 2140=55 channel 0 from 0 lost false"),
		fmt.Sprint(HDMA, " bus 2132=77 channel 2 from 101 lost false"),
	} {
		if !slices.Contains(writes, want) {
			t.Errorf("no write %q", want)
		}
	}
}

func BenchmarkObserve(b *testing.B) {
	for name, report := range map[string]func(*Step){"off": nil, "on": func(*Step) {}} {
		b.Run(name, func(b *testing.B) {
			m := powerOn(b, builtInGame(b), Options{})
			m.Observe(report)
			for b.Loop() {
				m.RunSilentFrame(0x0100, 0x0200)
			}
		})
	}
}

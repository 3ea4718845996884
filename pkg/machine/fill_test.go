package machine

import (
	"bytes"
	"testing"

	"github.com/snesbench/snesbench/game"
)

func TestAFillReachesEveryRAMAndComesBackAfterAPowerCycle(t *testing.T) {
	cartridge, err := ParseCartridge(game.ROM())
	if err != nil {
		t.Fatal(err)
	}
	start := func(fill RAMFill, reference bool) *Machine {
		m, err := New(cartridge, Options{RAMFill: fill, Reference: reference})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	random := RAMFill{Random: true, Seed: 1}
	plain, one, again, two := start(RAMFill{Byte: 0x55}, false), start(random, false), start(random, true), start(RAMFill{Random: true, Seed: 2}, false)
	for _, name := range []string{"wram", "vram", "oam", "cgram", "aram"} {
		of := func(m *Machine) []byte { memory, _ := m.Memory(name); return memory }
		if bytes.Count(of(plain), []byte{0x55}) != len(of(plain)) || !bytes.Equal(of(one), of(again)) || bytes.Equal(of(one), of(two)) {
			t.Errorf("%s is not filled as asked", name)
		}
	}
	one.RunFrame(0, 0)
	again.RunFrame(0, 0)
	first := one.Checksum()
	if again.Checksum() != first {
		t.Error("fast and reference mode differ")
	}
	for range 5 {
		one.RunFrame(0, 0)
	}
	if one.RunFrame(PowerCycle, 0); one.Checksum() != first {
		t.Error("a power cycle is not as the first start")
	}
}

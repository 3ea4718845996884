package machine

import (
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// RAMFill is what every RAM holds at power-on, which on a console is left to
// chance. The zero value is zeros.
type RAMFill struct {
	// Byte is repeated throughout, unless Random is set.
	Byte uint8
	// Random draws every byte from Seed.
	Random bool
	Seed   uint64
}

// apply gives each memory a stream of its own, so that the size of one does not change another.
func (f RAMFill) apply(name string, memory []byte) {
	draws := random.New(f.Seed, "ram-fill/"+name)
	for i := range memory {
		if memory[i] = f.Byte; f.Random {
			memory[i] = uint8(draws.Uint64())
		}
	}
}

// fillRAM follows a cold start, which has left zeros. The cartridge's own RAM is
// filled only once, since its battery keeps it through a power cycle.
func (b *bus) fillRAM() {
	if b.ramFill == (RAMFill{}) {
		return
	}
	b.ramFill.apply("wram", b.wram.data[:])
	b.ramFill.apply("vram", b.ppu.VRAM())
	b.ramFill.apply("oam", b.ppu.OAM())
	b.ramFill.apply("cgram", b.ppu.CGRAM())
	for high := 1; high < len(b.ppu.CGRAM()); high += 2 {
		b.ppu.CGRAM()[high] &= 0x7F // a colour has 15 bits
	}
	b.ramFill.apply("aram", b.apu.RAM())
	for _, socket := range b.slot.sockets {
		if chip, ok := socket.Chip.(cart.RAMHolder); ok {
			b.ramFill.apply(socket.Section().Name, chip.RAM())
		}
	}
	b.ppu.Loaded()
	b.apu.Loaded()
	b.slot.loaded()
}

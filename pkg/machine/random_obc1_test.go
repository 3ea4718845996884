package machine

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

func obc1Cases(r *rand.Rand) *probe.Cartridge {
	c := probe.New(probe.Header{Title: "OBC1", MapMode: 0x30, Chipset: 0x25, ROMSize: 2 << 20, RAMSize: 8 << 10})
	c.Write(0x7800, make([]byte, 0x800)...) // emulators start it differently
	window := func() uint32 {
		return r.Uint32N(2)<<23 | pick(r, r.Uint32N(0x40)<<16, 0x700000|r.Uint32N(4)<<15)
	}
	for i := range 2000 {
		c.Case("traffic %d", i)
		for range 4 {
			c.Write(window()|0x7ff0+r.Uint32N(8), randomByte(r))
		}
		c.Read(window()|0x7ff0, 8)
	}
	c.Case("both tables")
	c.Read(0x7800, 0x800)
	return c
}

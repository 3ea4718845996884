package machine

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// codeSpace is the start of a ROM, which the tests leave to the cartridge's program.
const codeSpace = 512 << 10

// streamBytes is random, with long stretches of mostly zeros or ones, in which a decompressor grows sure of its guesses.
func streamBytes(r *rand.Rand, count int) []byte {
	data := make([]byte, 0, count)
	for len(data) < count {
		kind := r.IntN(4)
		for range min(1+r.IntN(64), count-len(data)) {
			value := byte(r.Uint32())
			sparse := value & byte(r.Uint32()) & byte(r.Uint32())
			data = append(data, [4]byte{value, value, sparse, ^sparse}[kind])
		}
	}
	return data
}

// sdd1Cartridge also gives the size of its ROM in MiB. The cases stay within it, since bsnes crashes past its end.
func sdd1Cartridge(r *rand.Rand) (_ *probe.Cartridge, size int) {
	header := pick(r, probe.Header{Chipset: 0x43, ROMSize: 4 << 20}, probe.Header{Chipset: 0x45, ROMSize: 6 << 20, RAMSize: 8 << 10})
	header.Title, header.MapMode = "S-DD1", 0x32
	c := probe.New(header)
	c.Put(codeSpace, streamBytes(r, header.ROMSize-codeSpace))
	return c, header.ROMSize >> 20
}

// sdd1StreamCases decompresses from anywhere, on any channel.
func sdd1StreamCases(r *rand.Rand) *probe.Cartridge {
	const fixedToWRAM, dmaRegisters, mdmaen = 0x08, 0x4300, 0x420b
	c, size := sdd1Cartridge(r)
	for range 700 {
		channel, window, bank := r.IntN(8), r.IntN(4), byte(1+r.IntN(size-1))
		address, count := uint32(0xc0+window<<4)<<16|r.Uint32N(0xff000), pick(r, 1+r.IntN(40), 1+r.IntN(400))
		c.Case("%d bytes from $%06x in MiB %d, on channel %d", count, address, bank, channel)
		c.Write(0x4804+uint32(window), bank)
		c.Write(0x4800, 1<<channel|randomByte(r), 1<<channel)
		c.Write(dmaRegisters+uint32(channel)<<4, fixedToWRAM, portWMDATA, byte(address), byte(address>>8), byte(address>>16), byte(count), byte(count>>8))
		c.Write(mdmaen, 1<<channel)
		c.Logs(count)
		c.Read(0x4801, 1)
		c.Read(address, 1)
	}
	return c
}

// sdd1BoardCases moves the banks and looks all over the map.
func sdd1BoardCases(r *rand.Rand) *probe.Cartridge {
	c, size := sdd1Cartridge(r)
	for i := range 500 {
		c.Case("banks %d", i)
		port := 0x4800 + pick[uint32](r, 0, 1, 4, 5, 6, 7)
		c.Write(port, randomByte(r)&0xf0|byte(r.IntN(size)))
		c.Read(port|r.Uint32N(0x40)<<16, 1)
		c.Read(0xc00000|r.Uint32N(0x3ffff0), 2)
		c.Read(r.Uint32N(2)<<23|r.Uint32N(0x40)<<16|0x8000|r.Uint32N(0x7ff0), 2)
		c.ReadByDMA(0xc00000|r.Uint32N(0x3ffff0), 3, r.IntN(2) == 0)
		if c.HasRAM() {
			within := r.Uint32N(0x2000)
			c.Write(0x700000|within, randomByte(r))
			c.Read(pick(r, 0x700000|r.Uint32N(0x40000)&^0x1fff, r.Uint32N(2)<<23|r.Uint32N(0x40)<<16|0x6000)|within, 1)
		}
	}
	return c
}

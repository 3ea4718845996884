package machine

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

const spc7110Directory = 0x1000 // in the data ROM

func spc7110Header(chipset byte, dataSize int) probe.Header {
	return probe.Header{Title: "SPC7110", MapMode: 0x3a, Chipset: chipset, ROMSize: 1<<20 + dataSize, RAMSize: 8 << 10}
}

// spc7110Cartridge has a directory of 256 streams. It also gives the code for the size of its data ROM.
func spc7110Cartridge(r *rand.Rand) (c *probe.Cartridge, sizeCode byte) {
	const mib = 1 << 20
	sizeCode = byte(r.IntN(3))
	size := mib << sizeCode
	c = probe.New(spc7110Header(0xf5, size))
	data := streamBytes(r, size)
	for entry := range 256 {
		source := r.IntN(size)
		copy(data[spc7110Directory+4*entry:], []byte{byte(r.IntN(3)), byte(source >> 16), byte(source >> 8), byte(source)})
	}
	c.Put(codeSpace, streamBytes(r, mib-codeSpace))
	c.Put(mib, data)
	return c, sizeCode
}

// spc7110StreamCases decompresses in every mode, with and without rows left out.
func spc7110StreamCases(r *rand.Rand) *probe.Cartridge {
	c, sizeCode := spc7110Cartridge(r)
	c.Write(0x4834, sizeCode)
	for range 600 {
		entry, skip, stride, options := byte(r.IntN(256)), byte(r.IntN(200)), byte(r.IntN(6)), byte(r.IntN(4))
		count := pick(r, 1+r.IntN(40), 1+r.IntN(400))
		c.Case("%d bytes of entry %d, with skip %d, stride %d and options %d", count, entry, skip, stride, options)
		c.Write(0x4807, stride)
		c.Write(0x4809, randomByte(r), randomByte(r), options)
		c.Write(0x4801, spc7110Directory&0xff, spc7110Directory>>8, 0, entry, skip, byte(r.IntN(50)/49))
		c.Wait(0x480c, 0x80, 0x80)
		if r.IntN(2) == 0 {
			c.ReadByDMA(0x500000, count, false)
		} else {
			c.ReadPort(0x4800, count)
		}
		c.Read(0x4801, 12)
	}
	return c
}

func spc7110ArithmeticCases(r *rand.Rand) *probe.Cartridge {
	c := probe.New(spc7110Header(0xf5, 1<<20))
	for range 2000 {
		a, b, signed, port := edgyNumber(r, 32)>>(16*r.IntN(2)), edgyNumber(r, 16), byte(r.IntN(4)), pick[uint32](r, 0x4824, 0x4826)
		if a == 1<<31 && b == 0xffff {
			continue // the quotient does not fit, and no reference says what then happens
		}
		c.Case("%#x and %#x at $%x, signed %d", a, b, port, signed)
		c.Write(0x482e, signed)
		c.Write(0x4820, byte(a), byte(a>>8), byte(a>>16), byte(a>>24))
		c.Write(port, byte(b), byte(b>>8))
		c.Wait(0x482f, 0x80, 0)
		c.Read(0x4820, 16)
	}
	return c
}

// spc7110BoardCases reads the data ROM through its ports and its banks.
func spc7110BoardCases(r *rand.Rand) *probe.Cartridge {
	c, _ := spc7110Cartridge(r)
	for i := range 800 {
		c.Case("traffic %d", i)
		for range 3 {
			c.Write(0x4811+r.Uint32N(8), randomByte(r))
			c.Read(pick[uint32](r, 0x4810, 0x4810, 0x481a), 1)
		}
		c.Read(0x4811, 8)
		c.Write(0x4830+r.Uint32N(5), randomByte(r))
		c.Read(0x4830, 5)
		c.Read(0xc00000|r.Uint32N(0x3ffff0), 2)
		c.Read(r.Uint32N(2)<<23|r.Uint32N(0x40)<<16|0x8000|r.Uint32N(0x7ff0), 2)
		c.Write(0x6000+uint32(i), 1|randomByte(r))
		c.Read(r.Uint32N(2)<<23|r.Uint32N(0x40)<<16|0x6000+uint32(i), 1)
		c.Write(0x4830, 0x80)
		c.Write(0x6000+uint32(i+1), 0)
	}
	return c
}

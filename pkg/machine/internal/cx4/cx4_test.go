package cx4

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

func TestTheDataROMHasThePublishedHash(t *testing.T) {
	var file []byte
	for _, word := range dataROM() {
		file = append(file, cart.ByteOf(word, 0), cart.ByteOf(word, 1), cart.ByteOf(word, 2))
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(file)); got != "ae8d4d1961b93421ff00b3caa1d0f0ce7783e749772a3369c36b3dbf0d37ef18" {
		t.Errorf("its SHA-256 is %s", got)
	}
}

const stop = 0xFC00

func withProgram(code ...uint16) *Cx4 {
	rom := make([]byte, 32<<10)
	_, _ = binary.Encode(rom, binary.LittleEndian, append(code, stop)) // it fits
	c := New(rom, make([]byte, 8<<10), clock.NTSC)
	c.poke(portBase, 0x00, 0x80, 0x00)
	return c
}

func (c *Cx4) poke(port uint32, values ...byte) {
	for i, value := range values {
		c.Write(port+uint32(i), value)
	}
}

// cyclesBusy lets the chip finish, and counts its cycles.
func (c *Cx4) cyclesBusy() (cycles int) {
	for ; c.busy() && cycles < 1<<16; cycles++ {
		c.phase = c.clock.MasterHz - 1
		c.RunUntil(1)
	}
	return cycles
}

// The difference tests leave these out, since bsnes does otherwise or has no board for them.
func TestWhatTheDifferenceTestsLeaveOut(t *testing.T) {
	const toR0, aIsOneIfV = 0xE060, 0x2400
	overflow := []uint16{0x6400, aIsOneIfV, 0x6401, toR0}
	for name, c := range map[string]struct {
		code []uint16
		want uint32
	}{
		"0 - 1 does not overflow":        {append([]uint16{0x6400, 0x9401}, overflow...), 0},
		"$800000 - 1 overflows":          {append([]uint16{0x6056, 0x9401}, overflow...), 1},
		"register 0 is A":                {[]uint16{0x6421, 0x8000, toR0}, 0x42},
		"the far page takes any operand": {[]uint16{0x635E, 0x6028, toR0}, 0x100},
		"a byte of the cartridge's RAM": {[]uint16{
			0x6470, 0xDC10, 0xE013, 0x655A, 0xE12F, 0x1C00, 0x612F, 0x1C00, 0x6003, toR0,
		}, 0x5A},
	} {
		chip := withProgram(c.code...)
		chip.poke(portStart, 0)
		if chip.cyclesBusy(); chip.r[0] != c.want {
			t.Errorf("%s: got %#x, want %#x", name, chip.r[0], c.want)
		}
	}
}

func TestTimes(t *testing.T) {
	const romByte, ramByte, load = 5, 3, 2 * pageWords * 5
	start := []byte{0}
	for name, c := range map[string]struct {
		code   []uint16
		port   uint32
		values []byte
		want   int
	}{
		"a page's load, and STOP":  {nil, portStart, start, load + 1},
		"a jump":                   {[]uint16{0x0801}, portStart, start, load + 3 + 1},
		"a jump that is not taken": {[]uint16{0x0C01}, portStart, start, load + 1 + 1},
		"a skip":                   {[]uint16{0x2600, 0}, portStart, start, load + 2 + 1},
		"a byte of ROM":            {[]uint16{0x612E, 0x4000, 0x1C00}, portStart, start, load + romByte + 1},
		"DMA from ROM":             {nil, portDMASource, []byte{0, 0x80, 0, 10, 0, 0, 0x60, 0}, 10 * (romByte + 1)},
		"DMA from ROM to RAM":      {nil, portDMASource, []byte{0, 0x80, 0, 10, 0, 0, 0, 0x70}, 10 * (romByte + ramByte)},
	} {
		chip := withProgram(c.code...)
		chip.poke(portWaitStates, (romByte-1)<<4|(ramByte-1))
		if chip.poke(c.port, c.values...); chip.cyclesBusy() != c.want {
			t.Errorf("%s does not take %d cycles", name, c.want)
		}
	}
}

func TestDMAWithinOneMemoryHangsUntilStopped(t *testing.T) {
	const open = 0xAB
	c := withProgram()
	c.Write(0x700000, 1)
	c.poke(portDMASource, 0, 0, 0x70, 1, 0, 1, 0, 0x70)
	if c.RunUntil(100_000); !c.busy() || c.Read(0x700000, open) != open {
		t.Error("the chip has let go of the bus")
	}
	c.poke(portStop, 0)
	if c.RunUntil(10); c.busy() || c.Read(0x700000, open) != 1 || c.Read(0x700001, open) != 0 {
		t.Error("the chip has not stopped, or has moved the byte")
	}
}

package ppu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
	"pgregory.net/rapid"
)

func TestPictureMatchesTheModel(t *testing.T) {
	p := newPPU()
	rapid.Check(t, func(t *rapid.T) {
		rng := seeded(t)
		randomScene(p, rng)
		p.poke(regBGMODE, p.State.bgmode&^7|rapid.Uint8Range(0, 7).Draw(t, "mode"))
		p.State.field = rng.IntN(2) == 0
		want, indexes := map[int][512]uint16{}, [256]uint8{}
		p.runFrame(true, func(line int) {
			if line == 0 || line >= p.VBlankLine() || rng.IntN(16) != 0 {
				return
			}
			want[line], indexes = modelLine(&p.State, line)
			for x := rng.IntN(16); x < width; x += 16 {
				if got := p.colourInUse(x); got != indexes[x] {
					t.Fatalf("CGRAM address at line %d, x %d: got %d, want %d", line, x, got, indexes[x])
				}
			}
		})
		halfPixel := p.halfPixels()
		for line, colours := range want {
			for x, colour := range colours {
				if got := halfPixel(x, line); got != colour {
					t.Fatalf("line %d, half-pixel %d: got %04x, want %04x", line, x, got, colour)
				}
			}
		}
	})
}

func TestSpriteFlagsMatchTheModel(t *testing.T) {
	p := newPPU()
	rapid.Check(t, func(t *rapid.T) {
		rng := seeded(t)
		randomScene(p, rng)
		for n := rng.IntN(spriteCount); n < spriteCount; n++ {
			p.State.oam[4*n], p.State.oam[oamHighTable+n/4] = 0x80, 0x55 // far off the left edge
		}
		p.Loaded()
		var want uint8
		p.runTo(0)
		for line := range 40 {
			_, rangeOver, timeOver := modelSprites(&p.State, line)
			want |= bitIf(rangeOver, stat77RangeOver) | bitIf(timeOver, stat77TimeOver)
			p.runTo(line + 1)
			if rng.IntN(8) == 0 {
				p.poke(regOBSEL, randomByte(rng))
			}
			if rng.IntN(8) != 0 {
				continue
			}
			if got := p.Read(regSTAT77, 0, 0) & (stat77RangeOver | stat77TimeOver); got != want {
				t.Fatalf("flags after line %d: got %02x, want %02x", line, got, want)
			}
		}
	})
}

// disturb returns a script of random reads and writes at random moments of a
// line. What it reads goes into log.
func disturb(p *PPU, seed uint64, log *[]uint8) func(line int) {
	rng := rand.New(rand.NewPCG(seed, 1))
	quiet := 1 + rng.IntN(12)
	return func(int) {
		if rng.IntN(quiet) != 0 {
			if scroll := rng.IntN(8 * quiet); scroll < 8 { // as HDMA does for parallax
				p.Write(regBG1HOFS+uint8(scroll), randomByte(rng), spriteFetch+40)
				p.Write(regBG1HOFS+uint8(scroll), randomByte(rng)&1, spriteFetch+48)
			}
			return
		}
		from := []int{0, 0, spriteFetch}[rng.IntN(3)]
		for h := from + rng.IntN(300); h < clock.LineClocks; h += 6 + rng.IntN(300) {
			if p.reference {
				p.CatchUp(h - 40)
				p.CatchUp(h)
			}
			reg, v := randomByte(rng)&0x3F, randomByte(rng)
			switch {
			case reg > regSETINI:
				*log = append(*log, p.Read(reg, h, v))
			case p.State.forcedBlank() && v%4 == 0:
				p.Write(regINIDISP, fullBrightness, h)
			case v%4 == 1 && p.reference:
				p.Write(reg, v, h)
				h += 8
				p.Write(reg, randomByte(rng), h)
			case v%4 == 1:
				p.WriteTwice(reg, v, randomByte(rng), h)
				h += 8
			default:
				p.Write(reg, v, h)
			}
		}
	}
}

func TestFastReferenceAndSilentAgreeUnderRandomAccesses(t *testing.T) {
	fast, reference, silent := newPPU(), New(clock.NTSC, true), newPPU()
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		randomScene(fast, rand.New(rand.NewPCG(seed, 0)))
		reference.State, silent.State = fast.State, fast.State
		var logs [3][]uint8
		for i, p := range []*PPU{fast, reference, silent} {
			p.Loaded()
			p.runFrame(p != silent, disturb(p, seed, &logs[i]))
			if p.State != fast.State || !slices.Equal(logs[i], logs[0]) {
				t.Fatalf("PPU %d differs from the fast one in state or in what was read", i)
			}
		}
		got, w, _ := fast.Picture()
		want, _, _ := reference.Picture()
		if len(got) != len(want) {
			t.Fatalf("pictures of %d and %d pixels", len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("row %d, x %d of %d: fast %04x, reference %04x", i/w, i%w, w, got[i], want[i])
			}
		}
	})
}

func TestBlocksEqualSingleWrites(t *testing.T) {
	block, single := newPPU(), newPPU()
	rapid.Check(t, func(t *rapid.T) {
		rng := seeded(t)
		randomScene(block, rng)
		if rng.IntN(2) == 0 {
			block.poke(regVMAIN, vmainStepOnHigh)
			block.poke(regVMADDH, 0xFF) // near the end, to wrap
		}
		single.State = block.State
		single.Loaded()
		for _, reg := range []uint8{regOAMDATA, regVMDATAL, regVMDATAH, regCGDATA} {
			data := make([]byte, 1+rng.IntN(1200))
			for i := range data {
				data[i] = randomByte(rng)
			}
			accepted := block.WriteBlock(reg, data)
			single.poke(reg, data...)
			data = data[:len(data)&^1]
			accepted = block.WriteVRAMBlock(data) && accepted
			for i, v := range data {
				single.poke(regVMDATAL+uint8(i%2), v)
			}
			if !accepted || block.State != single.State {
				t.Fatalf("register %02x: accepted %v, or the states differ", reg, accepted)
			}
		}
	})
}

// A state file or an injected fault can hold any value that the tags allow.
func TestNoStateInRangePanics(t *testing.T) {
	p := newPPU()
	rapid.Check(t, func(t *rapid.T) {
		rng := seeded(t)
		randomScene(p, rng)
		s := &p.State
		s.line, s.settledLines, s.mosaicLeft = uint16(rng.IntN(313)), uint16(rng.IntN(314)), uint8(rng.IntN(18))
		s.lineClocks, s.scanFlipped = uint16(rng.IntN(endOfLine+1)), [2]uint64{rng.Uint64(), rng.Uint64()}
		s.centre[0], s.m7ofs[1] = int16(rng.Uint32()), int16(rng.Uint32())
		p.Loaded()
		p.runFrame(true, disturb(p, rng.Uint64(), new([]uint8)))
		if pixels, _, _ := p.Picture(); slices.Max(pixels) > colourMask {
			t.Fatalf("the picture holds %04x, which is no colour", slices.Max(pixels))
		}
	})
}

// A row of tiles that scrolls on to empty ones still shows those before them.
func TestScrollingPastTheOnlyTile(t *testing.T) {
	var pictures [2][]uint16
	for i, p := range []*PPU{newPPU(), New(clock.NTSC, true)} {
		const tileOne, column = 0x2010, 20
		p.State.vram[2*column], p.State.cgram[2] = 1, 0x1F
		for row := range 8 {
			p.State.vram[tileOne+2*row] = 0xFF
		}
		p.poke(regBG12NBA, 1)
		p.poke(regTM, 1<<bg1)
		p.poke(regINIDISP, fullBrightness)
		p.runFrame(true, func(line int) { p.poke(regBG1HOFS, uint8(line%8*8), 0) })
		pictures[i], _, _ = p.Picture()
	}
	if !slices.Contains(pictures[1][3*width:], 0x1F) || !slices.Equal(pictures[0], pictures[1]) {
		t.Error("the tile is missing from some lines")
	}
}

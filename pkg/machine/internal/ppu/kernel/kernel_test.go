package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// inputs is random input for every kernel.
type inputs struct {
	vram        VRAM
	spans       [5]Span
	palette     Palette
	slivers     []Sliver
	sprites     []PlacedSliver
	planes, row int
	ray         Ray
	math        Math
	level       int
	x0, x1      int
}

func randomInputs(seed uint64) *inputs {
	rng := rand.New(rand.NewPCG(seed, 0))
	word, coin := func() uint16 { return uint16(rng.Uint32()) }, func() bool { return rng.IntN(2) == 0 }
	in := &inputs{planes: 2 << rng.IntN(3), row: rng.IntN(8), level: rng.IntN(maxLevel), x0: rng.IntN(lineWidth)}
	in.x1 = in.x0 + rng.IntN(lineWidth-in.x0+1)
	for i := range in.vram {
		in.vram[i] = uint8(word() & (word() >> 8))
	}
	for range 1000 {
		in.palette.Set(uint8(word()), word()>>1)
	}
	for i := range in.spans {
		for x := range in.spans[i] {
			if coin() && x/48 != 2 { // one stretch stays transparent
				in.spans[i][x] = word() >> 1
			}
		}
	}
	sliver := func(planes int) Sliver { return Sliver{word()&^uint16(8*planes-1) | word()&14, word() &^ 15} }
	for range rng.IntN(34) {
		in.slivers = append(in.slivers, sliver(in.planes))
		in.sprites = append(in.sprites, PlacedSliver{sliver(SpritePlanes), rng.Uint32N(lineWidth + SpriteMargin)})
	}
	step := func() int32 { return int32(int16(word())) >> rng.IntN(8) }
	in.ray = Ray{rng.Int32N(1<<19) - 1<<17, rng.Int32N(1<<19) - 1<<17, step(), step(), Outside(rng.IntN(3))}
	in.math = Math{word() >> 1, uint8(word()), coin(), coin(), coin(), coin()}
	return in
}

// kernels runs each kernel, and returns the part of out that it defines.
var kernels = []struct {
	name string
	run  func(k Set, in *inputs, out *[2]SpriteLine) []uint16
}{
	{"Decode", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		if !k.Decode(out[0][:], &in.vram, in.slivers, in.planes, in.row) {
			return nil
		}
		return out[0][:8*len(in.slivers)]
	}},
	{"Unzip", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		n := in.x1 &^ (lanes - 1)
		k.Unzip(out[0][:], out[0][n/2:], in.spans[0][:n])
		return out[0][:n]
	}},
	{"Overlay", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		k.Overlay(&out[0], &in.vram, in.sprites)
		return out[0][:]
	}},
	{"Trace", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		k.Trace(out[0].Span(), &in.vram, &in.ray, 0x5100, in.x0, in.x1)
		return out[0].Span()[:in.x1]
	}},
	{"ResolveColours", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		k.Resolve(out[0].Span(), out[1].Span(), in.layers(), &in.palette, in.x0, in.x1)
		return out[0].Span()[:in.x1]
	}},
	{"ResolveFront", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		k.Resolve(out[0].Span(), out[1].Span(), in.layers(), &in.palette, in.x0, in.x1)
		return out[1].Span()[:in.x1]
	}},
	{"Blend", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		k.Blend(out[0].Span(), &Operands{&in.spans[0], &in.spans[1], &in.spans[2], &in.spans[3]}, &in.math, in.x0, in.x1)
		return out[0].Span()[:in.x1]
	}},
	{"Dim", func(k Set, in *inputs, out *[2]SpriteLine) []uint16 {
		*out[0].Span() = in.spans[0]
		k.Dim(out[0].Span(), in.level, in.x0, in.x1)
		return out[0].Span()[:in.x1]
	}},
}

func (in *inputs) layers() *Layers {
	return &Layers{&in.spans[0], &in.spans[1], &in.spans[2], &in.spans[3], &in.spans[4]}
}

func TestAssemblyEqualsGo(t *testing.T) {
	if Fastest() == (Set{}) {
		t.Skip("skipped: this build or processor has no assembly kernels")
	}
	rapid.Check(t, func(t *rapid.T) {
		in := randomInputs(rapid.Uint64().Draw(t, "seed"))
		for _, kernel := range kernels {
			got, want := kernel.run(Fastest(), in, new([2]SpriteLine)), kernel.run(Set{}, in, new([2]SpriteLine))
			if !slices.Equal(got, want) {
				t.Fatalf("%s:\nassembly %04x\nGo       %04x", kernel.name, got, want)
			}
		}
	})
}

func TestDimRoundsEveryChannelToNearest(t *testing.T) {
	const grey = 1<<10 | 1<<5 | 1
	for _, k := range []Set{{}, Fastest()} {
		for level := range maxLevel {
			var span Span
			for channel := range 32 {
				span[channel] = uint16(channel * grey)
			}
			k.Dim(&span, level, 0, 32)
			for channel := range 32 {
				if want := uint16((2*channel*level + 15) / 30 * grey); span[channel] != want {
					t.Errorf("%+v: %d at level %d is %04x, want %04x", k, channel, level, span[channel], want)
				}
			}
		}
	}
}

// BenchmarkKernels times a whole line through each kernel, in Go and at its fastest.
func BenchmarkKernels(b *testing.B) {
	const seedOfWholeLine = 15
	in := randomInputs(seedOfWholeLine)
	if len(in.slivers) != lineWidth/8 || in.planes != 4 {
		b.Fatalf("the seed gives %d slivers of %d planes", len(in.slivers), in.planes)
	}
	in.x0, in.x1 = 0, lineWidth
	for _, kernel := range kernels {
		for i, k := range []Set{{}, Fastest()} {
			b.Run(kernel.name+[]string{"/go", "/fastest"}[i], func(b *testing.B) {
				var out [2]SpriteLine
				for b.Loop() {
					kernel.run(k, in, &out)
				}
			})
		}
	}
}

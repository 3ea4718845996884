package gsu

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// twins is a chip on the fast path and its model, which are treated alike.
type twins struct{ fast, model *GSU }

func newTwins(rom []byte, ramSize int) twins {
	p := twins{fast: New(rom, bytes.Clone(rom[:ramSize]), false), model: New(rom, bytes.Clone(rom[:ramSize]), true)}
	return p
}

func (p twins) write(address uint32, values ...uint8) {
	for i, value := range values {
		p.fast.Write(address+uint32(i), value)
		p.model.Write(address+uint32(i), value)
	}
}

func (p twins) load(s State) {
	p.fast.State, p.model.State = s, s
	p.fast.Loaded()
	p.model.Loaded()
}

func (p twins) run(t rapid.TB, clocks int32) {
	before := p.model.place()
	p.fast.RunUntil(clocks)
	p.model.RunUntil(clocks)
	if p.fast.State != p.model.State || !bytes.Equal(p.fast.ram, p.model.ram) {
		t.Fatalf("%d clocks from %+v\nfast  %+v\nmodel %+v", clocks, before, p.fast.State, p.model.State)
	}
}

// randomCode has more loops, prefixes, plots and uses of the cache than random bytes would.
func randomCode(r *rand.Rand, size int) []byte {
	code := make([]byte, 0, size)
	for len(code) < size {
		n := byte(r.IntN(16))
		switch r.IntN(40) {
		case 0:
			code = append(code, 0xAC, 1+n, 0x2F, 0x1D) // IBT R12; MOVE R13, R15
		case 1:
			code = append(code, 0x3C) // LOOP
		case 2:
			code = append(code, 0x02) // CACHE
		case 3:
			code = append(code, 0x05+n%11, byte(r.IntN(48)-16))
		case 4:
			code = append(code, bytes.Repeat([]byte{0x4C}, int(n))...) // PLOT
		case 5, 6, 7, 8:
			code = append(code, 0x3D+n%3) // ALT
		case 9, 10:
			code = append(code, 0x1E) // TO R14
		case 11, 12:
			code = append(code, []byte{0x4E, 0xDF, 0xEF, 0x9F, 0x96, 0x70, 0x90, 0x01}[n%8])
		default:
			code = append(code, byte(r.Uint32()))
		}
	}
	return code[:size]
}

// disturb does one of the things that a console or a rollback may do between two runs.
func (p twins) disturb(r *rand.Rand, saved *State) {
	value := uint8(r.Uint32())
	switch r.IntN(40) {
	case 0:
		p.write(firstPort+portSCMR, value)
	case 1, 2, 3:
		p.write(firstPort+portSCMR, value|scmrRON|scmrRAN)
	case 4:
		p.write(firstPort+[]uint32{portPBR, portCFGR, portSCBR, portCLSR, portSFR}[r.IntN(5)], value)
	case 5:
		p.write(firstPort+2*r.Uint32N(16), value, uint8(r.Uint32()))
	case 6:
		p.write(portCache+uint32(p.model.r[regPC]%cacheSize&^(lineSize-1)), randomCode(r, lineSize)...)
	case 7:
		*saved = p.model.State
	case 8, 9:
		p.load(*saved)
	case 10:
		s := p.model.State
		*[]*uint8{&s.cache[s.r[regPC]%cacheSize], &s.prefix.alt, &s.prefix.sreg, &s.prefix.dreg, &s.pbr, &s.rombr,
			&s.rambr, &s.por, &s.pipeline, &s.primary.x, &s.secondary.x}[r.IntN(11)] ^= 1 << (value % 8)
		p.load(s)
	case 11:
		s := p.model.State
		s.cbr ^= 1 << (value % 16)
		s.validLines ^= 1 << r.IntN(32)
		p.load(s)
	}
	if !p.model.running {
		p.write(firstPort+portPCHigh, value)
	}
}

func TestTheFastPathAgreesWithTheInterpreter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		longest := rapid.SampledFrom([]int32{4, 60, 600, 2000}).Draw(t, "longest slice")
		p := newTwins(randomCode(r, 128<<10), rapid.SampledFrom([]int{8 << 10, 32 << 10, 128 << 10}).Draw(t, "RAM"))
		p.write(firstPort+portSCMR, scmrRON|scmrRAN)
		saved := p.model.State
		for range 600 {
			p.disturb(r, &saved)
			p.run(t, r.Int32N(longest))
		}
	})
}

func TestTheFastPathOutlastsItsStores(t *testing.T) {
	const inc, cache = 0xD1, 0x02
	for name, code := range map[string][]byte{"steps": {inc}, "views": append(bytes.Repeat([]byte{inc}, lineSize-1), cache)} {
		p := newTwins(bytes.Repeat(code, (64<<10)/len(code)), 8<<10)
		p.write(firstPort+portSCMR, scmrRON)
		p.write(firstPort+portPCHigh, 0)
		for range 10 {
			p.run(t, 100_000)
			if f := &p.fast.fast; f.steps.count > maxSteps || len(f.views.byKey) > maxViews {
				t.Fatalf("many %s: it keeps %d steps and %d views", name, f.steps.count, len(f.views.byKey))
			}
		}
	}
}

func TestARunThroughNoiseEndsWhereTheStopBegins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p := newTwins(randomCode(r, 32<<10), 32<<10)
		p.write(firstPort+portSCMR, scmrRON|scmrRAN)
		for range 50 {
			p.write(firstPort+portPCHigh, uint8(r.Uint32()))
			end := r.Int32N(3000)
			reached := p.fast.RunThroughNoise(end)
			if p.run(t, reached); !p.model.running {
				t.Fatalf("it stops within %d clocks", reached)
			}
			if p.run(t, 1); reached < end && p.model.running {
				t.Fatalf("it does not stop after %d clocks", reached)
			}
		}
	})
}

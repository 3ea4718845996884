package arena

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
)

func play(t testing.TB, s *state, inputs sim.Inputs, frames int) {
	t.Helper()
	for range frames {
		if err := s.step(&inputs); err != nil {
			t.Fatal(err)
		}
	}
}

func bots(t testing.TB, frames int) []sim.Inputs {
	style, err := bot.Load("masher")
	if err != nil {
		t.Fatal(err)
	}
	return playback.Bots([]bot.Style{style, style}, 1).List(frames)
}

// faceToFace has the fighters within reach of every move.
func faceToFace() state {
	s := powerOn(2)
	s.fighters[0].x, s.fighters[1].x = 116*one, 140*one
	s.fighters[0].meter, s.fighters[1].meter = fullMeter/2, fullMeter/2
	return s
}

func TestStateIs200NamedBytes(t *testing.T) {
	s := powerOn(2)
	paths, stateBytes := s.layout().paths, len(s.encode(new([maxStateBytes]byte)))
	if stateBytes != 200 || len(slices.Compact(slices.Sorted(slices.Values(paths)))) != stateBytes/wordBytes {
		t.Fatalf("%d bytes with the names %v", stateBytes, paths)
	}
}

func TestEveryButtonChangesThePicture(t *testing.T) {
	picture := func(inputs sim.Inputs) uint32 {
		a := &instance{live: faceToFace()}
		for range 6 {
			if err := a.Advance(inputs, true); err != nil {
				t.Fatal(err)
			}
		}
		p, _ := a.Picture()
		return p.CRC()
	}
	seen := map[uint32]sim.Inputs{picture(sim.Inputs{}): {}}
	for player := range 2 {
		for button := uint16(pad.B); button >= pad.R; button >>= 1 {
			var inputs sim.Inputs
			inputs[player] = button
			crc := picture(inputs)
			if other, ok := seen[crc]; ok {
				t.Errorf("%04x looks like %04x", inputs, other)
			}
			seen[crc] = inputs
		}
	}
}

func TestOneWrongInputIsNeverForgotten(t *testing.T) {
	script := bots(t, 400)
	rapid.Check(t, func(rt *rapid.T) {
		at := rapid.IntRange(0, len(script)-1).Draw(rt, "frame")
		player, bit := rapid.IntRange(0, 1).Draw(rt, "player"), rapid.IntRange(0, 15).Draw(rt, "bit")
		right, wrong := powerOn(2), powerOn(2)
		for frame, inputs := range script {
			play(t, &right, inputs, 1)
			if frame == at {
				inputs[player] ^= 1 << bit
			}
			play(t, &wrong, inputs, 1)
		}
		if right == wrong {
			rt.Fatal("the states are equal")
		}
	})
}

func TestBlows(t *testing.T) {
	for _, c := range []struct {
		name        string
		inputs      sim.Inputs
		least, most int32
	}{
		{"a jab hits", sim.Inputs{pad.Y, 0}, 30, 37},
		{"a guard takes an eighth", sim.Inputs{pad.X, pad.L}, 12, 12},
		{"a crouch ducks a jab", sim.Inputs{pad.Y, pad.Down}, 0, 0},
		{"a crouch ducks a fireball", sim.Inputs{pad.A, pad.Down}, 0, 0},
		{"a fireball hits", sim.Inputs{pad.A, 0}, 45, 52},
		{"a sweep hits a crouch", sim.Inputs{pad.B, pad.Down}, 55, 62},
		{"a jump clears a sweep", sim.Inputs{pad.B, pad.Up}, 0, 0},
		{"a super hits once", sim.Inputs{pad.Start, 0}, 220, 227},
	} {
		for attacker := range 2 {
			s := faceToFace()
			play(t, &s, sim.Inputs{c.inputs[attacker], c.inputs[1-attacker]}, 30)
			if lost := fullHealth - s.fighters[1-attacker].health; lost < c.least || lost > c.most {
				t.Errorf("%s: player %d took %d", c.name, 2-attacker, lost)
			}
		}
	}
}

func TestRoundsResetAndPower(t *testing.T) {
	s := faceToFace()
	s.fighters[1].health = 1
	play(t, &s, sim.Inputs{pad.Y}, pauseFrames+10)
	if s.match.round != 1 || s.fighters[0].wins != 1 || s.fighters[1].health != fullHealth {
		t.Fatalf("after a knock-out: %+v", s)
	}
	s.fighters[0].health = 5
	if play(t, &s, sim.Inputs{pad.Reset}, 1); s.fighters[0].health != fullHealth || s.fighters[0].wins != 1 {
		t.Fatalf("after a reset: %+v", s)
	}
	if play(t, &s, sim.Inputs{pad.Power}, 1); s.fighters[0].wins != 0 || s.match.round != 0 {
		t.Fatalf("after a power cycle: %+v", s)
	}
}

func TestAnHourOfPlayStaysInRange(t *testing.T) {
	s := powerOn(2)
	for _, inputs := range bots(t, 60*60*60) {
		play(t, &s, inputs, 1)
	}
	if s.fighters[0].wins == 0 || s.fighters[1].wins == 0 {
		t.Fatalf("one side never won: %+v", s)
	}
}

func TestOverflowIsAnError(t *testing.T) {
	for name, damage := range map[string]func(*state){
		"speed":   func(s *state) { s.fighters[0].vx = math.MaxInt32 },
		"height":  func(s *state) { s.fighters[1].y, s.fighters[1].vy = math.MaxInt32, one },
		"shot":    func(s *state) { s.shots[2] = shot{x: math.MinInt32, vx: -one, life: 1} },
		"counter": func(s *state) { s.match.frame = math.MaxInt32 },
	} {
		s := powerOn(2)
		damage(&s)
		if err := s.step(&sim.Inputs{}); !errors.Is(err, ErrOverflow) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnyStateRunsAndDraws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := newInstance(rapid.IntRange(2, 8).Draw(t, "players"))
		for i, path := range a.live.layout().paths {
			*a.live.word(i) = uint32(rapid.Int32().Draw(t, path))
		}
		if err := a.Advance(sim.Inputs{rapid.Uint16().Draw(t, "pad")}, true); err != nil && !errors.Is(err, ErrOverflow) {
			t.Fatal(err)
		}
		if p, err := a.Picture(); err != nil || len(p.BGR555) != p.Width*p.Height {
			t.Fatal("no whole picture", err)
		}
	})
}

func TestEveryFieldIsFlippedAndFoundByName(t *testing.T) {
	clean := powerOn(5)
	for _, path := range clean.layout().paths {
		s := clean
		if err := s.flipBit(path, 31); err != nil {
			t.Fatal(err)
		}
		found, err := Backend{}.Diff(clean.marshal(), s.marshal())
		if err != nil || len(found) != 1 || found[0].Field != path {
			t.Errorf("%s: %v, %v", path, found, err)
		}
	}
	if clean.flipBit("cpu.a", 0) == nil || clean.flipBit("match.frame", 32) == nil {
		t.Error("a flip outside the state was accepted")
	}
}

func TestVersion1FileOpensAndNoDamagedCopyDoes(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.state")
	if err != nil {
		t.Fatal(err)
	}
	if s, err := unmarshal(file); err != nil || s.match.frame != 100 || !slices.Equal(s.marshal(), file) {
		t.Fatalf("%+v, %v", s, err)
	}
	for i := range file {
		damaged := slices.Clone(file)
		damaged[i] ^= 1
		if a := New(); a.Import(damaged) == nil || a.Import(file[:i]) == nil {
			t.Fatalf("damage at byte %d was accepted", i)
		}
	}
}

func FuzzStateFile(f *testing.F) {
	start := powerOn(2)
	f.Add(start.marshal())
	f.Fuzz(func(t *testing.T, file []byte) {
		if s, err := unmarshal(file); err == nil && !slices.Equal(s.marshal(), file) {
			t.Fatal("the file did not survive a round trip")
		}
	})
}

func BenchmarkFrameAndSave(b *testing.B) {
	a, script := New(), bots(b, 4096)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if err := errors.Join(a.Advance(script[i%len(script)], true), a.Save(i%8)); err != nil {
			b.Fatal(err)
		}
	}
}

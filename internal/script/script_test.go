package script_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/script"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/pkg/clock"
)

func play(t *testing.T, text string) ([]sim.Inputs, error) {
	s, err := script.Parse("s", []byte(text))
	if err != nil {
		return nil, err
	}
	return s.Inputs(t.Context(), arena.Open(clock.PAL))
}

// runs writes inputs as "frames×p1,p2".
func runs(inputs []sim.Inputs) string {
	var parts []string
	for len(inputs) > 0 {
		length := 1
		for length < len(inputs) && inputs[length] == inputs[0] {
			length++
		}
		parts, inputs = append(parts, fmt.Sprintf("%d×%x,%x", length, inputs[0][0], inputs[0][1])), inputs[length:]
	}
	return strings.Join(parts, " ")
}

func TestWhatScriptsPress(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffWAIT\t2 frames\r\n\r\nP1: Start 1 // go\r": "2×0,0 1×1000,0",
		"wait 1.5s":                      "75×0,0",
		"p1 forward 1, p2 forward + b 2": "1×100,8200 1×0,8200",
		"reset, p1 a 2\npower":           "1×81,0 1×80,0 1×2,0",
		"repeat 2 times\nrepeat 2\np1 a 1\nend\nwait 1\nend":                     "2×80,0 1×0,0 2×80,0 1×0,0",
		"until match.frame==3 within 3":                                          "3×0,0",
		"wait 1\nuntil match.frame>0\nexpect match.frame==1":                     "1×0,0",
		"p2 up until match.frame==2 or match.round==9":                           "2×0,800",
		"repeat until match.frame==4\np1 a 1\nwait 2\nend":                       "1×80,0 2×0,0 1×80,0",
		"repeat until match.frame==2\nwait 1\nuntil match.frame==9\nend\np1 b 1": "2×0,0 1×8000,0",
	} {
		if inputs, err := play(t, text); err != nil || runs(inputs) != want {
			t.Errorf("%q: %s, %v; want %s", text, runs(inputs), err, want)
		}
	}
}

func TestFaultsNameTheirLineBeforeAnyFrame(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                            "has no steps",
		"wait 1\np1 start":                     `line 2: say for how many frames, as in "p1 start 2"`,
		"p1 jump 2":                            `unknown button "jump"`,
		"start 2":                              "is no step",
		"wait 0":                               "is not a length",
		"wait 1.5":                             "is not a length",
		"wait 1,000":                           "is no step",
		"wait 99999999999999999999":            "is not a length",
		"p9 a 1":                               "p1 to p8",
		"wait 1\np3 a 1":                       "line 2: it presses for p3, and the game has 2 players",
		"p1 left + b + right 1":                "opposite directions",
		"p1 a 1, p1 b 1":                       "named twice",
		"repeat 2\nwait 1":                     `line 1: this repeat has no "end"`,
		"end":                                  "has no repeat",
		"repeat 9\nexpect match.frame==0\nend": "always takes time",
		"repeat\nwait 1\nend":                  `write "repeat N"`,
		"p1 a 2 until match.frame==9":          "leave out its length",
		"wait 1\nuntil frame==9":               `line 2: the game has no field "frame"`,
		strings.Repeat("repeat 2\n", 17):       "nested more than 16",
	} {
		if inputs, err := play(t, text); err == nil || !strings.Contains(err.Error(), want) || inputs != nil {
			t.Errorf("%q: %v after %d frames; want %s", text, err, len(inputs), want)
		}
	}
}

func TestAConditionThatNeverComesKeepsWhatWasPlayed(t *testing.T) {
	for text, frames := range map[string]int{
		"until match.frame==4 within 3": 3, "wait 2\nexpect match.frame==3": 2, "until match.frame<0": 3000,
		"repeat until match.frame<0 within 5\nwait 100\nend": 5,
	} {
		inputs, err := play(t, text)
		if _, unmet := errors.AsType[script.Unmet](err); !unmet || len(inputs) != frames {
			t.Errorf("%q: %v after %d frames", text, err, len(inputs))
		}
	}
}

func TestChoicesStayInRangeAndRepeat(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		least, spread, times := rapid.IntRange(1, 5).Draw(r, "least"), rapid.IntRange(0, 5).Draw(r, "spread"), rapid.IntRange(1, 9).Draw(r, "times")
		text := fmt.Sprintf("repeat %d\np2 a|b %d-%d\nend", times, least, least+spread)
		inputs := fixtures.Must(play(t, text))
		stray := func(row sim.Inputs) bool { return row != sim.Inputs{0, pad.A} && row != sim.Inputs{0, pad.B} }
		if len(inputs) < times*least || len(inputs) > times*(least+spread) || slices.ContainsFunc(inputs, stray) || !slices.Equal(inputs, fixtures.Must(play(t, text))) {
			r.Fatalf("%q gave %s", text, runs(inputs))
		}
	})
}

func TestNWarpReachesAFight(t *testing.T) {
	game := fixtures.Must(games.Open(sim.Source{ROM: fixtures.ROM(t, "nwarpdaisakusen.smc")}))
	opened, _, err := fixtures.Must(script.Read("../../examples/scripts/nwarp.script")).Open(t.Context(), game)
	if err != nil {
		t.Fatal(err)
	}
	// In the fight, each player's cross moves a fighter.
	var pictures []uint32
	for _, held := range []sim.Inputs{{}, {pad.Right}, {0, pad.Left}} {
		fight := fixtures.Must(opened.New(sim.Options{}))
		for range 10 {
			if err := fight.Advance(held, true); err != nil {
				t.Fatal(err)
			}
		}
		crc := fixtures.Must(fight.Picture()).CRC()
		if slices.Contains(pictures, crc) {
			t.Errorf("holding %x changes nothing", held[:2])
		}
		pictures = append(pictures, crc)
	}
}

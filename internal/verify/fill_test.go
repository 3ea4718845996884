package verify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

func gameOf(t *testing.T, code ...byte) *sim.Game {
	rom := make([]byte, 32<<10)
	copy(rom, slices.Concat([]byte{0x78, 0x18, 0xFB}, code, []byte{0x80, 0xFE}))
	rom[0x7FFD] = 0x80
	path := filepath.Join(t.TempDir(), "game.sfc")
	if err := os.WriteFile(path, rom, 0o600); err != nil {
		t.Fatal(err)
	}
	return fixtures.Must(games.Open(sim.Source{ROM: path}))
}

func TestTheFillCheckSaysHowAGameDependsOnIt(t *testing.T) {
	for name, c := range map[string]struct {
		code []byte
		says string
	}{
		"sets before it reads": {[]byte{0x64, 0x10, 0xE6, 0x10}, ""},
		"copies":               {[]byte{0xA5, 0x10, 0x85, 0x20}, "wram[0x20] is 0x00 and"},
		"counts from anything": {[]byte{0xE6, 0x10}, "the picture and the sound agree"},
		"shows the palette":    {[]byte{0xA9, 0x0F, 0x8D, 0x00, 0x21}, "the picture differs"},
	} {
		job := Job{Game: gameOf(t, c.code...), Inputs: make([]sim.Inputs, 3), Checks: []string{checkFill}}
		report := fixtures.Must(Run(t.Context(), job))
		var text strings.Builder
		report.Checks[0].Write(&text)
		if report.Passed != (c.says == "") || !strings.Contains(text.String(), c.says) {
			t.Errorf("%s: passed is %v:\n%s", name, report.Passed, &text)
		}
	}
}

func TestADependenceOnTheFillOnlyWarnsAmongAllChecks(t *testing.T) {
	s := &session{Job: Job{Game: gameOf(t, 0xE6, 0x10), Inputs: make([]sim.Inputs, 2)}}
	report := Report{Passed: true}
	s.record(&report, fixtures.Must(s.tryFills(t.Context(), trial{name: checkFill})))
	if !report.Passed || report.Checks[0].Verdict != Warned {
		t.Errorf("%+v", report)
	}
}

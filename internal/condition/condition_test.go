package condition_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/condition"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

type fixedMemory struct{ sim.Instance }

func (fixedMemory) Memory(string) ([]byte, error) {
	return []byte{3, 0xfe, 0x01, 3, 0xff, 0xff, 0xff, 0xff}, nil
}

func bind(text string) (*condition.Test, error) {
	c, err := condition.Parse(text)
	if err != nil {
		return nil, err
	}
	return c.Bind(nil, fixedMemory{})
}

func TestWhatHolds(t *testing.T) {
	for text, want := range map[string]bool{
		"wram[0]==3": true, "wram[0] = 4": false, "WRAM[0]!=3": false, "wram[0]<3": false, "wram[0]<=3": true, "wram[0]>2": true, "wram[0]>=4": false,
		"wram[1]==$fe": true, "wram[1]==-2": true, "wram[1]>-1": false, "wram[1]>0": true, "wram[1..2]==0x1fe": true, "wram[4..7]==0xffffffff": true,
		"wram[1]&%11==0b10": true, "wram[0]==wram[3]": true, "wram[0]==003": true,
		"wram[0]==3 and wram[2]==0": false, "wram[0]==0 && wram[2]==0 || wram[3]==3": true, "wram[0]==3 OR wram[2]==0 AND wram[3]==0": true,
	} {
		test, err := bind(text)
		if err != nil || fixtures.Must(test.Holds()) != want {
			t.Errorf("%s: %v; want %v", text, err, want)
		}
	}
}

func TestWhatCanNeverBeTestedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a comparison", "wram[0]": "not a comparison", "wram[0]=>3": "not a comparison", "wram[0]==1 and": "neither a number",
		"wram[0]==256": "does not fit", "wram[0]==-129": "does not fit", "wram[0]==ff": "neither a number", "wram[0]&1==2": "never equal",
		"wram[0]&0x100==0": "does not fit", "wram[0..4]==0": "has 5 bytes", "wram[8]==0": "past the end",
	} {
		if _, err := bind(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %s", text, err, want)
		}
	}
}

func TestFoundNamesEachValueOnce(t *testing.T) {
	const want = "wram[1] is 254 (0xfe), wram[0] is 3"
	if got := fixtures.Must(fixtures.Must(bind("wram[1]<wram[0] or wram[0]==9")).Found()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestALabelStandsForWhatItHolds(t *testing.T) {
	game := fixtures.Must(games.Open(sim.Source{}))
	test := fixtures.Must(fixtures.Must(condition.Parse("wins==clock")).Bind(game.Places, fixtures.Must(game.New(sim.Options{}))))
	if !fixtures.Must(test.Holds()) { // at power-on both are 0, and neither address is
		t.Error(fixtures.Must(test.Found()))
	}
}

// Each file names bytes of fixedMemory. An answer is "true", "false" or a part of the refusal.
func TestSymbolsAreNeverGuessedAt(t *testing.T) {
	const debug = `version major=2
seg id=0,name="ZP",start=0x000001,size=7
span id=0,seg=0,start=0,size=7
span id=1,seg=0,start=0,size=2
sym id=0,name="speed",val=0x1,seg=0,type=lab
sym id=2,name="BACK",val=0xFFFFFFFE,type=equ
sym id=3,name="TWO",val=0x2,type=equ
sym id=4,name="hp1",val=0x0,type=equ
sym id=5,name="hp2",val=0x3,type=equ`
	const labels = "al 000000 .lives\nal 000001 .speed\nal 000003 .MAX\nal 000003 .rival\nal 000004 .last"
	const exports = "Exports list by name:\nBACK FFFFFFFFFFFFFFFE REL   low 000001 RLZ\nnext 000002 RLZ"
	for file, answers := range map[string]map[string]string{
		debug: {
			"speed==0x1fe": "true", "wram[1]==BACK": "true", "wram[4]==BACK": "false", "hp1==TWO+1": "true", "hp1==0x1+2": "true",
			"hp1==hp2": "constant or a variable", "hp1==wram[hp2]": "true", "wram[0]+BACK==0": "beyond", "speed<0": "never below 0",
		},
		labels: {
			"lives==3": "true", "speed==254": "how many bytes", "speed+0==254": "true", "speed..speed+1==0x1fe": "true",
			"lives==MAX": "constant or a variable", "lives==rival": "true", "lives<speed+0": "true",
		},
		exports: {"low==BACK": "true"},
	} {
		places := place.NewFinder(nil, fixtures.Must(place.ParseSymbols([]byte(file))))
		for text, want := range answers {
			test, err := fixtures.Must(condition.Parse(text)).Bind(places, fixedMemory{})
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(fixtures.Must(test.Holds()))
			}
			if !strings.Contains(got, want) {
				t.Errorf("%s: %s; want %s", text, got, want)
			}
		}
	}
}

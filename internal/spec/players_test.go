package spec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func arenaFor(players string, more ...Setting) (Job, error) {
	return new(Resolver).Solo(append(more, Setting{"sim", "arena"}, Setting{"players", players}))
}

func TestASettingTakesOneValueOrOneForEachPlayer(t *testing.T) {
	given := Settings{{"input-delay", "1,2,3,auto"}, {"predictor", "neutral"}, {"bot", "idle,idle,masher,idle"}, {"frame-cost", "1ms,2ms,2ms,4ms"}, {"skew-ppm", "5"}}
	job := fixtures.Must(arenaFor("4", given...))
	s := job.Spec
	for _, one := range append(given, Setting{"players", "4"}) {
		args := s.Args(job.Origin)
		if at := slices.Index(args, "--"+one.Name); s.Get(one.Name) != one.Value || at < 0 || args[at+1] != one.Value {
			t.Errorf("%s is %q, and is repeated by %q", one.Name, s.Get(one.Name), args)
		}
	}
	if last := s.Computer(4); last.FrameCost.Std() != 4*time.Millisecond || last.SkewPPM != 5 || s.Computers[2] != nil {
		t.Errorf("the computers are %+v and %+v", s.Computers[2], last)
	}
	changed := s
	if err := changed.Set("frame-cost", "1ms,2ms,3ms,5ms"); err != nil || s.Get("frame-cost") != "1ms,2ms,2ms,4ms" {
		t.Errorf("a change to a copy reached the original, or failed: %v", err)
	}
	if back := fixtures.Must(Decode(fixtures.Must(json.Marshal(s)))); s.Format != 2 || !reflect.DeepEqual(back, s) {
		t.Errorf("%+v came back as %+v", s, back)
	}
	for _, wrong := range (Settings{{"input-delay", "1,2"}, {"bot", "idle,idle,idle"}, {"load-cost", "1ms,1ms,1ms,1ms,1ms"}}) {
		if _, err := arenaFor("4", wrong); err == nil || !strings.Contains(err.Error(), "values for 4 players") {
			t.Errorf("%v gave %v", wrong, err)
		}
	}
}

func TestTwoPlayersLeaveNoTraceInASpec(t *testing.T) {
	var described struct {
		Format        int
		Game          map[string]any
		Players, Bots []any
		Computers     any
	}
	text := fixtures.Must(json.Marshal(fixtures.Must(arenaFor("2", Setting{"frame-cost", "1ms,2ms"})).Spec))
	if err := json.Unmarshal(text, &described); err != nil || described.Format != 1 || described.Game["players"] != nil ||
		len(described.Players) != 2 || len(described.Bots) != 2 || described.Computers != nil {
		t.Errorf("%s: %v", text, err)
	}
}

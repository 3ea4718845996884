package spec

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
)

func with(t *testing.T, s Spec, changes ...string) Spec {
	t.Helper()
	for _, change := range changes {
		name, value, _ := strings.Cut(change, "=")
		if err := s.Set(name, value); err != nil {
			t.Fatal(change, err)
		}
	}
	return s
}

func TestSetAndGet(t *testing.T) {
	for _, c := range [][3]string{
		{"Input_Delay", " AUTO , 2/5@600 ", "auto,2/5@600"},
		{"input-delay", "3,3", "3"},
		{"protocol", "Backstep", "backstep"},
		{"bot", "masher, IDLE", "masher,idle"},
		{"frame_cost", "4ms,500us", "4ms,500µs"},
		{"peer2.skew-ppm", "-20", "-20"},
		{"from1.delay", "40ms", "40ms"},
		{"loss", "2.5%", "2.5%"},
		{"profile", "wifi", "wifi"},
	} {
		if got := with(t, defaults(1), c[0]+"="+c[1]).Get(c[0]); strings.ReplaceAll(got, "us", "µs") != c[2] {
			t.Errorf("%s %q reads back as %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestBadValuesSayWhy(t *testing.T) {
	for _, c := range [][3]string{
		{"input-delay", "1,,3", "one each"},
		{"input-delay", "2/5", "2/5@600"},
		{"input-delay", "999", "0 to 250"},
		{"prediction-limit", "-1", "whole number"},
		{"timeout", "0s", "above 0"},
		{"protocol", "ggpo", "default or backstep"},
		{"phase", "loss", "KEY=VALUE"},
		{"phase", "from=3", "from"},
		{"latency", "1ms", "unknown"},
	} {
		if err := Check(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %q gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestCopiesDoNotShareChanges(t *testing.T) {
	base := with(t, defaults(1), "phase=start=1s", "phase=start=2s", "phase=start=3s")
	first := with(t, base, "phase=start=4s")
	with(t, base, "phase=start=5s")
	if got := first.Profile.From1.Phases[3].Start.Std(); got != 4*time.Second {
		t.Errorf("another copy moved the phase to %v", got)
	}
}

func TestTheTimeOutIsTheProtocolsUnlessSet(t *testing.T) {
	backstep := with(t, defaults(1), "protocol=backstep", "profile=transcontinental")
	if c := backstep.Config(); c.Timeout != 3*time.Second || c.Lead.Ticks != 9 {
		t.Errorf("time-out %v, lead %d", c.Timeout, c.Lead.Ticks)
	}
	if got := with(t, backstep, "timeout=10s").Config().Timeout; got != 10*time.Second {
		t.Errorf("time-out %v", got)
	}
}

func TestPeersNeedShareOnlyWhatMatters(t *testing.T) {
	base := defaults(1)
	if own := with(t, base, "input-delay=4", "bot=idle", "seed=1", "profile=wifi", "predictor=neutral"); !slices.Equal(own.Shared(), base.Shared()) {
		t.Errorf("%v against %v", own.Shared(), base.Shared())
	}
	for _, change := range []string{"frames=2", "protocol=backstep", "prediction-limit=3", "checksum-interval=1"} {
		if slices.Equal(with(t, base, change).Shared(), base.Shared()) {
			t.Errorf("%s would pass a handshake", change)
		}
	}
}

func TestCommandsAreQuoted(t *testing.T) {
	got := with(t, defaults(5), "loss=1%").Command(Origin{Game: sim.Source{ROM: "it's $HOME.sfc"}}, "--require", "stalls<1")
	if want := `snesbench run --rom 'it'"'"'s $HOME.sfc' --set loss=1% --frames 5 --require 'stalls<1'`; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestFormats(t *testing.T) {
	text, _ := os.ReadFile("testdata/format1.json")
	s, err := Decode(text)
	if err != nil || s.Validate() != nil || s.Get("jitter") != "20ms" || len(s.Bots[1].Moves) != 3 {
		t.Fatalf("%+v: %v", s, err)
	}
	again, _ := json.Marshal(s)
	if back, err := Decode(again); err != nil || !reflect.DeepEqual(back, s) {
		t.Errorf("%+v: %v", back, err)
	}
	if _, err := Decode([]byte(`{"game":1,"format":3}`)); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a newer one gives %v", err)
	}
	if _, err := Decode(nil); !errors.Is(err, ErrForeign) {
		t.Errorf("none gives %v", err)
	}
}

func TestCostFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "costs.json")
	for text, want := range map[string]string{
		"\ufeff{\"frame_us\": 3948.5, \"silent_frame_us\": 1000, \"p99\": {\"frame_us\": 9}}\r\n": "3.9485ms 1ms",
		`{"frame_us": 2000}`: "2ms 2ms",
		`{"fps": 60}`:        "has no frame_us",
		`{"frame_us": -1}`:   "not from 0 to 10 s",
		`frame 12 µs`:        "bench --json",
	} {
		write(t, path, text)
		job, err := new(Resolver).Link(Settings{{"costs", path}})
		got := job.Spec.Get("frame-cost") + " " + job.Spec.Get("silent-frame-cost")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

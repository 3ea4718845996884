package netcode_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/netcode/netcodetest"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

func init() { _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "25") }

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"test-netcode": netcodetest.Main})
}

func play(t *testing.T, settings ...string) (session.Result, error) {
	given := spec.Settings{{Name: "sim", Value: "arena"}, {Name: "bot", Value: "human"}}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		given = append(given, spec.Setting{Name: name, Value: value})
	}
	job, err := new(spec.Resolver).Match(given)
	if err != nil {
		return session.Result{}, err
	}
	return session.Run(t.Context(), session.Job{Job: job})
}

// difference plays a match with the engine inside and outside.
func difference(t *testing.T, settings ...string) error {
	inside := fixtures.Must(play(t, settings...))
	outside, err := play(t, append(settings, "netcode-cmd=test-netcode")...)
	if err != nil {
		return err
	}
	for i := range inside.Peers {
		// The lab also compares the checksums that were still on their way at a time-out.
		if slices.Contains(settings, shortTimeout) {
			outside.Peers[i].ChecksumsCompared = inside.Peers[i].ChecksumsCompared
		}
	}
	lines := func(r session.Result) []byte {
		return append(fixtures.Must(json.MarshalIndent(r.Summary, "", "")), '\n')
	}
	if changes := diff.Diff("inside", lines(inside), "outside", lines(outside)); changes != nil {
		return fmt.Errorf("%v\n%s", settings, changes)
	}
	return nil
}

const shortTimeout = "timeout=300ms"

func TestTheEngineHasTheSameFiguresOutsideOnEveryProfile(t *testing.T) {
	frames := "frames=150"
	if fixtures.Long() {
		frames = "frames=3600"
	}
	for _, profile := range profiles.BuiltIn() {
		if err := difference(t, "profile="+profile, frames, "frame-cost=6ms", "silent-frame-cost=3ms", "save-cost=500us", "checksum-cost=2ms"); err != nil {
			t.Error(err)
		}
	}
}

func TestTheEngineHasTheSameFiguresOutsideUnderAnySettings(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	choices := [][]string{
		{"frames=1", "frames=61", "frames=130"},
		{"delay=0ms", "delay=25ms", "delay=150ms"},
		{"jitter=0ms", "jitter=20ms"},
		{"loss=0%", "loss=25%"},
		{"corrupt=0%", "corrupt=10%"},
		{"duplicate=0%", "duplicate=10%"},
		{"linux_rules=false", "linux_rules=true"},
		{"rate=0", "rate=30kbit"},
		{"input-delay=0", "input-delay=2", "input-delay=1,6"},
		{"prediction-limit=8", "prediction-limit=0", "prediction-limit=2"},
		{"checksum-interval=60", "checksum-interval=0", "checksum-interval=1"},
		{"frame-cost=0s", "frame-cost=9ms", "frame-cost=20ms,4ms"},
		{"silent-frame-cost=0s", "silent-frame-cost=4ms"},
		{"save-cost=0s", "save-cost=1ms"},
		{"checksum-cost=0s", "checksum-cost=3ms"},
		{"skew-ppm=0", "skew-ppm=-20000,500"},
		{"late-start=0s", "late-start=0s,130ms"},
		{"freeze-for=0s", "freeze-for=90ms"},
		{"visual=false", "visual=false", "visual=false", "visual=true"},
		{"timeout=10s", shortTimeout},
		{"run-ahead=0", "run-ahead=2,1"},
	}
	rapid.Check(t, func(r *rapid.T) {
		settings := []string{"freeze-every=700ms", fmt.Sprint("seed=", rapid.Uint16().Draw(r, "seed"))}
		for _, choice := range choices {
			settings = append(settings, rapid.SampledFrom(choice).Draw(r, "setting"))
		}
		if err := difference(t, settings...); err != nil {
			r.Fatal(err)
		}
	})
}

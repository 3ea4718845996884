package cli

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

func TestASpecsCommandGivesTheSameSpec(t *testing.T) {
	arena, err := games.Open(sim.Source{Kind: sim.Arena})
	if err != nil {
		t.Fatal(err)
	}
	changes := strings.Fields(`seed=18446744073709551615 protocol=backstep input-delay=auto,3 input-delay=0/4@10/2@20
		prediction-limit=0 checksum-interval=1 save-interval=4 timeout=10s timeout=3s predictor=neutral,learning bot=masher,idle
		inject-desync=frame=5,field=a[1] packets=true visual=true frame-cost=1.5ms,250us peer2.skew_ppm=-300 late_start=50ms
		loss=0.125% from1.loss=0% from2.delay=1.234567ms jitter=0s distribution=pareto keep_order=true rate=1.5mbit backstep_lead=5
		phase=start=1s,duration=2s,loss=100% phase=from=2,start=3s,queue=5,rate=64kbit,keep_order=true`)
	out := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		want := spec.New(arena, 100)
		chosen := rapid.SliceOf(rapid.SampledFrom(changes)).Draw(t, "changes")
		for _, change := range append([]string{"profile=" + rapid.SampledFrom(profiles.Names()).Draw(t, "profile")}, chosen...) {
			name, value, _ := strings.Cut(change, "=")
			if err := want.Set(name, value); err != nil {
				t.Fatal(change, err)
			}
		}
		var flags runFlags
		cmd := &cobra.Command{}
		cmd.SetErr(&bytes.Buffer{})
		flags.add(cmd)
		if err := cmd.ParseFlags(append(want.Args(spec.Origin{}), "--out", out)); err != nil {
			t.Fatal(err)
		}
		jobs, err := flags.jobs(cmd)
		if err != nil {
			t.Fatal(err)
		}
		wantHeader, _ := want.Header(0)
		if got, _ := jobs[0].Spec.Header(0); !reflect.DeepEqual(got, wantHeader) {
			t.Fatalf("%s\n got %s\nwant %s", want.Command(spec.Origin{}), got.Config, wantHeader.Config)
		}
	})
}

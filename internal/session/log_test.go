package session

import (
	"reflect"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// eventful has every type of record.
func eventful(t *testing.T, more ...string) Job {
	return logged(t, newJob(t, arena, 150, append([]string{
		"profile=combined", "bot=masher,fighter", "input-delay=1/3@50", "prediction-limit=3", "predictor=learning,neutral",
		"save-interval=3", "phase=start=1s,duration=200ms,loss=100%", "packets=true", "visual=true",
	}, more...)...))
}

func TestALogGivesTheLiveSummary(t *testing.T) {
	for _, protocol := range []string{spec.DefaultProtocol, spec.BackstepProtocol} {
		job := eventful(t, "protocol="+protocol)
		live := must(Run(t.Context(), job)).Summary
		log := must(rundir.Open(job.Folder))
		defer log.Close()
		if read := must(log.Summarize()); !reflect.DeepEqual(read, live) {
			t.Errorf("\nread %+v\nlive %+v", read, live)
		}
		timings := 0
		err := rundir.EachTiming(job.Folder, func(rundir.Timing) error { timings++; return nil })
		if shown := live.Peers[0].FramesShown + live.Peers[1].FramesShown; err != nil || timings != shown {
			t.Errorf("%d timings for %d frames: %v", timings, shown, err)
		}
	}
}

// The visual records were counted on the peers' own pictures, so pictures
// rebuilt from the other records must give the same counts.
func TestALogAloneRebuildsTheMatchAndWhatWasShown(t *testing.T) {
	job := eventful(t)
	result := must(Run(t.Context(), job))
	log := must(rundir.Open(job.Folder))
	defer log.Close()
	game := must(games.Reopen(must(log.Spec()).Game, sim.Source{}, sim.Start{}))

	var confirmed, believed [2][]telemetry.Inputs
	var shown [2][][]telemetry.Inputs
	var visuals []telemetry.Record
	err := log.Each(telemetry.SinkFunc(func(r *telemetry.Record) error {
		switch i := r.Peer - 1; r.Type {
		case telemetry.TypeConfirm:
			confirmed[i] = append(confirmed[i], r.Inputs)
		case telemetry.TypeRollback:
			believed[i] = append(believed[i][:r.Frame], r.Rerun...)
		case telemetry.TypeFrame:
			believed[i] = append(believed[i], r.Inputs)
			shown[i] = append(shown[i], slices.Clone(believed[i]))
		case telemetry.TypeVisual:
			visuals = append(visuals, *r)
		}
		return nil
	}))
	if err != nil || !slices.Equal(confirmed[0], confirmed[1]) || len(visuals) != 2*result.Frames || result.Peers[1].WrongFrames == 0 {
		t.Fatalf("%v, %d visual records, %+v", err, len(visuals), result)
	}
	after := func(inputs []telemetry.Inputs) sim.Instance {
		instance := must(game.New(sim.Options{}))
		for frame, pads := range inputs {
			if err := instance.Advance(sim.InputsOf(pads[:]), frame == len(inputs)-1); err != nil {
				t.Fatal(err)
			}
		}
		return instance
	}
	if got := must(after(confirmed[0]).Checksum(sim.Live)); telemetry.Checksum(got) != result.FinalChecksum {
		t.Errorf("the confirmed inputs end on %016x, want %s", got, result.FinalChecksum)
	}
	for _, r := range visuals {
		wrong, _, err := comparePictures(after(shown[r.Peer-1][r.Frame]), after(confirmed[0][:r.Frame+1]))
		if err != nil || wrong != r.WrongPixels {
			t.Fatalf("peer %d, frame %d: %d wrong pixels (%v), but the log says %d", r.Peer, r.Frame, wrong, err, r.WrongPixels)
		}
	}
}

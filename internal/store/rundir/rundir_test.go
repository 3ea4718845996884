package rundir

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestRunsOfOneSecondGetFoldersOfTheirOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []string{"20260102-030405-__a_b", "20260102-030405-__a_b-2"} {
		if got, err := Fresh("../a b", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)); got != filepath.Join(Root, want) {
			t.Errorf("%s (%v), want %s", got, err, want)
		}
	}
}

func TestOneSidesLogComesBackWithItsStart(t *testing.T) {
	start := sim.Start{State: []byte("state"), SRAM: []byte("sram")}
	game := sim.Description{StateSHA256: sim.Digest(start.State), SRAMSHA256: sim.Digest(start.SRAM)}
	folder := fixtures.Must(Claim(t.TempDir(), false, start))
	defer folder.Close()
	if err := folder.Begin(); err != nil {
		t.Fatal(err)
	}
	events, err := folder.CreateLog(fixtures.Must(spec.New(&sim.Game{Description: game}, 10).Header(2)))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(events.Emit(&telemetry.Record{Type: telemetry.TypeConfirm, Peer: 2}), events.Close()); err != nil {
		t.Fatal(err)
	}

	log, err := Open(filepath.Join(folder.Path, Events))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	s, specErr := log.Spec()
	kept, startErr := log.Start(s.Game)
	summary, err := log.Summarize()
	if err := errors.Join(specErr, startErr, err); err != nil || !reflect.DeepEqual(kept, start) || len(summary.Peers) != 1 || summary.Frames != 1 {
		t.Errorf("%v, %q, %+v", err, kept, summary)
	}
	_ = os.Remove(filepath.Join(folder.Path, StartSRAM))
	if _, err := log.Start(s.Game); err == nil || !strings.Contains(err.Error(), "whole run folder") {
		t.Errorf("without the start: %v", err)
	}
}

func TestFilesOfFormat1StillOpen(t *testing.T) {
	const folder = "testdata/format1"
	timed := 0
	err := EachTiming(folder, func(timing Timing) error {
		if timing.Peer == 2 && timing.Shown > 0 {
			timed++
		}
		return nil
	})
	if err != nil || timed != 60 {
		t.Errorf("%d timings: %v", timed, err)
	}
	var summary telemetry.Summary
	text, _ := os.ReadFile(filepath.Join(folder, Summary))
	if err := json.Unmarshal(text, &summary); err != nil || summary.FinalChecksum != 0x8aff35bdce14fb89 || summary.Peers[1].WrongFrames != 5 {
		t.Errorf("%+v: %v", summary, err)
	}
}

package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// writeSide writes one peer's records of the stored session, from a time up to another, on a clock of its own.
func writeSide(t *testing.T, folder string, peer int, from, to time.Duration) {
	log := fixtures.Must(rundir.Open("testdata/format2"))
	defer log.Close()
	header := log.Header()
	header.Peer = peer
	err := os.MkdirAll(folder, 0o777)
	file := fixtures.Must(os.Create(filepath.Join(folder, rundir.Events)))
	w := fixtures.Must(telemetry.NewWriter(file, header))
	err = errors.Join(err, log.Each(telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Peer != peer && r.Peer != 0 || r.Time < clock.Time(from) || r.Time >= clock.Time(to) {
			return nil
		}
		r.Time = r.Time.Add(-from)
		return w.Emit(r)
	})))
	if err = errors.Join(err, w.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestTheSidesOfASessionAreOneMatchOnOneClock(t *testing.T) {
	const back, late = 500 * time.Millisecond, 600 * time.Millisecond
	// A player that has only just returned still trails the host by up to this.
	const oneWay = 150 * time.Millisecond
	root := t.TempDir()
	writeSide(t, filepath.Join(root, "again"), 3, back, time.Hour)
	writeSide(t, filepath.Join(root, "guest"), 2, 0, time.Hour)
	writeSide(t, filepath.Join(root, "host"), 1, 0, time.Hour)
	writeSide(t, filepath.Join(root, "killed"), 3, 0, 0)
	writeSide(t, filepath.Join(root, "late"), 4, late, time.Hour)
	set := fixtures.Must(Find(t.Context(), []string{root}))
	defer set.Close()
	if set.Len() != 1 || set.Sources[0].Name != "host+guest+killed+again+late" {
		t.Fatalf("%d matches, the first named %s", set.Len(), set.Sources[0].Name)
	}
	run, presence := fixtures.Must(set.Sources[0].match()), Presence{Players: 3}
	if run.Frames != 90 || run.Outcome != telemetry.Desync || len(run.Peers) != 4 {
		t.Errorf("%s after %d frames, with %d peers", run.Outcome, run.Frames, len(run.Peers))
	}
	if err := run.EachRecordInTime(t.Context(), &presence); err != nil {
		t.Fatal(err)
	}
	var standings []Standing
	for _, spell := range presence.Spells() {
		standings = append(standings, spell.Standing)
		if came := map[int]time.Duration{3: back, 4: late}[spell.Peer]; spell.Standing == Away && (time.Duration(spell.To)-came).Abs() > oneWay {
			t.Errorf("peer %d came at %v, not at %v", spell.Peer, came, time.Duration(spell.To))
		}
	}
	if want := []Standing{Resyncing, Away, Joining, Watching, Away, Joining}; !slices.Equal(standings, want) {
		t.Errorf("got %v, want %v", standings, want)
	}
}

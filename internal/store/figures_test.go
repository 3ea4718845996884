package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const firstRules = "../export/testdata/first-rules.tar.zst"

func TestFiguresAreWorkedOutAgainByTheirOwnRules(t *testing.T) {
	set := fixtures.Must(Find(t.Context(), []string{firstRules}))
	defer set.Close()
	recheck := func(run Run, change func(*Run)) error {
		run.Peers = slices.Clone(run.Peers)
		change(&run)
		figures := fixtures.Must(run.NewRecheck())
		return cmp.Or(figures.ReadLogs(t.Context()), figures.Compare())
	}
	runs := 0
	err := set.Each(t.Context(), func(run *Run) error {
		runs++
		for field, change := range map[string]func(*Run){
			"peers.1.fps": func(r *Run) { r.Peers[1].FPS += 0.0001 },
			"seed":        func(r *Run) { r.Seed-- },
			"frames":      func(r *Run) { r.Frames++ },
			"peers.1":     func(r *Run) { r.Peers = r.Peers[:1] },
		} {
			if wrong, _ := errors.AsType[*FigureError](recheck(*run, change)); wrong == nil || wrong.Field != field {
				t.Errorf("%s, with another %s: %v", run.ID, field, wrong)
			}
		}
		if _, unchecked := errors.AsType[UncheckedError](recheck(*run, func(r *Run) { r.FigureRules = telemetry.CurrentRules + 1 })); !unchecked {
			t.Errorf("%s was judged by rules that are not known", run.ID)
		}
		return recheck(*run, func(*Run) {})
	})
	if err != nil || runs != 3 {
		t.Errorf("%d runs: %v", runs, err)
	}
}

func TestASweepIsHeldAgainstItsDigests(t *testing.T) {
	for _, name := range []string{"runs.jsonl", "digests.txt", "runs/r000002/events.jsonl.zst", "runs/r000003/summary.json"} {
		sweep := t.TempDir()
		path := filepath.Join(sweep, name)
		err := os.CopyFS(sweep, os.DirFS("sweepdir/testdata/v1"))
		if err := cmp.Or(err, fixtures.Must(Find(t.Context(), []string{sweep})).Close(), os.Truncate(path, fixtures.Must(os.Stat(path)).Size()/2)); err != nil {
			t.Fatal(err)
		}
		if _, err := Find(t.Context(), []string{sweep}); !IsChanged(err) {
			t.Errorf("with half of %s: %v", name, err)
		}
	}
}

package games_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// TestContract holds every backend to what sim.Instance promises.
func TestContract(t *testing.T) {
	for _, kind := range []sim.Kind{sim.SNES, sim.Arena} {
		t.Run(string(kind), func(t *testing.T) {
			game := fixtures.Must(games.Open(sim.Source{Kind: kind}))
			a := fixtures.Must(game.New(sim.Options{}))
			if a.Load(3) == nil || a.Save(sim.Live) == nil {
				t.Error("a bad slot was accepted")
			}
			if err := errors.Join(a.Advance(sim.Inputs{0x8000}, false), a.Save(3)); err != nil {
				t.Fatal(err)
			}
			saved, chips := fixtures.Must(a.Checksum(sim.Live)), slices.Clone(fixtures.Must(a.Chips(sim.Live)))
			if err := a.Advance(sim.Inputs{}, true); err != nil || fixtures.Must(a.Checksum(sim.Live)) == saved {
				t.Fatal("a frame changed nothing", err)
			}
			if p := fixtures.Must(a.Picture()); p.Width != 256 || p.Height != 224 || len(p.BGR555) != 256*224 {
				t.Errorf("a picture of %dx%d", p.Width, p.Height)
			}
			if fixtures.Must(a.Checksum(3)) != saved || !slices.Equal(fixtures.Must(a.Chips(3)), chips) {
				t.Error("the slot followed the running state")
			}
			if err := a.Load(3); err != nil || fixtures.Must(a.Checksum(sim.Live)) != saved {
				t.Error("the load did not restore the state", err)
			}

			path := filepath.Join(t.TempDir(), "start.state")
			if err := os.WriteFile(path, fixtures.Must(a.Export(3)), 0o666); err != nil {
				t.Fatal(err)
			}
			started := fixtures.Must(games.Open(sim.Source{Kind: kind, LoadState: path}))
			reopened := fixtures.Must(games.Reopen(started.Description, sim.Source{}, started.Start))
			if fixtures.Must(fixtures.Must(reopened.New(sim.Options{})).Checksum(sim.Live)) != saved {
				t.Error("the starting state was lost on the way")
			}
			if _, err := games.Reopen(started.Description, sim.Source{}, sim.Start{}); err == nil || !strings.Contains(err.Error(), "starting state") {
				t.Errorf("without its start: %v", err)
			}
		})
	}
}

func TestRegionSetsTheRate(t *testing.T) {
	for _, kind := range []sim.Kind{sim.SNES, sim.Arena} {
		for region, fps := range map[string]int{"": 60, "PAL": 50} {
			if got := fixtures.Must(games.Open(sim.Source{Kind: kind, Region: region})).NominalFPS(); got != fps {
				t.Errorf("%s %q: %d frames a second", kind, region, got)
			}
		}
	}
}

func TestAnotherRevisionIsRefusedOrTried(t *testing.T) {
	want := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})).Description
	want.Revision++
	_, err := games.Reopen(want, sim.Source{}, sim.Start{})
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); !ok || mismatch.What != sim.RevisionMismatch {
		t.Errorf("Reopen: %v", err)
	}
	if game := fixtures.Must(games.ReopenAnyRevision(want, sim.Source{}, sim.Start{})); game.Description.Revision != want.Revision-1 {
		t.Errorf("the game claims revision %d", game.Description.Revision)
	}
	want.StateSHA256 = "ff"
	if _, err := games.ReopenAnyRevision(want, sim.Source{}, sim.Start{}); err == nil {
		t.Error("another start was accepted too")
	}
}

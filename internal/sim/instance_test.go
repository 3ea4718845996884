package sim_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/simtest"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestWhatAGameLacksHasADefaultOrAClearError(t *testing.T) {
	game := simtest.Bare()
	instance := fixtures.Must(game.New(sim.Options{}))
	if err := errors.Join(instance.Advance(sim.Inputs{1, 2}, true), instance.Save(0)); err != nil {
		t.Fatal(err)
	}
	whole := []sim.ChipSum{{Name: sim.WholeState, Checksum: fixtures.Must(instance.Checksum(sim.Live))}}
	if got := fixtures.Must(instance.Chips(0)); !slices.Equal(got, whole) {
		t.Errorf("the parts are %v, not %v", got, whole)
	}
	if fixtures.Must(instance.Sound()) != nil || instance.SampleRate() != 0 {
		t.Error("a game without sound is not silent")
	}
	if same, size := game.Televised(); same != game || size.X != 0 {
		t.Errorf("a television shows it at %v", size)
	}
	failure := func(_ any, err error) error { return err }
	for lack, err := range map[sim.Lack]error{
		sim.NoPicture: failure(instance.Picture()), sim.NoStateFiles: failure(instance.Export(0)),
		sim.NoMemories: failure(instance.Memory("wram")), sim.NoFields: failure(game.Diff(nil, nil)),
		sim.NoBitFlips: failure(game.NewPeer(2, &sim.Fault{Peer: 2, Field: "x"})),
	} {
		if !errors.Is(err, lack) || !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v: got %v", lack, err)
		}
	}
	game.Start.State = []byte{1}
	if _, err := game.New(sim.Options{}); !errors.Is(err, sim.NoStateFiles) {
		t.Errorf("a start from a state: %v", err)
	}
}

// paintedRemote has a picture and takes batches, and nothing else that is optional.
type paintedRemote struct {
	sim.Simulation
	sim.Batcher
}

func (paintedRemote) Picture() (sim.Picture, error) { return sim.Picture{Width: 3}, nil }

func TestCompleteKeepsWhatAGameHas(t *testing.T) {
	batches := &slowRemote{}
	instance := sim.Complete(paintedRemote{Batcher: batches})
	_, isRemote := instance.(sim.Remote)
	if !isRemote || fixtures.Must(instance.Picture()).Width != 3 {
		t.Fatalf("remote: %v", isRemote)
	}
	if fixtures.Must(sim.Batch(instance).Run(make([]rollback.Op, 3), nil)); batches.batches != 1 {
		t.Errorf("one batch went as %d", batches.batches)
	}
}

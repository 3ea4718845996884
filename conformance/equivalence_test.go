package conformance

import (
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine"
)

// TestModesAgree holds every speed trick to the reference mode: the same state,
// picture and sound on every frame. A third machine draws nothing and is
// reloaded before each frame, so it has no cache or loop detector to rely on.
// The ordinary test run takes the start of each game; the long one, every row in full.
func TestModesAgree(t *testing.T) {
	for _, r := range readTable(t) {
		if !fixtures.Long() {
			if !r.bench {
				continue
			}
			r.frames = 60
		}
		t.Run(r.tier+"/"+r.name, func(t *testing.T) {
			t.Parallel()
			fast, reference := r.start(t, machine.Options{}), r.start(t, machine.Options{Reference: true})
			silent := r.start(t, machine.Options{})
			pads, before := r.pads(t), fast.NewSnapshot()
			for frame := range r.frames {
				fast.Save(before)
				silent.Load(before)
				fast.RunPads(pads(frame), true)
				reference.RunPads(pads(frame), true)
				silent.RunPads(pads(frame), false)
				requireSameState(t, frame, "reference", fast, reference)
				requireSameState(t, frame, "silent", fast, silent)
				if !slices.Equal(fast.Picture().Pixels, reference.Picture().Pixels) {
					t.Fatalf("frame %d: the pictures differ", frame)
				}
				if !slices.Equal(fast.Sound(), reference.Sound()) {
					t.Fatalf("frame %d: the sounds differ", frame)
				}
			}
		})
	}
}

func requireSameState(t *testing.T, frame int, mode string, a, b *machine.Machine) {
	t.Helper()
	if a.Checksum() == b.Checksum() {
		return
	}
	fileA, _ := a.NewSnapshot().MarshalBinary()
	fileB, _ := b.NewSnapshot().MarshalBinary()
	differences, err := machine.DiffStateFiles(fileA, fileB)
	t.Fatalf("frame %d: the %s machine differs: %+v %v", frame, mode, differences[:min(len(differences), 8)], err)
}

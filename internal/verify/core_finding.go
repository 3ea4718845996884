package verify

import (
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Finding is what a failed check says of a core.
type Finding struct {
	Cause string `json:"cause"`
	// Ranges are the bytes of the state that differ: over the whole run, or on the
	// first frame if the game is affected.
	Ranges sim.ByteRanges `json:"ranges"`
	// Scattered is set if Ranges could not hold them all, or the sizes differ.
	Scattered bool `json:"scattered"`
	// RAMShown is false for a core whose RAM cannot be judged.
	RAMShown        bool `json:"ram_shown"`
	RAMAffected     bool `json:"ram_affected"`
	PictureAffected bool `json:"picture_affected"`
	// SoundAffected means by more than its exact samples.
	SoundAffected bool `json:"sound_affected"`
	// Harmless means that none of the three was affected, and that the bytes were
	// examined and left no doubt.
	Harmless bool `json:"harmless"`
	// Doubt says why bytes that affected nothing may still be part of the game.
	Doubt string `json:"doubt,omitempty"`
}

func (f *Finding) reachesGame() bool { return f.RAMAffected || f.PictureAffected || f.SoundAffected }

var causes = map[string]string{
	checkProcesses: "differs from power-on",
	checkSilent:    "is changed by skipping picture or sound",
	checkRollback:  "does not restore fully",
	checkRestore:   "does not restore fully in a fresh process",
	checkSaving:    "is changed by saving",
}

func frameOf(found []Divergence, part string) int {
	if i := slices.IndexFunc(found, func(d Divergence) bool { return d.Part == part }); i >= 0 {
		return found[i].Frame
	}
	return -1
}

// onlyShown reports whether nothing differs that a checksum covers.
func onlyShown(found []Divergence) bool { return !slices.ContainsFunc(found, Divergence.isState) }

func (c *coreSession) showsRAM() bool { return c.plain.column(host.RAMPart) != nil }

func (f *Finding) describe(found []Divergence) (notes []string) {
	switch {
	case f.Scattered && f.Ranges != nil:
		notes = append(notes, "the state differs in size or in many places, among them "+f.Ranges.String())
	case f.Ranges != nil:
		notes = append(notes, fmt.Sprintf("bytes of the state that differ (%d): %s", f.Ranges.Bytes(), f.Ranges))
	}
	effect := func(part string) string {
		if frame := frameOf(found, part); frame >= 0 {
			return fmt.Sprintf("is affected from frame %d", frame)
		}
		return "is not affected"
	}
	ram := effect(host.RAMPart)
	if !f.RAMShown {
		ram = "is not shown by this core"
	}
	notes = append(notes, fmt.Sprintf("RAM %s; the picture %s", ram, effect(partPicture)))
	if f.SoundAffected {
		notes = append(notes, fmt.Sprintf("the sound is lost or changed, from frame %d", frameOf(found, partSound)))
	}
	if f.Doubt != "" {
		notes = append(notes, "whether these bytes matter is unknown: "+f.Doubt)
	}
	return notes
}

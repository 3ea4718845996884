package verify

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Finding is what a failed check says of a core.
type Finding struct {
	Cause string `json:"cause"`
	// Ranges are the bytes of the state that differ: over the whole run if that
	// is harmless, and else on the first frame.
	Ranges sim.ByteRanges `json:"ranges"`
	// Scattered is set if Ranges could not hold them all, or the sizes differ.
	Scattered bool `json:"scattered"`
	// RAMShown is false for a core whose RAM cannot be judged.
	RAMShown        bool `json:"ram_shown"`
	RAMAffected     bool `json:"ram_affected"`
	PictureAffected bool `json:"picture_affected"`
	// Harmless means that neither was affected in this run.
	Harmless bool `json:"harmless"`
}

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

func (c *coreSession) newFinding(check string, found []Divergence) *Finding {
	return &Finding{
		Cause: causes[check], RAMShown: c.showsRAM(), Harmless: !slices.ContainsFunc(found, Divergence.isHarmful),
		RAMAffected: frameOf(found, host.RAMPart) >= 0, PictureAffected: frameOf(found, partPicture) >= 0,
	}
}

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
	return append(notes, fmt.Sprintf("RAM %s; the picture %s", ram, effect(partPicture)))
}

// Advice is what the checks together say of playing matches on a core.
type Advice struct {
	// Safe means that, with Flags, nothing found stands in the way of a match.
	Safe bool `json:"safe"`
	// Flags replace the checksum flags given.
	Flags []string `json:"flags"`
	Notes []string `json:"notes"`
}

// harms say what each fault means when it reaches the game.
var harms = map[string]string{
	checkSilent:   "Skipped frames change the game, so every frame must be drawn.",
	checkRollback: "The state lacks something that the game depends on. Only a fix in the core helps.",
	checkRestore:  "A state does not carry the whole game to another process, so a run from --load-state may play differently.",
	checkSaving:   "Saving changes the game, so peers must save on the same frames, and play may not end where run does.",
}

func (c *coreSession) advise(report Report) *Advice {
	a := &Advice{Safe: true, Flags: []string{}, Notes: []string{}}
	settings, harmless := report.Game.Core.CoreSettings, false
	settings.Options = nil
	for _, check := range report.Checks {
		switch f := check.Finding; {
		case f == nil:
		case f.Harmless:
			harmless = true
		case onlyShown(check.Divergences):
			a.Notes = append(a.Notes, fmt.Sprintf("In the %s check only the picture suffers, so a match stays in step.", check.Name))
		case check.Name == checkProcesses && c.erratic:
			a.Safe, a.Notes = false, append(a.Notes, "The game depends on the clock or on chance as it runs. Look for a --core-option that turns this off.")
		case check.Name == checkProcesses:
			a.Safe, a.Notes = false, append(a.Notes, "Each power-on gives another game. Look for a --core-option that fixes the start, or save one "+
				"with `play --frames 0 --save-state FILE` and give every peer --load-state FILE. The later checks started from such a state.")
		default:
			a.Safe, a.Notes = a.Safe && check.Name != checkRollback, append(a.Notes, harms[check.Name])
			settings.DrawAll = settings.DrawAll || check.Name == checkSilent
		}
	}
	switch {
	case c.ignoreState && c.showsRAM():
		settings.RAMOnly, settings.Exclude = true, nil
		a.Notes = append(a.Notes, "The states differ in too many places to exclude, so checksum the RAM alone.")
	case c.ignoreState:
		a.Safe, a.Notes = false, append(a.Notes, "The states differ in too many places to exclude, and the core does not show its RAM: only --checksum-interval 0 is left.")
	case harmless:
		settings.Exclude = c.excluded
		a.Notes = append(a.Notes, "Some bytes of the state differ without reaching RAM or picture, so leave them out of the checksum.")
		if c.showsRAM() {
			a.Notes = append(a.Notes, "Should other play show more such bytes, --checksum-ram covers them all.")
		}
	}
	a.Flags = append(a.Flags, settings.Args()...)
	return a
}

// Write prints the advice for a person.
func (a *Advice) Write(w io.Writer) {
	for _, note := range a.Notes {
		fmt.Fprintln(w, note)
	}
	switch flags := strings.Join(a.Flags, " "); {
	case !a.Safe:
		fmt.Fprintln(w, "As it is, this core is not safe for rollback.")
	case flags == "":
		fmt.Fprintln(w, "Nothing found stands in the way of rollback.")
	default:
		fmt.Fprintln(w, "For matches on this core, use:", flags)
	}
}

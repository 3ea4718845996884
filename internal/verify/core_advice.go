package verify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Safety is the verdict on a core.
type Safety string

// The verdicts on a core.
const (
	Safe Safety = "safe"
	// Unknown means that verify cannot see enough to tell.
	Unknown Safety = "unknown"
	Unsafe  Safety = "unsafe"
)

// Advice is what the checks together say of playing matches on a core.
type Advice struct {
	Verdict Safety `json:"verdict"`
	// Safe means that, with Flags, nothing found stands in the way of a match, and
	// that a longer one stayed in step.
	Safe bool `json:"safe"`
	// Flags replace the checksum flags given.
	Flags []string `json:"flags"`
	Notes []string `json:"notes"`
}

func newAdvice() *Advice {
	return &Advice{Verdict: Safe, Safe: true, Flags: []string{}, Notes: []string{}}
}

// lower adds a note, and makes the verdict no better than the one given.
func (a *Advice) lower(verdict Safety, note string) {
	if verdict == Unsafe || a.Verdict == Safe {
		a.Verdict, a.Safe = verdict, verdict == Safe
	}
	if !slices.Contains(a.Notes, note) {
		a.Notes = append(a.Notes, note)
	}
}

func (a *Advice) note(note string) { a.lower(Safe, note) }

// harms say what each fault means when it reaches the game.
var harms = map[string]string{
	checkProcesses: "Each power-on gives another game. Look for a --core-option that fixes the start, or save one with " +
		"`play --frames 0 --save-state FILE` and give every peer --load-state FILE. The later checks started from such a state.",
	checkRollback: "The state lacks something that the game depends on. Only a fix in the core helps.",
	checkRestore:  "A state does not carry the whole game to another process, so a peer that is handed one plays differently.",
	checkSaving:   "Saving changes the game, so peers that save on different frames part, and a match cannot be replayed.",
}

// weigh adds what a failed check means.
func (c *coreSession) weigh(a *Advice, check Check) {
	switch f := check.Finding; {
	case f.Harmless:
	case check.Name == checkSilent:
		c.rules.DrawAll = true
		a.note("Skipping frames changes the game or may do so, so every frame must be drawn.")
	case f.Doubt != "":
		a.lower(Unknown, fmt.Sprintf("The bytes that differ in the %s check may be part of the game: %s. "+
			"A checksum that left them out could hide a desync.", check.Name, f.Doubt))
	case check.Name == checkProcesses && c.erratic:
		a.lower(Unsafe, "The game depends on the clock or on chance as it runs. Look for a --core-option that turns this off.")
	case f.RAMAffected || f.PictureAffected && !onlyShown(check.Divergences):
		a.lower(Unsafe, harms[check.Name])
	case check.Name == checkRestore && onlyShown(check.Divergences):
		a.note("Picture or sound suffers when a state is loaded in a fresh process, as with --load-state.")
	case f.PictureAffected:
		a.lower(Unsafe, fmt.Sprintf("In the %s check the picture differs while the states agree, so players would see different things and no checksum would tell.", check.Name))
	case check.Name == checkRollback || check.Name == checkRestore:
		a.lower(Unsafe, "There is no sound, or the wrong sound, after a load, and every rollback is one. Only a fix in the core helps.")
	default:
		a.lower(Unsafe, fmt.Sprintf("In the %s check the sound is lost or changed, so players would hear different things.", check.Name))
	}
}

// advise weighs the checks, and tries in a match whatever it is about to advise.
func (c *coreSession) advise(ctx context.Context, report *Report) error {
	a := newAdvice()
	report.Advice = a
	for _, admission := range libretro.Admissions(c.quirks) {
		a.note("The core " + admission + ".")
	}
	if c.quirks&host.Incomplete != 0 {
		a.Verdict, a.Safe = Unsafe, false
	}
	for _, check := range report.Checks {
		if check.Finding != nil {
			c.weigh(a, check)
		}
	}
	if !a.Safe {
		return nil
	}
	complete := len(c.trials()) == len(coreTrials)
	if complete {
		if err := c.requireResponse(ctx, a); err != nil {
			return err
		}
		c.requireOutput(a)
	} else {
		a.lower(Unknown, "Only some of the checks were made.")
	}
	reasons := c.settleRules()
	if !complete && report.Passed {
		return nil
	}
	check, err := c.tryMatch(ctx)
	if err != nil {
		return fmt.Errorf("check %s: %w", checkMatch, err)
	}
	if c.record(report, check); check.Verdict == Failed {
		a.lower(Unsafe, "A longer match desyncs, for a reason that the checks did not meet. More --frames may let them find it.")
	} else {
		a.Flags, a.Notes = append(a.Flags, c.rules.Args()...), append(a.Notes, reasons...)
		if c.matchFrames() < trustedMatchFrames && !c.trustShortMatch {
			a.lower(Unknown, fmt.Sprintf("A match of %d frames is too short to trust. Give --match-frames %d or more.", c.matchFrames(), trustedMatchFrames))
		}
	}
	return nil
}

// requireResponse doubts checks in which the inputs did nothing, since a wrong
// guess is then no different from a right one.
func (c *coreSession) requireResponse(ctx context.Context, a *Advice) error {
	if err := c.refreshPlain(ctx); err != nil {
		return err
	}
	found, _, err := c.follow(ctx, wayIdle)
	if found == nil {
		a.lower(Unknown, "The inputs changed nothing in this run, so the checks saw no play. Give more --frames, or a --load-state or --inputs that reach the game.")
	}
	return err
}

// requireOutput doubts checks that had no sound or no motion to lose.
func (c *coreSession) requireOutput(a *Advice) {
	const remedy = " Give more --frames, or a --load-state or --inputs that reach the game."
	var l listener
	for _, level := range c.plain.levels {
		l.hear(level, level)
	}
	if l.judgeStretch(); l.audible == 0 {
		a.lower(Unknown, "The checks heard only silence, so they cannot tell whether a rollback spoils the sound."+remedy)
	}
	if len(slices.Compact(slices.Clone(c.plain.Pictures))) <= 1 {
		a.lower(Unknown, "The picture never changed, so the checks cannot tell whether a rollback spoils it."+remedy)
	}
}

// Unproven reports whether the advice leaves bytes out of checksums without a verdict to back it.
func (a *Advice) Unproven() bool {
	return a != nil && a.Verdict == Unknown && slices.ContainsFunc(a.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--checksum-") })
}

// settleRules joins the rules that were found to those that were given, and
// returns the reasons for the new ones.
func (c *coreSession) settleRules() (reasons []string) {
	found := c.rules.Exclude
	c.rules.Exclude, c.rules.RAMOnly = c.given.Exclude.Union(found...), c.given.RAMOnly
	switch {
	case c.given.RAMOnly:
		c.rules.Exclude = nil
	case c.given.Exclude.Covers(found):
	case tooManyToType(found):
		c.rules.Exclude, c.rules.RAMOnly = nil, true
		return []string{"The game does not depend on the bytes that differ, but they are too many to exclude, so checksum the RAM alone."}
	default:
		return []string{"The game does not depend on the bytes " + found.String() + " of the state, so leave them out of the checksum."}
	}
	return nil
}

// Write prints the advice for a person.
func (a *Advice) Write(w io.Writer) {
	for _, note := range a.Notes {
		fmt.Fprintln(w, note)
	}
	switch {
	case a.Verdict == Unsafe:
		fmt.Fprintln(w, "As it is, this core is not safe for rollback.")
	case a.Verdict == Unknown:
		fmt.Fprintln(w, "The verdict on this core is unknown.")
	case len(a.Flags) == 0:
		fmt.Fprintln(w, "Nothing found stands in the way of rollback.")
	}
	if flags := strings.Join(a.Flags, " "); flags != "" && a.Safe {
		fmt.Fprintln(w, "For matches on this core, use:", flags)
	} else if flags != "" {
		fmt.Fprintln(w, "For what was found so far, use:", flags)
	}
}

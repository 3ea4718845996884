package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// The checks for cores alone. A built-in game saves by copying, declares no
// quirks, and gets no advice to try in a match.
const (
	checkSaving = "saving"
	checkQuirks = "quirks"
	checkMatch  = "match"
)

// coreTrials each change one thing, so that a failure has one cause.
var coreTrials = []trial{
	{name: checkProcesses, claim: "two processes started in different seconds agree"},
	{name: checkSilent, claim: "skipping picture and sound changes nothing"},
	{name: checkRollback, claim: "a state restores fully after frames with wrong inputs"},
	{name: checkRestore, claim: "a state restores fully in a fresh process"},
	{name: checkSaving, claim: "saving a state changes nothing"},
}

// causeOrder is the order in which they run. Saving comes early because every
// check saves, and would take the blame for what that changes.
var causeOrder = []string{checkProcesses, checkSaving, checkSilent, checkRollback, checkRestore}

// coreSession is a job on a core. What one check finds harmless is set aside for
// the next, which would otherwise find it again and give it the wrong cause.
type coreSession struct {
	*session
	// given are the user's settings. The checks look at the bytes that those leave
	// out of checksums too, since a desync may be hiding there.
	given  sim.CoreSettings
	quirks host.Quirks
	// rules are what each new instance gets. They exclude the harmless bytes found.
	rules sim.CoreSettings
	// ignoreState is set when the states of any two runs differ.
	ignoreState bool
	// stale is set when the plain run must be played again.
	stale bool
	// erratic is set when runs differ even from one saved power-on.
	erratic    bool
	plainEnded time.Time
}

func runCore(ctx context.Context, s *session, report Report) (Report, error) {
	given := s.Game.Description.Core.CoreSettings
	given.Options = nil
	c := &coreSession{
		session: s, given: given, quirks: libretro.Quirks(s.Game), rules: sim.CoreSettings{DrawAll: given.DrawAll},
		stale: given.RAMOnly || given.Exclude != nil, plainEnded: time.Now(),
	}
	game := *s.Game
	game.Backend = ruled{s.Game.Backend, &c.rules}
	s.Game = &game
	if err := c.runTrials(ctx, &report); err != nil {
		return report, err
	}
	if c.quirks&host.Incomplete != 0 {
		s.record(&report, Check{Name: checkQuirks, Verdict: Failed, Claim: "the core declares that its states are incomplete"})
	}
	return report, c.advise(ctx, &report)
}

// runTrials runs them in causeOrder, and records them in their own.
func (c *coreSession) runTrials(ctx context.Context, report *Report) error {
	waiting, done := c.trials(), map[string]Check{}
	for _, name := range causeOrder {
		at := slices.Index(namesOf(waiting), name)
		if at < 0 {
			continue
		}
		check, err := c.check(ctx, waiting[at])
		if err != nil {
			return fmt.Errorf("check %s: %w", name, err)
		}
		c.advance(len(c.Inputs))
		for done[name] = check; len(waiting) > 0 && done[waiting[0].name].Name != ""; waiting = waiting[1:] {
			c.record(report, done[waiting[0].name])
		}
	}
	return nil
}

// ruled gives each new instance the rules as they stand.
type ruled struct {
	sim.Backend
	rules *sim.CoreSettings
}

func (r ruled) PowerOn(options sim.Options) (sim.Simulation, error) {
	instance, err := r.Backend.PowerOn(options)
	if err != nil {
		return nil, err
	}
	if err := instance.(*libretro.Instance).SetRules(*r.rules); err != nil {
		_ = instance.Close() // the first error is the cause
		return nil, err
	}
	return instance, nil
}

func (r ruled) Diff(a, b []byte) ([]sim.Difference, error) {
	return libretro.DiffChecked(a, b, *r.rules)
}

func (c *coreSession) check(ctx context.Context, t trial) (Check, error) {
	switch {
	case c.erratic:
		return Check{Name: t.name, Verdict: Skipped, Claim: "two runs differ even from one state, which would hide any other fault"}, nil
	case t.name == checkRestore && c.quirks&host.SingleSession != 0:
		return Check{Name: t.name, Verdict: Skipped, Claim: "the core declares that a state loads only in the session that saved it"}, nil
	}
	if err := c.refreshPlain(ctx); err != nil {
		return Check{}, err
	}
	found, soundSpoilt, err := c.follow(ctx, t.name)
	check := Check{Name: t.name, Verdict: Passed, Claim: t.claim, Divergences: found}
	if err != nil || found == nil {
		return check, err
	}
	if len(found) == 1 && found[0].Part == partSound && !soundSpoilt {
		// Resamplers and filters are commonly left out of a state, and decide nothing.
		check.Claim += fmt.Sprintf(" (but for the sound's exact samples, from frame %d)", found[0].Frame)
		return check, nil
	}
	s := c.newSurveyor(t.name, found, soundSpoilt)
	if err := s.survey(ctx); err != nil {
		return check, err
	}
	if s.finding.Harmless && (c.given.RAMOnly || c.given.Exclude.Covers(s.ranges)) {
		check.Claim, check.Divergences = t.claim+" (but for harmless bytes that the checksum leaves out)", nil
	} else {
		check.Verdict, check.Finding = Failed, s.finding
		if check.Explanation, err = s.explain(); err != nil {
			return check, err
		}
		check.Explanation.Suggest("repeat it", slices.Concat(c.Repeat, []string{"--check", t.name})...)
	}
	if s.finding.Harmless {
		c.rules.Exclude, c.stale = c.rules.Exclude.Union(s.ranges...), true
	} else if t.name == checkProcesses && !onlyShown(found) {
		err = c.pinStart(ctx)
	}
	return check, err
}

func (c *coreSession) refreshPlain(ctx context.Context) (err error) {
	if c.stale {
		c.plain, _, err = c.runner(1, plainWay, len(c.Inputs)).play(ctx)
		c.stale, c.plainEnded = false, time.Now()
	}
	return err
}

// pinStart makes every later run start from one saved state, and sees whether
// that is enough for two to agree.
func (c *coreSession) pinStart(ctx context.Context) (err error) {
	if c.quirks&host.SingleSession != 0 {
		c.erratic = true
		return nil
	}
	if _, c.Game.Start.State, err = (runner{game: c.Game}).play(ctx); err != nil {
		return err
	}
	c.stale = true
	if err := c.refreshPlain(ctx); err != nil {
		return err
	}
	found, _, err := c.follow(ctx, checkProcesses)
	c.erratic = slices.ContainsFunc(found, Divergence.isHarmful)
	c.ignoreState = !c.erratic && slices.ContainsFunc(found, Divergence.isCoreState)
	return err
}

func (d Divergence) isHarmful() bool   { return d.Part == host.RAMPart || d.Part == partPicture }
func (d Divergence) isCoreState() bool { return d.Part == host.StatePart }

// awaitNextSecond returns when time() in C is past what it was at a moment.
func awaitNextSecond(ctx context.Context, moment time.Time) error {
	const coarseClockLag = 20 * time.Millisecond
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(moment.Truncate(time.Second).Add(time.Second + coarseClockLag))):
	}
	return ctx.Err()
}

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

// checkSaving is for cores alone: a built-in game saves by copying.
const checkSaving = "saving"

// coreTrials each change one thing, so that a failure has one cause.
var coreTrials = []trial{
	{name: checkProcesses, claim: "two processes started in different seconds agree"},
	{name: checkSilent, claim: "skipping picture and sound changes nothing"},
	{name: checkRollback, claim: "a state restores fully after frames with wrong inputs"},
	{name: checkRestore, claim: "a state restores fully in a fresh process"},
	{name: checkSaving, claim: "saving a state changes nothing"},
}

// coreSession is a job on a core. What one check finds is set aside for the
// next, which would otherwise find it again and give it the wrong cause.
type coreSession struct {
	*session
	// excluded are the user's ranges and the harmless ones found.
	excluded sim.ByteRanges
	// ignoreState is set once harmless differences are too many to exclude.
	ignoreState bool
	// stale is set when the plain run must be played again.
	stale bool
	// erratic is set when runs differ even from one saved power-on.
	erratic    bool
	plainEnded time.Time
}

func runCore(ctx context.Context, s *session, report Report) (Report, error) {
	c := &coreSession{session: s, excluded: s.Game.Description.Core.Exclude, plainEnded: time.Now()}
	game := *s.Game
	game.Backend = excluding{s.Game.Backend, &c.excluded}
	s.Game = &game
	for _, t := range s.trials() {
		check, err := c.check(ctx, t)
		if err != nil {
			return report, fmt.Errorf("check %s: %w", t.name, err)
		}
		s.advance(len(s.Inputs))
		s.record(&report, check)
	}
	report.Advice = c.advise(report)
	return report, nil
}

// excluding gives each new instance the ranges found so far.
type excluding struct {
	sim.Backend
	ranges *sim.ByteRanges
}

func (e excluding) PowerOn(options sim.Options) (sim.Simulation, error) {
	instance, err := e.Backend.PowerOn(options)
	if err != nil {
		return nil, err
	}
	if err := instance.(*libretro.Instance).Exclude(*e.ranges); err != nil {
		_ = instance.Close() // the first error is the cause
		return nil, err
	}
	return instance, nil
}

func (c *coreSession) check(ctx context.Context, t trial) (Check, error) {
	if c.erratic {
		return Check{Name: t.name, Verdict: Skipped, Claim: "two runs differ even from one state, which would hide any other fault"}, nil
	}
	if err := c.refreshPlain(ctx); err != nil {
		return Check{}, err
	}
	found, err := c.follow(ctx, t.name)
	check := Check{Name: t.name, Verdict: Passed, Claim: t.claim, Divergences: found}
	if err != nil || found == nil {
		return check, err
	}
	if len(found) == 1 && found[0].Part == partSound {
		// Resamplers and filters are commonly left out of a state, and decide nothing.
		check.Claim += fmt.Sprintf(" (but for the sound, from frame %d)", found[0].Frame)
		return check, nil
	}
	check.Verdict, check.Finding = Failed, c.newFinding(t.name, found)
	if check.Explanation, err = c.survey(ctx, t.name, found, check.Finding); err != nil {
		return check, err
	}
	check.Explanation.Suggest("repeat it", slices.Concat(c.Repeat, []string{"--check", t.name})...)
	if t.name == checkProcesses && !check.Finding.Harmless && !onlyShown(found) {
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
	if _, c.Game.Start.State, err = (runner{game: c.Game}).play(ctx); err != nil {
		return err
	}
	c.stale = true
	if err := c.refreshPlain(ctx); err != nil {
		return err
	}
	found, err := c.follow(ctx, checkProcesses)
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

// againstCore judges each part alone: two builds of a core may lay their states
// out differently, and still play the same game.
func againstCore(s *session, report Report, theirs *Fingerprint) Report {
	found := compare(s.plain, &theirs.trace, false)
	build := "the same build"
	if s.Game.Description.Core.SHA256 != theirs.Game.Core.SHA256 {
		build = "another build"
	}
	for _, part := range []string{host.StatePart, host.RAMPart, partPicture, partSound} {
		check := Check{Name: part, Verdict: Passed, Claim: fmt.Sprintf("agrees with %s of the core, on %s", build, theirs.host())}
		switch at := slices.IndexFunc(found, func(d Divergence) bool { return d.Part == part }); {
		case at >= 0:
			check.Verdict, check.Divergences = Failed, found[at:at+1]
			check.Claim = fmt.Sprintf("differs at frame %d from %s of the core, on %s", found[at].Frame, build, theirs.host())
		case Divergence{Part: part}.isState() && s.plain.column(part) == nil:
			check.Verdict, check.Claim = Skipped, "the core does not show it, or the checksum leaves it out"
		}
		s.record(&report, check)
	}
	switch {
	case slices.ContainsFunc(found, Divergence.isHarmful):
		report.Advice = &Advice{Notes: []string{"The two play different games: a match between them would desync."}}
	case slices.ContainsFunc(found, Divergence.isCoreState) && s.plain.column(host.RAMPart) != nil:
		report.Advice = &Advice{Safe: true, Flags: []string{"--checksum-ram"}, Notes: []string{"The states differ, but RAM and picture do not."}}
	}
	return report
}

func (t *trace) column(part string) words {
	if i := slices.IndexFunc(t.Chips, func(c chipColumn) bool { return c.Name == part }); i >= 0 {
		return t.Chips[i].Sums
	}
	return nil
}

package verify

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
)

// A trial is a check before it is run. Each but golden and ram-fill holds one way against the plain one.
type trial struct {
	name, claim string
	way         way
}

const (
	checkProcesses = "processes"
	checkReference = "reference"
	checkGolden    = "golden"
	checkSilent    = "silent"
	checkRollback  = "rollback"
	checkRestore   = "restore"
	checkFill      = "ram-fill"
)

var trials = []trial{
	{checkProcesses, "two separate processes agree", plainWay},
	{checkSilent, "drawn and silent frames agree", silentWay},
	{checkReference, "fast and reference mode agree", referenceWay},
	{checkRollback, "sync test: every frame agrees after wrong inputs and a rollback", rollbackWay},
	{checkRestore, "sync test: every frame agrees when restored into a fresh machine", restoreWay},
	{checkFill, "the game does not depend on what RAM holds at power-on", plainWay},
	{checkGolden, "this build agrees with the golden fingerprint", plainWay},
}

// CheckNames lists the checks in the order in which they are reported.
func CheckNames() []string { return namesOf(trials) }

func namesOf(list []trial) (names []string) {
	for _, t := range list {
		names = append(names, t.name)
	}
	return names
}

func (s *session) try(ctx context.Context, t trial) (Check, error) {
	frames := len(s.Inputs)
	switch {
	case t.name == checkGolden:
		defer s.advance(frames)
		return s.tryGolden(ctx, t)
	case t.name == checkFill:
		return s.tryFills(ctx, t)
	case t.name == checkReference && !s.Game.HasReference:
		s.advance(frames)
		return Check{Name: t.name, Verdict: Skipped, Claim: "this game has no reference mode"}, nil
	}
	other, _, err := s.playOther(ctx, t, frames, s.advance)
	if errors.Is(err, syscall.ENOEXEC) {
		return Check{Name: t.name, Verdict: Skipped, Claim: "this system cannot start the program itself, as under qemu-user; use --write and then --against"}, nil
	}
	if lack, ok := errors.AsType[sim.Lack](err); ok {
		return Check{Name: t.name, Verdict: Skipped, Claim: lack.Error()}, nil
	}
	if err != nil {
		return Check{}, err
	}
	check := Check{Name: t.name, Verdict: Passed, Claim: t.claim}
	if check.Divergences = compare(s.plain, other, t.way.prepare != nil); check.Divergences == nil {
		return check, nil
	}
	check.Verdict = Failed
	if check.Explanation, err = s.explain(ctx, t, check.Divergences); err != nil {
		return Check{}, err
	}
	check.Explanation.Suggest("repeat it", slices.Concat(s.Repeat, []string{"--check", t.name})...)
	return check, nil
}

// playOther plays the first frames in the trial's way, and counts them.
func (s *session) playOther(ctx context.Context, t trial, frames int, count func(frames int)) (*trace, []byte, error) {
	r := s.runner(2, t.way, frames)
	if t.name == checkProcesses {
		defer count(frames)
		return r.playElsewhere(ctx, s.Child)
	}
	r.ran = func() { count(1) }
	return r.play(ctx)
}

// explain plays both sides again up to the first frame that differs, to get
// their states.
func (s *session) explain(ctx context.Context, t trial, found []Divergence) (*desync.Explanation, error) {
	sides := [2]string{"plain run", t.name + " run"}
	frame, chips := firstState(found)
	if chips == nil {
		return outline(sides, found), nil
	}
	_, plain, err := s.runner(1, plainWay, frame).play(ctx)
	if err != nil {
		return nil, err
	}
	if plain == nil {
		return outline(sides, found), nil
	}
	_, other, err := s.playOther(ctx, t, frame, func(int) {})
	if err != nil {
		return nil, err
	}
	if slices.Equal(plain, other) {
		e := outline(sides, found)
		e.Notef("the difference did not come back on a second try, so the game depends on more than its inputs")
		return e, nil
	}
	folder, err := s.Folder()
	if err != nil {
		return nil, err
	}
	e, err := desync.Explain(s.Game, desync.Pair{Frame: frame, Sides: sides, Files: [2][]byte{plain, other}}, folder)
	if err != nil {
		return nil, err
	}
	return e, e.FindWriters(ctx, sides[0], s.Game, s.Inputs[:frame])
}

// outline explains as far as two traces can.
func outline(sides [2]string, found []Divergence) *desync.Explanation {
	frame, chips := firstState(found)
	if chips == nil {
		e := desync.Between(sides, found[0].Frame-1, found[0].Frame, []string{found[0].Part})
		e.Notef("every state agrees, so a match would stay in step; only what is shown or heard differs")
		return e
	}
	e := desync.Between(sides, frame-1, frame, chips)
	for _, d := range found {
		if !slices.Contains(chips, d.Part) {
			e.Notef("  %s differs from frame %d", d.Part, d.Frame)
		}
	}
	return e
}

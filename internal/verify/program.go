package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
)

// A game that is another program is played in ways that each differ from the plain
// run in one thing, so that the way which fails names the cause.

var programTrials = []trial{
	{name: checkProcesses, claim: "two separate processes agree"},
	{name: checkSilent, claim: "drawn and silent frames agree"},
	{name: checkRollback, claim: "sync test: every frame agrees after wrong inputs and a rollback"},
	{name: checkRestore, claim: "sync test: every frame agrees when exported to another process"},
	{name: checkHash, claim: "the hash changes with the state"},
}

// A Cause is why a program is not safe for rollback.
type Cause string

// The causes.
const (
	Nondeterministic Cause = "nondeterministic"
	DependsOnDrawing Cause = "depends-on-drawing"
	NotSaved         Cause = "not-saved"
	NotExported      Cause = "not-exported"
	// WrongSlotHash is a "hash SLOT" that is not the hash of the state that was saved.
	WrongSlotHash Cause = "wrong-slot-hash"
	// NotHashed is a field that changes while the hash does not.
	NotHashed Cause = "not-hashed"
)

// Diagnosis is what a failed check found in a program.
type Diagnosis struct {
	Cause Cause `json:"cause"`
	Frame int   `json:"frame"`
	// Fields differ on that frame, if the program names any.
	Fields []string `json:"fields,omitempty"`
	// Source is the likely one of nondeterminism, if the values tell.
	Source Source `json:"source,omitempty"`
}

var causeWords = map[Cause]struct{ verdict, advice string }{
	Nondeterministic: {"plain nondeterminism", "a frame must depend on nothing but the state and the inputs"},
	DependsOnDrawing: {"state depends on drawing", "a rollback re-runs frames unseen, so drawing must change nothing that a step reads or the hash covers"},
	NotSaved:         {"state is not saved", "make save keep it and load restore it, or work it out again after a load"},
	NotExported:      {"state is not exported", "make export and import carry it, or work it out again after an import"},
	WrongSlotHash:    {"a slot's hash is wrong", "`hash SLOT` must give the hash that the state had when it was saved"},
}

// clockTick is the coarsest in which a game is likely to read the time. Runs lie so far apart.
const clockTick = 1100 * time.Millisecond

func runProgram(ctx context.Context, s *session) (Report, error) {
	s.diary = newDiary()
	report, err := s.begin(ctx)
	if err = errors.Join(err, s.diary.finish()); err != nil {
		return report, err
	}
	if err := wait(ctx, clockTick); err != nil {
		return report, err
	}
	random := false
	for _, t := range s.trials() {
		check := Check{Name: t.name, Verdict: Skipped, Claim: "nothing else can be told while the game is nondeterministic"}
		if !random {
			if check, err = s.tryProgram(ctx, t); err != nil {
				return report, fmt.Errorf("check %s: %w", t.name, err)
			}
			random = check.Diagnosis != nil && check.Diagnosis.Cause == Nondeterministic
		}
		s.advance(len(s.Inputs))
		s.record(&report, check)
	}
	return report, nil
}

func wait(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(span):
	}
	return ctx.Err()
}

func (s *session) tryProgram(ctx context.Context, t trial) (Check, error) {
	if err := s.Game.Needs(t.name == checkRestore, sim.NoStateFiles); err != nil {
		return Check{Name: t.name, Verdict: Skipped, Claim: err.Error()}, nil
	}
	check := Check{Name: t.name, Verdict: Passed, Claim: t.claim}
	if t.name == checkHash {
		return s.tryHash(ctx, check)
	}
	found, other, err := s.follow(ctx, t.name, len(s.Inputs))
	if err != nil {
		return check, err
	}
	if found == nil {
		if t.name == checkProcesses {
			warnOfPictures(&check, compare(s.plain, other, false))
		}
		return check, nil
	}
	if found.cause != Nondeterministic {
		if found, err = s.confirm(ctx, t.name, found); err != nil {
			return check, err
		}
	}
	check.Verdict, check.Divergences = Failed, []Divergence{{sim.WholeState, found.frame}}
	check.Explanation, check.Diagnosis = found.explain()
	if found.cause == Nondeterministic && s.Fault == nil {
		source, evidence, err := s.traceSource(ctx, found)
		if err != nil {
			return check, err
		}
		check.Diagnosis.Source = source
		check.Explanation.Notef("%s", evidence)
	}
	check.Explanation.Notef("%s", causeWords[found.cause].advice)
	check.Explanation.Suggest("repeat it", slices.Concat(s.Repeat, []string{"--check", t.name})...)
	return check, nil
}

// warnOfPictures is for a game whose states agree. Its sparks may fly as they like.
func warnOfPictures(check *Check, found []Divergence) {
	if len(found) > 0 {
		check.Verdict, check.Divergences = Warned, found
		check.Claim = fmt.Sprintf("two processes agree on every state, but not on the picture of frame %d, so --visual counts too many wrong pixels", found[0].Frame)
	}
}

// confirm keeps a way from being blamed for chance: its fault must come again just
// so, and a plain run must still agree with the first.
func (s *session) confirm(ctx context.Context, name string, found *parting) (*parting, error) {
	frames := min(found.frame+1, len(s.Inputs))
	if s.Fault == nil { // which damages that run too
		if plain, _, err := s.follow(ctx, checkProcesses, frames); plain != nil || err != nil {
			return plain, err
		}
	}
	again, _, err := s.follow(ctx, name, frames)
	if err == nil && (again == nil || again.frame != found.frame) {
		found.cause = Nondeterministic
	}
	return found, err
}

func (p *parting) explain() (*desync.Explanation, *Diagnosis) {
	differences := p.differences()
	e := &desync.Explanation{Sides: p.sides, Frames: &desync.Range{From: p.frame, To: p.frame}}
	e.Summary = fmt.Sprintf("%s, at frame %d%s", causeWords[p.cause].verdict, p.frame, desync.NameFirst(differences))
	e.Differences = differences[:min(len(differences), desync.ListedDifferences)]
	if more := len(differences) - len(e.Differences); more > 0 {
		e.Notef("  and %d more", more)
	}
	d := &Diagnosis{Cause: p.cause, Frame: p.frame}
	switch fields := p.fields(); {
	case p.cause == WrongSlotHash:
	case fields != nil:
		for _, field := range fields[:len(e.Differences)] {
			d.Fields = append(d.Fields, field.Field)
		}
		if p.want.Hash == p.got.Hash {
			e.Notef("the hashes agree there, so peers would notice late or never; if no step reads the field, leave it out of `fields`")
		}
	case p.want.Fields == nil:
		e.Notef("a game that declares `can fields` is told which variable it is")
	default:
		e.Notef("every field agrees, so the hash covers something that `fields` leaves out, such as padding or a pointer")
	}
	return e, d
}

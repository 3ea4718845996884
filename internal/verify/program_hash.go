package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
)

// checkHash asks whether a program's hash could show a desync at all. Peers have nothing else.
const checkHash = "hash"

// maxFlips bounds the fields that are flipped, since each costs a hash of the whole state.
const maxFlips = 1000

func (s *session) tryHash(ctx context.Context, check Check) (Check, error) {
	moves, missed, err := s.readHashes()
	if err == nil && moves && missed == nil {
		missed, err = s.flipFields(ctx)
	}
	const named = 5
	fields := missed[:min(len(missed), named)]
	names := strings.Join(fields, ", ")
	if len(missed) > named {
		names += fmt.Sprintf(" and %d more", len(missed)-named)
	}
	switch {
	case !moves && missed != nil:
		check.Verdict, check.Claim = Failed, "the hash never changes, though "+names+" did, so no desync could be noticed: hash the whole state"
		check.Diagnosis = &Diagnosis{Cause: NotHashed, Fields: fields}
	case !moves:
		check.Verdict, check.Claim = Warned, "the hash never changes, so the other checks prove nothing: hash the whole state, and give inputs that reach play"
	case missed != nil:
		check.Verdict, check.Claim = Warned, "the hash misses a change to "+names+", so peers would notice a desync there late or never: hash whatever a step reads"
		check.Diagnosis = &Diagnosis{Cause: NotHashed, Fields: fields}
	}
	return check, err
}

// readHashes says whether the plain run's hash ever moved, and which fields first moved without it.
func (s *session) readHashes() (moves bool, missed []string, err error) {
	next, done := s.diary.read()
	defer done()
	before, err := next()
	for frame := 0; frame < len(s.Inputs) && err == nil; frame++ {
		var after sight
		if after, err = next(); after.Hash != before.Hash {
			moves = true
		} else if missed == nil {
			for _, difference := range external.DiffFields(before.Fields, after.Fields) {
				missed = append(missed, difference.Field)
			}
		}
		before = after
	}
	return moves, missed, err
}

// flipFields gives the fields of the last state whose lowest bit the hash does not depend on.
func (s *session) flipFields(ctx context.Context) (missed []string, err error) {
	if s.Game.Needs(true, sim.NoBitFlips) != nil {
		return nil, nil
	}
	instance, err := s.Game.New(sim.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	for _, inputs := range s.frames(len(s.Inputs)) {
		if err := errors.Join(ctx.Err(), sim.Play(instance, inputs, false)); err != nil {
			return nil, err
		}
	}
	last, err := see(instance)
	if err != nil {
		return nil, err
	}
	game, _ := sim.Optional[*external.Instance](instance)
	for fields := range slices.Chunk(last.Fields, len(last.Fields)/maxFlips+1) {
		hash, err := game.HashFlipped(fields[0].Name)
		// A sound game may not survive a state that it could never reach.
		if _, died := errors.AsType[*program.Error](err); died || ctx.Err() != nil {
			break
		}
		if err == nil && hash == last.Hash {
			missed = append(missed, program.Printable(fields[0].Name))
		}
	}
	return missed, ctx.Err()
}

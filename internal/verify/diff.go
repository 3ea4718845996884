package verify

import (
	"cmp"
	"context"
	"fmt"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/store"
)

// Diff compares two state files, two runs or two fingerprints, and lists at
// most limit differences.
func Diff(ctx context.Context, pathA, pathB string, limit int) (desync.Comparison, error) {
	kindA, errA := comparableKind(pathA)
	kindB, errB := comparableKind(pathB)
	switch err := cmp.Or(errA, errB); {
	case err != nil:
		return desync.Comparison{}, err
	case kindA != kindB:
		return desync.Comparison{}, fmt.Errorf("%s looks like %s and %s like %s: give two of a kind", pathA, kindA, pathB, kindB)
	case kindA == store.KindRun:
		return desync.DiffRuns(ctx, pathA, pathB, limit)
	case kindA == store.KindFingerprint:
		return diffFingerprints(pathA, pathB)
	}
	return desync.DiffStates(pathA, pathB, limit)
}

// comparableKind says which of the three kinds a path is to be read as.
func comparableKind(path string) (store.Kind, error) {
	switch kind, err := store.KindOf(path); {
	case err != nil || kind == store.KindState || kind == store.KindFingerprint:
		return kind, err
	case kind.IsMatch():
		return store.KindRun, nil
	case kind == store.KindOther: // a pipe may bring a state, and its reader names any other file
		return store.KindState, nil
	default:
		return kind, fmt.Errorf("%s is %s: give a run, a state file or a fingerprint", path, kind)
	}
}

func diffFingerprints(pathA, pathB string) (desync.Comparison, error) {
	a, err := ReadFingerprint(pathA)
	if err != nil {
		return desync.Comparison{}, err
	}
	b, err := ReadFingerprint(pathB)
	if err != nil {
		return desync.Comparison{}, err
	}
	revision, err := a.Game.MatchAnyRevision(b.Game)
	if err != nil {
		return desync.Comparison{}, err
	}
	if e := desync.OtherInputs(a.Frames(), b.Frames(), a.Game); e != nil {
		return desync.Comparison{Explanation: e}, nil
	}
	if found := compare(&a.trace, &b.trace, false); found != nil {
		return desync.Comparison{Explanation: outline(desync.AB, found)}, revision
	}
	return desync.Agreement(fmt.Sprintf("A and B agree on all %d frames that both have", min(len(a.Inputs), len(b.Inputs)))), nil
}

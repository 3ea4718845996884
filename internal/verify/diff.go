package verify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/desync"
)

// The things that Diff compares.
const (
	kindState       = "a state file"
	kindRun         = "a run"
	kindFingerprint = "a fingerprint"
)

// Diff compares two state files, two runs or two fingerprints, and lists at
// most limit differences.
func Diff(ctx context.Context, pathA, pathB string, limit int) (desync.Comparison, error) {
	kindA, err := kindOf(pathA)
	if err != nil {
		return desync.Comparison{}, err
	}
	kindB, err := kindOf(pathB)
	switch {
	case err != nil:
		return desync.Comparison{}, err
	case kindA != kindB:
		return desync.Comparison{}, fmt.Errorf("%s looks like %s and %s like %s: give two of a kind", pathA, kindA, pathB, kindB)
	case kindA == kindRun:
		return desync.DiffRuns(ctx, pathA, pathB, limit)
	case kindA == kindFingerprint:
		return diffFingerprints(pathA, pathB)
	}
	return desync.DiffStates(pathA, pathB, limit)
}

// kindOf tells by the contents: a log and a fingerprint are both compressed JSON
// that begins with its type.
func kindOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return kindRun, err
	}
	text, err := zstd.NewReader(file, zstd.WithDecoderMaxMemory(maxFingerprintBytes))
	if err != nil {
		return "", err
	}
	defer text.Close()
	const headBytes = 64
	head, _ := io.ReadAll(io.LimitReader(text, headBytes)) // what is not zstd gives nothing
	switch {
	case bytes.Contains(head, []byte(fingerprintType)):
		return kindFingerprint, nil
	case bytes.HasPrefix(head, []byte("{")):
		return kindRun, nil
	}
	return kindState, nil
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
	if err := a.Game.Match(b.Game); err != nil {
		return desync.Comparison{}, err
	}
	if e := desync.OtherInputs(a.Script(), b.Script()); e != nil {
		return desync.Comparison{Explanation: e}, nil
	}
	if found := compare(&a.trace, &b.trace, false); found != nil {
		return desync.Comparison{Explanation: outline(desync.AB, found)}, nil
	}
	return desync.Agreement(fmt.Sprintf("A and B agree on all %d frames that both have", min(len(a.Inputs), len(b.Inputs)))), nil
}

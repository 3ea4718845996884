package machine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// Difference is a field, or a stretch of an array, in which two states differ.
type Difference struct {
	// Chip is the name that Snapshot.Chips gives it.
	Chip string
	// Path names the field, or the stretch's first element, as FlipBit takes it.
	Path string
	// Index is the stretch's first element, and Count its length: 0 and 1 for a single field.
	Index, Count int
	// A and B are the two values at Path.
	A, B uint64
}

// DiffStateFiles lists where two state files of the same cartridge and machine revision differ, in the state's order.
func DiffStateFiles(a, b []byte) ([]Difference, error) {
	headerA, valuesA, err := parseStateFile(a)
	if err != nil {
		return nil, fmt.Errorf("the first state: %w", err)
	}
	headerB, valuesB, err := parseStateFile(b)
	if err != nil {
		return nil, fmt.Errorf("the second state: %w", err)
	}
	if headerA.Revision != headerB.Revision {
		return nil, fmt.Errorf("the states are of machine revisions %d and %d, so they cannot be compared: make both with one build", headerA.Revision, headerB.Revision)
	}
	if err := headerB.Identity.mismatch(headerA.Identity); err != nil {
		return nil, fmt.Errorf("the second state does not go with the first: %w", err)
	}
	errShape := errors.New("the states have different fields: make both with one build")
	if len(valuesA) != len(valuesB) {
		return nil, errShape
	}
	var differences []Difference
	for i, x := range valuesA {
		y := valuesB[i]
		if x.Name != y.Name || x.Width != y.Width || x.Len() != y.Len() {
			return nil, errShape
		}
		differences = appendDifferences(differences, x, y)
	}
	return differences, nil
}

func appendDifferences(differences []Difference, a, b state.Value) []Difference {
	chip, _, _ := strings.Cut(a.Name, ".")
	for i := 0; i < a.Len(); i++ {
		if a.At(i) == b.At(i) {
			continue
		}
		d := Difference{Chip: chip, Path: a.Name, Index: i, A: a.At(i), B: b.At(i)}
		if a.Array {
			d.Path = fmt.Sprintf("%s[%#x]", a.Name, i)
		}
		for i < a.Len() && a.At(i) != b.At(i) {
			i++
		}
		d.Count = i - d.Index
		differences = append(differences, d)
	}
	return differences
}

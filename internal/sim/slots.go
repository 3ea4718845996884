package sim

import "fmt"

// Slots holds the snapshots of a game that runs in this process.
type Slots[Snapshot any] struct{ saved []*Snapshot }

// ForSave returns the snapshot to overwrite, which create makes on first use.
func (s *Slots[Snapshot]) ForSave(slot int, create func() *Snapshot) (*Snapshot, error) {
	if slot < 0 {
		return nil, fmt.Errorf("cannot save to slot %d", slot)
	}
	for slot >= len(s.saved) {
		s.saved = append(s.saved, nil)
	}
	if s.saved[slot] == nil {
		s.saved[slot] = create()
	}
	return s.saved[slot], nil
}

// Saved returns a snapshot that was saved before.
func (s *Slots[Snapshot]) Saved(slot int) (*Snapshot, error) {
	if slot < 0 || slot >= len(s.saved) || s.saved[slot] == nil {
		return nil, fmt.Errorf("slot %d holds no state", slot)
	}
	return s.saved[slot], nil
}

package sim

import "fmt"

// Slots holds the snapshots of a game that runs in this process.
type Slots[Snapshot any] struct{ saved []*Snapshot }

// Held returns the snapshot in a slot, or nil if none was saved there.
func (s *Slots[Snapshot]) Held(slot int) *Snapshot {
	if uint(slot) < uint(len(s.saved)) {
		return s.saved[slot]
	}
	return nil
}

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
	if s.Held(slot) == nil {
		return nil, fmt.Errorf("slot %d holds no state", slot)
	}
	return s.saved[slot], nil
}

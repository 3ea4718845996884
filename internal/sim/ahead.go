package sim

import "cmp"

// RunAhead wraps an instance so that each frame shown has the picture and sound of
// so many frames later, if every pad stayed as it is. The state is what it would be without.
// The bits of once in player 1's first word, such as reset, are not held.
func RunAhead(instance Instance, frames int, once uint16) Instance {
	if frames <= 0 {
		return instance
	}
	return &ahead{Instance: instance, frames: frames, once: once}
}

// ahead keeps slot 0 for itself, and moves its user's slots up by one.
type ahead struct {
	Instance
	frames int
	once   uint16
	row    []uint16
}

const aheadSlot = 0

func moved(slot int) int {
	if slot < 0 {
		return slot
	}
	return slot + 1
}

func (a *ahead) Advance(inputs Inputs, shown bool) error {
	if err := a.Instance.Advance(inputs, false); err != nil || !shown {
		return err
	}
	inputs[0] &^= a.once
	return a.peek(func(shown bool) error { return a.Instance.Advance(inputs, shown) })
}

func (a *ahead) AdvanceWide(row []uint16, shown bool) error {
	if err := a.Instance.AdvanceWide(row, false); err != nil || !shown {
		return err
	}
	a.row = append(a.row[:0], row...)
	a.row[0] &^= a.once
	return a.peek(func(shown bool) error { return a.Instance.AdvanceWide(a.row, shown) })
}

func (a *ahead) peek(advance func(shown bool) error) error {
	err := a.Instance.Save(aheadSlot)
	for left := a.frames; left > 0 && err == nil; left-- {
		err = advance(left == 1)
	}
	return cmp.Or(err, a.Instance.Load(aheadSlot))
}

func (a *ahead) Save(slot int) error               { return a.Instance.Save(moved(slot)) }
func (a *ahead) Load(slot int) error               { return a.Instance.Load(moved(slot)) }
func (a *ahead) Checksum(slot int) (uint64, error) { return a.Instance.Checksum(moved(slot)) }
func (a *ahead) Export(slot int) ([]byte, error)   { return a.Instance.Export(moved(slot)) }
func (a *ahead) Chips(slot int) ([]ChipSum, error) { return a.Instance.Chips(moved(slot)) }
func (a *ahead) Report(slot int) ([]byte, error)   { return StateFile(a.Instance, moved(slot)) }
func (a *ahead) StandsBefore(frame int)            { TellFrame(a.Instance, frame) }
func (a *ahead) Unwrap() Simulation                { return a.Instance }

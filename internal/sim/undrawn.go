package sim

// Undrawn wraps an instance that nobody looks at, so that all its frames are silent.
func Undrawn(instance Instance) Instance { return undrawn{instance} }

type undrawn struct{ Instance }

func (u undrawn) Advance(inputs Inputs, _ bool) error    { return u.Instance.Advance(inputs, false) }
func (u undrawn) AdvanceWide(row []uint16, _ bool) error { return u.Instance.AdvanceWide(row, false) }
func (u undrawn) StandsBefore(frame int)                 { TellFrame(u.Instance, frame) }
func (u undrawn) Unwrap() Simulation                     { return u.Instance }

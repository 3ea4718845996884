package sim

// Watch wraps an instance that is before frame 0. After each frame, re-run ones
// included, it calls reached with the number of the frame that comes next.
func Watch(instance Instance, reached func(frame int) error) Instance {
	return &watched{Instance: instance, reached: reached, saved: map[int]int{}}
}

// WatchBefore is Watch, but calls before ahead of each frame, with that frame's number.
func WatchBefore(instance Instance, before func(frame int) error) Instance {
	return &watched{Instance: instance, before: before, saved: map[int]int{}}
}

// A FrameCounter is a wrapper that counts frames, or wraps one that does. It loses
// count at an Import, so SessionBatch keeps telling it.
type FrameCounter interface {
	// StandsBefore names the frame that the running state is to play next.
	StandsBefore(frame int)
}

// TellFrame passes StandsBefore on to an instance, if it counts frames.
func TellFrame(instance Instance, frame int) {
	if counter, ok := instance.(FrameCounter); ok {
		counter.StandsBefore(frame)
	}
}

func (w *watched) StandsBefore(frame int) {
	w.frame = frame
	TellFrame(w.Instance, frame)
}

type watched struct {
	Instance
	before, reached func(frame int) error // either may be nil
	frame           int
	saved           map[int]int // the frame of each slot
}

func (w *watched) Advance(inputs Inputs, shown bool) error {
	return w.run(func() error { return w.Instance.Advance(inputs, shown) })
}

func (w *watched) AdvanceWide(row []uint16, shown bool) error {
	return w.run(func() error { return w.Instance.AdvanceWide(row, shown) })
}

func (w *watched) run(advance func() error) error {
	if w.before != nil {
		if err := w.before(w.frame); err != nil {
			return err
		}
	}
	if err := advance(); err != nil {
		return err
	}
	if w.frame++; w.reached == nil {
		return nil
	}
	return w.reached(w.frame)
}

func (w *watched) Save(slot int) error {
	w.saved[slot] = w.frame
	return w.Instance.Save(slot)
}

func (w *watched) Load(slot int) error {
	w.frame = w.saved[slot]
	return w.Instance.Load(slot)
}

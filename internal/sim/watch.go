package sim

// Watch wraps an instance that is before frame 0. After each frame, re-run ones
// included, it calls reached with the number of the frame that comes next.
func Watch(instance Instance, reached func(frame int) error) Instance {
	return &watched{Instance: instance, reached: reached, saved: map[int]int{}}
}

type watched struct {
	Instance
	reached func(frame int) error
	frame   int
	saved   map[int]int // the frame of each slot
}

func (w *watched) Advance(inputs Inputs, shown bool) error {
	return w.ran(w.Instance.Advance(inputs, shown))
}

func (w *watched) AdvanceWide(row []uint16, shown bool) error {
	return w.ran(w.Instance.AdvanceWide(row, shown))
}

func (w *watched) ran(err error) error {
	if err != nil {
		return err
	}
	w.frame++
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

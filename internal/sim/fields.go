package sim

// Field is one named number of a game's state, such as fighter1.health.
type Field struct {
	Name  string
	Value int64
}

// A FieldReader is a Simulation that names the numbers in its state. Find it with Optional.
type FieldReader interface {
	// Fields are those of the running state, in a fixed order.
	Fields() ([]Field, error)
}

// A Wrapper adds to a simulation, and lets Optional see through it.
type Wrapper interface {
	Unwrap() Simulation
}

// Optional finds a capability that no Instance promises, in a simulation or in what it wraps.
func Optional[Capability any](s Simulation) (own Capability, found bool) {
	for {
		if own, found = s.(Capability); found {
			return own, true
		}
		wrapper, wraps := s.(Wrapper)
		if !wraps {
			return own, false
		}
		s = wrapper.Unwrap()
	}
}

func (c *completed) Unwrap() Simulation      { return c.Simulation }
func (c completedRemote) Unwrap() Simulation { return c.Instance }
func (w *watched) Unwrap() Simulation        { return w.Instance }

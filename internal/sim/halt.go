package sim

// A Halter is a Simulation that can tell when its program has crashed. Find it with Optional.
type Halter interface {
	// Halt says in a clause how the program had stopped in the last frame, or is empty.
	Halt() string
}

// HaltOf is empty while a game runs, and for one that cannot tell.
func HaltOf(s Simulation) string {
	if halter, ok := Optional[Halter](s); ok {
		return halter.Halt()
	}
	return ""
}

package rundir

// IsState reports whether a run folder's file of that name holds the game's memory.
func IsState(name string) bool {
	return name == StartState || name == StartSRAM || desyncState.MatchString(name)
}

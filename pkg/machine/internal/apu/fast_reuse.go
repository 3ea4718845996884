package apu

// Reusing a frame's work after a rollback. The sound unit hears nothing of the
// console but writes to its ports. So its state at any time is a function of an earlier
// state and of the writes since that changed a port, with their times.
//
// A *history* is a number for one such past. A frame that may be rolled back is
// recorded: its history, the writes, what the SPC700 did to the ports, and its last state.
// A silent frame with the same history follows the record instead of running. That
// is exact because it answers each read with what the port held at that time, and
// gives up at the first write that differs, running the frame from its start.

const (
	// keptFrames is the deepest rollback that can reuse all of its frames.
	keptFrames = 16
	// A frame with more changes to the ports than this is not kept.
	maxChanges = 512
	// startSlack is how many master clocks apart two timelines may start a frame.
	// Each ends its frames after a whole instruction of the main CPU.
	startSlack = 256
)

// Mark is where a sound unit stands in one of its histories. The zero Mark is nowhere.
type Mark struct {
	unit    *APU
	history uint64
	clock   int64 // master clocks
}

// ports is what the main CPU reads, and then what it writes.
type ports [2][portCount]uint8

func (s *State) ports() ports { return ports{s.toCPU, s.fromCPU} }

// portWrite is the main CPU's, and begins a history.
type portWrite struct {
	clock       int64
	history     uint64
	port, value uint8
}

// portChange is the SPC700's write to a port, or to CONTROL, which can clear them.
type portChange struct {
	cycle          int32 // from the start of the frame
	address, value uint8
}

type frameRecord struct {
	whole      bool
	start, end Mark
	// lead is how far the first cycle had got, as State.fraction counts.
	lead       int64
	firstPorts ports
	writes     []portWrite
	changes    []portChange
	last       State
}

type reuse struct {
	here      Mark
	histories uint64 // the last number given out
	toRecord  int    // frames
	recording *frameRecord

	// While a record is followed, State stays as it was at began.
	following       *frameRecord
	began           Mark
	heldPorts       ports
	writes, changes int // how many of the record's have passed

	newest  int
	records *[keptFrames]frameRecord
	matched []portWrite // room for those that are made again
}

func (a *APU) initReuse() {
	a.here.unit = a
	if a.reference {
		return
	}
	a.records, a.matched = new([keptFrames]frameRecord), make([]portWrite, 0, maxChanges)
	for i := range a.records {
		a.records[i].writes, a.records[i].changes = make([]portWrite, 0, maxChanges), make([]portChange, 0, maxChanges)
	}
}

// Mark is for a snapshot of State. The next frames are recorded, in case it is loaded.
func (a *APU) Mark() Mark {
	if !a.reference {
		a.toRecord = keptFrames
	}
	return a.here
}

// Resume may follow Loaded, if State is just as it was when Mark gave mark.
func (a *APU) Resume(mark Mark) {
	if mark.unit == a {
		a.here = mark
	}
}

func (r *reuse) beginHistory() {
	r.histories++
	r.here.history = r.histories
}

func (a *APU) followOrRecord(audible bool) {
	if a.toRecord == 0 {
		return
	}
	a.toRecord--
	for age := 0; age < keptFrames && !audible; age++ {
		r := &a.records[(a.newest+keptFrames-age)%keptFrames]
		if apart := r.start.clock - a.here.clock; r.whole && r.start.history == a.here.history && max(apart, -apart) <= startSlack {
			a.following, a.began, a.heldPorts, a.writes, a.changes = r, a.here, r.firstPorts, 0, 0
			return
		}
	}
	a.record()
}

func (a *APU) record() {
	a.newest = (a.newest + 1) % keptFrames
	r, s := &a.records[a.newest], &a.State
	r.whole, r.start, r.lead, r.firstPorts = false, a.here, s.fraction+int64(s.owed)*a.cycles.MasterHz, s.ports()
	r.writes, r.changes, a.recording = r.writes[:0], r.changes[:0], r
}

func (r *reuse) noteWrite(port int, value uint8) {
	if r.recording != nil && len(r.recording.writes) == maxChanges {
		r.recording = nil
	}
	if r.recording != nil {
		r.recording.writes = append(r.recording.writes, portWrite{r.here.clock, r.here.history, uint8(port), value})
	}
}

func (r *reuse) noteChange(address uint16, value uint8, cycle int) {
	if r.recording != nil && len(r.recording.changes) == maxChanges {
		r.recording = nil
	}
	if r.recording != nil {
		r.recording.changes = append(r.recording.changes, portChange{int32(cycle), uint8(address), value})
	}
}

func (a *APU) finishRecord(r *frameRecord) {
	if r != nil {
		r.whole, r.end, r.last = true, a.here, a.State
	}
}

// follow lets time pass up to clock, which may end the following.
func (a *APU) follow(clock int64) {
	r := a.following
	switch {
	case clock < r.start.clock || a.writes < len(r.writes) && clock > r.writes[a.writes].clock:
		a.giveUp(clock)
	case clock >= r.end.clock && a.writes == len(r.writes):
		a.following, a.State, a.here = nil, r.last, r.end
		a.restart()
		a.Run(int(clock - r.end.clock))
	default:
		a.here.clock = clock
		reached := r.lead + (clock-r.start.clock)*a.cycles.Hz
		for ; a.changes < len(r.changes) && int64(r.changes[a.changes].cycle)*a.cycles.MasterHz <= reached; a.changes++ {
			a.heldPorts.apply(r.changes[a.changes])
		}
	}
}

func (p *ports) apply(change portChange) {
	if change.address == regCONTROL {
		clearPorts(&p[1], change.value)
	} else {
		p[0][change.address%portCount] = change.value
	}
}

// followWrite reports whether the record has the same write. If not, the unit is running again.
func (a *APU) followWrite(port int, value uint8) bool {
	if a.heldPorts[1][port] == value {
		return true
	}
	if rest := a.following.writes[a.writes:]; len(rest) > 0 && rest[0] == (portWrite{a.here.clock, rest[0].history, uint8(port), value}) {
		a.heldPorts[1][port], a.here.history = value, rest[0].history
		a.writes++
		return true
	}
	a.giveUp(a.here.clock)
	return false
}

// giveUp runs the frame up to clock after all. The writes so far keep their histories, so later records still apply.
func (a *APU) giveUp(clock int64) {
	a.matched = append(a.matched[:0], a.following.writes[:a.writes]...)
	a.following, a.here = nil, a.began
	a.record()
	for _, w := range a.matched {
		a.Run(int(w.clock - a.here.clock))
		a.here.history = w.history
		a.changePort(int(w.port), w.value)
	}
	a.Run(int(clock - a.here.clock))
}

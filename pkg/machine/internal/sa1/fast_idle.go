package sa1

// An idle chip is asleep, held, or in a loop that changes nothing. One turn of
// that loop shows every byte of RAM that the chip will touch until it is woken,
// so the console may use all the others without the chip being caught up.

type restPhase uint8

const (
	awake restPhase = iota
	tracing
	dormant
	restless // idle, in a turn too long to trace
)

const longestTrace = 64 // instructions

type rest struct {
	phase restPhase
	uses  [inPorts + 1]bool // by area
	// cells has a bit for each offset in a page that the loop touches, of either RAM.
	cells [pageSize / 64]uint64
}

// notices reports whether a change to a byte of RAM may matter to the chip.
func (r *rest) notices(in area, offset int) bool {
	cell := uint(offset) % pageSize
	return r.phase != dormant || r.uses[in] && r.cells[cell/64]>>(cell%64)&1 != 0
}

// Dormant reports whether the chip is sure to change nothing, its interrupt
// line included, until the console writes a register or a byte that it watches.
func (s *SA1) Dormant() bool { return s.rest.phase == dormant && !s.irqDelay.Pending() }

func (s *SA1) wake() {
	s.rest.phase = awake
	s.CPU.InvalidateIdleLoop()
}

// settle makes an idle chip dormant, after running a turn of its loop on trial.
func (s *SA1) settle() {
	s.rest = rest{phase: dormant}
	cpu := &s.CPU
	if s.held() || cpu.Asleep() {
		return
	}
	start := cpu.State
	s.rest.phase = tracing
	for i := 0; s.rest.phase == tracing; i++ {
		cpu.SetSlice(cpu.Now+1, 0)
		if cpu.Run(); cpu.Registers == start.Registers {
			s.rest.phase = dormant
		} else if i == longestTrace {
			s.rest.phase = restless
		}
	}
	cpu.State = start
	cpu.Loaded()
}

func (s *SA1) trace(address uint32) {
	if s.rest.phase == tracing {
		s.record(address)
	}
}

func (s *SA1) record(address uint32) {
	in, offset := s.decode(address)
	if in == inBitmap {
		in = inBWRAM
		offset, _, _ = s.pixel(offset)
	}
	if cell := uint(offset) % pageSize; in == inIRAM || in == inBWRAM {
		s.rest.uses[in] = true
		s.rest.cells[cell/64] |= 1 << (cell % 64)
	}
}

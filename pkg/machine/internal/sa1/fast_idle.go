package sa1

// An idle chip is asleep, held, or in a loop that changes nothing. One turn of
// that loop shows every byte of RAM that the chip will touch until something
// changes for it, so the console may use all the others without the chip being run.

type idlePhase uint8

const (
	busy idlePhase = iota
	tracing
	traced      // idle, and uses and cells are complete
	untraceable // idle, in a turn too long to trace
)

const longestTrace = 64 // instructions

type idleLoop struct {
	phase idlePhase
	uses  [inPorts + 1]bool // by area
	// cells has a bit for each offset in a page that the loop touches, of either RAM.
	cells [pageSize / 64]uint64
}

// dependsOn reports whether a change to a byte of RAM may matter to the chip.
func (l *idleLoop) dependsOn(in area, offset int) bool {
	cell := uint(offset) % pageSize
	return l.phase != traced || l.uses[in] && l.cells[cell/64]>>(cell%64)&1 != 0
}

// provenIdle reports whether the chip is sure to change nothing, its interrupt
// line included, until the console writes a register or a byte that it watches.
func (s *SA1) provenIdle() bool { return s.idleLoop.phase == traced && s.irqDelay.RisesAt() == 0 }

func (s *SA1) invalidateIdle() {
	s.idleLoop.phase = busy
	s.CPU.InvalidateIdleLoop()
}

// traceIdleLoop runs a turn of an idle chip's loop on trial, to see which bytes it touches.
func (s *SA1) traceIdleLoop() {
	s.idleLoop = idleLoop{phase: traced}
	cpu := &s.CPU
	if s.held() || cpu.Asleep() {
		return
	}
	start := cpu.State
	s.idleLoop.phase = tracing
	for i := 0; s.idleLoop.phase == tracing; i++ {
		cpu.SetSlice(cpu.Now+1, 0)
		if cpu.Run(); cpu.Registers == start.Registers {
			s.idleLoop.phase = traced
		} else if i == longestTrace {
			s.idleLoop.phase = untraceable
		}
	}
	cpu.State = start
	cpu.Loaded()
}

func (s *SA1) trace(address uint32) {
	if s.idleLoop.phase == tracing {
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
		s.idleLoop.uses[in] = true
		s.idleLoop.cells[cell/64] |= 1 << (cell % 64)
	}
}

// idle reports whether the chip is sure to change nothing that the console can
// see, until the console next writes to it.
func (s *SA1) idle() bool {
	return (s.CPU.Idle() && s.timerAt == never || s.held()) && !s.dma.moving
}

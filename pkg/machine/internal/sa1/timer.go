package sa1

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// The bits of TMC.
const (
	tmcMatchH = 0x01
	tmcMatchV = 0x02
	tmcLinear = 0x80
)

const (
	dotClocks   = 4
	counterSize = 512 // both counters have nine bits
)

// timer counts dots and lines: as the picture does, or as one 18-bit number.
type timer struct {
	// position is the master clocks from the counters' zero to time 0.
	position int32  `state:"position,min=0,max=1048575"`
	tmc      uint8  `state:"tmc"`
	hcnt     uint16 `state:"hcnt"`
	vcnt     uint16 `state:"vcnt"`
	hcr      uint16 `state:"hcr"`
	vcr      uint16 `state:"vcr"`
}

// timerShape is the master clocks in a turn of the H counter, and of both.
func (s *SA1) timerShape() (line, period int32) {
	if s.timer.tmc&tmcLinear != 0 {
		return counterSize * dotClocks, counterSize * counterSize * dotClocks
	}
	return clock.LineClocks, clock.LineClocks * s.lines
}

func modulo(a, n int32) int32 {
	if a %= n; a < 0 {
		a += n
	}
	return a
}

// counters is the timer now. h is in master clocks.
func (s *SA1) counters() (h, v int32) {
	line, period := s.timerShape()
	position := modulo(s.timer.position+s.CPU.Now, period)
	return position % line, position / line
}

func (s *SA1) setCounters(h, v int32) {
	line, period := s.timerShape()
	s.timer.position = modulo(v*line+h-s.CPU.Now, period)
}

func (s *SA1) rebaseTimer(clocks int32) {
	if s.timerAt != never {
		s.timerAt -= clocks
	}
	s.timer.position += clocks
	if _, period := s.timerShape(); s.timer.position >= period {
		s.timer.position %= period
	}
}

func (s *SA1) latchTimer() {
	h, v := s.counters()
	s.timer.hcr, s.timer.vcr = uint16(h/dotClocks), uint16(v)
	s.CPU.InvalidateIdleLoop()
}

func (s *SA1) writeTimer(port uint16, value uint8) {
	switch t := &s.timer; port {
	case portTMC:
		h, v := s.counters()
		t.tmc = value
		s.setCounters(h, v)
	case portCTR:
		s.setCounters(0, 0)
	case portHCNT, portHCNT + 1:
		t.hcnt = cart.WithByte(t.hcnt, port-portHCNT, value)
	default:
		t.vcnt = cart.WithByte(t.vcnt, port-portVCNT, value)
	}
	s.planTimer()
}

// planTimer finds the first match after now.
func (s *SA1) planTimer() {
	t := &s.timer
	line, period := s.timerShape()
	var h, v int32
	if t.tmc&tmcMatchH != 0 {
		h = int32(t.hcnt%counterSize) * dotClocks
	}
	if t.tmc&tmcMatchV != 0 {
		v = int32(t.vcnt % counterSize)
	} else {
		period = line
	}
	s.timerAt = never
	if match := v*line + h; t.tmc&(tmcMatchH|tmcMatchV) != 0 && h < line && match < period {
		s.timerAt = s.CPU.Now + 1 + modulo(match-t.position-s.CPU.Now-1, period)
	}
	s.setHorizon()
}

func (s *SA1) timerMatches() {
	s.raise(flagTimer)
	s.planTimer()
}

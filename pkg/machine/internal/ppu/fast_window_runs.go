package ppu

// Window runs. No pixel is tested against a window. The four edges cut a line into
// at most five runs, and a table gives the zone of each. This is exact because
// windowsAt is constant between edges, and the table is worked out again whenever
// a register that goes into it differs.

// windowTable is the zone for each value of windowsAt. The windows' edges, which
// HDMA moves on every line, are no part of it.
type windowTable struct {
	wsel     [3]uint8
	wlog     [2]uint8
	windowed [4]uint8
	screens  [5]uint8
	zones    [4]zone
	uniform  bool // the windows make no difference
}

func (w *windowTable) refresh(s *State) {
	if w.wsel != s.wsel || w.wlog != s.wlog {
		w.wsel, w.wlog = s.wsel, s.wlog
		for inside := range w.windowed {
			w.windowed[inside] = s.windowed(uint8(inside))
		}
	} else if k := &w.screens; k[0] == s.tm && k[1] == s.ts && k[2] == s.tmw && k[3] == s.tsw && k[4] == s.cgwsel {
		return
	}
	w.screens, w.uniform = [5]uint8{s.tm, s.ts, s.tmw, s.tsw, s.cgwsel}, true
	for inside, windowed := range w.windowed {
		w.zones[inside] = s.zoneOf(windowed)
		w.uniform = w.uniform && w.zones[inside] == w.zones[0]
	}
}

// run is the zone at x, and how far it reaches towards limit.
func (w *windowTable) run(s *State, x, limit int) (z zone, end int) {
	if w.uniform {
		return w.zones[0], limit
	}
	z = w.zones[s.windowsAt(x)&3]
	for end = s.nextWindowEdge(x, limit); end < limit && w.zones[s.windowsAt(end)&3] == z; {
		end = s.nextWindowEdge(end, limit)
	}
	return z, end
}

// nextWindowEdge is the first pixel after x at which windowsAt may change, or limit.
func (s *State) nextWindowEdge(x, limit int) int {
	for i, position := range &s.wh {
		if edge := int(position) + i&1; edge > x {
			limit = min(limit, edge)
		}
	}
	return limit
}

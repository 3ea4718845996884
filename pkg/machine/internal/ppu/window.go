package ppu

// windowsAt has bit 0 set if pixel x is inside window 1, and bit 1 for window 2.
func (s *State) windowsAt(x int) uint8 {
	at := uint8(x)
	return bitIf(s.wh[0] <= at && at <= s.wh[1], 1) | bitIf(s.wh[2] <= at && at <= s.wh[3], 2)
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

// windowed has a bit for each layer, and for the colour window, whose
// combination of the two windows covers a pixel that is inside those given.
func (s *State) windowed(inside uint8) (layers uint8) {
	const (
		enable1, enable2               = 0x2, 0x8
		logicOR, logicAND, logicXOR, _ = 0, 1, 2, 3
	)
	for layer := range colourWindow + 1 {
		sel := s.wsel[layer/2] >> (layer % 2 * 4)
		one, two := (inside^sel)&1, (inside>>1^sel>>2)&1 // bits 0 and 2 invert
		var covered uint8
		switch sel & (enable1 | enable2) {
		case enable1:
			covered = one
		case enable2:
			covered = two
		case enable1 | enable2:
			switch s.wlog[layer/4] >> (layer % 4 * 2) & 3 {
			case logicOR:
				covered = one | two
			case logicAND:
				covered = one & two
			case logicXOR:
				covered = one ^ two
			default:
				covered = one ^ two ^ 1
			}
		}
		layers |= covered << layer
	}
	return layers
}

// zone is what the windows decide for a pixel: a byte of layers shown for each
// screen, then two flags.
type zone uint32

const (
	zoneNoMath zone = 0x10 << 16
	zoneBlack  zone = 0x40 << 16 // the main screen's colour is clipped to black
)

func (z zone) main() uint8 { return uint8(z) }
func (z zone) sub() uint8  { return uint8(z >> 8) }
func (z zone) black() bool { return z&zoneBlack != 0 }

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
		main, sub := s.tm&^(s.tmw&windowed)&layerBits, s.ts&^(s.tsw&windowed)&layerBits
		// Each pair of CGWSEL has a bit for outside the colour window, then one for inside.
		side := s.cgwsel >> (windowed >> colourWindow & 1)
		w.zones[inside] = zone(main) | zone(sub)<<8 | zone(side)<<16&(zoneNoMath|zoneBlack)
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

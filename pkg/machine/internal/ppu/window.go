package ppu

// windowsAt has bit 0 set if pixel x is inside window 1, and bit 1 for window 2.
func (s *State) windowsAt(x int) uint8 {
	at := uint8(x)
	return bitIf(s.wh[0] <= at && at <= s.wh[1], 1) | bitIf(s.wh[2] <= at && at <= s.wh[3], 2)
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
	zoneNoMath zone = cgwselNoMath << 16
	zoneBlack  zone = cgwselBlack << 16 // the main screen's colour is clipped to black
)

func (z zone) main() uint8 { return uint8(z) }
func (z zone) sub() uint8  { return uint8(z >> 8) }
func (z zone) black() bool { return z&zoneBlack != 0 }

// zoneOf is the zone of a pixel at which the windows cover these layers.
func (s *State) zoneOf(windowed uint8) zone {
	main, sub := s.tm&^(s.tmw&windowed)&layerBits, s.ts&^(s.tsw&windowed)&layerBits
	// Each pair of CGWSEL has a bit for outside the colour window, then one for inside.
	side := s.cgwsel >> (windowed >> colourWindow & 1)
	return zone(main) | zone(sub)<<8 | zone(side)<<16&(zoneNoMath|zoneBlack)
}

package libretro

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
	"github.com/snesbench/snesbench/pkg/machine"
)

// The sizes of a SNES picture. The first of each is the usual one.
var (
	snesWidths  = []int{256, 512}
	snesHeights = []int{224, 239, 448, 478}
)

// screen turns a core's pixels into the lab's.
type screen struct {
	layout host.Layout
	// snes asks for the canonical form, so that CRCs are the built-in machine's.
	snes              bool
	narrow, canonical []uint16
	wide              []uint32
}

func resize[Element any](buffer []Element, length int) []Element {
	return slices.Grow(buffer[:0], length)[:length]
}

func (s *screen) picture(shared []byte) sim.Picture {
	p := sim.Picture{Width: s.layout.Width, Height: s.layout.Height}
	count := p.Width * p.Height
	if count == 0 {
		return sim.Picture{}
	}
	if s.layout.Format == host.XRGB8888 {
		s.wide = resize(s.wide, count)
		for i := range s.wide {
			s.wide[i] = binary.NativeEndian.Uint32(shared[4*i:]) & 0xffffff
		}
		p.RGB888 = s.wide
	} else {
		p.BGR555 = s.swapChannels(shared, count)
	}
	usual := p.Width == snesWidths[0] && p.Height == snesHeights[0]
	if !s.snes || usual || !slices.Contains(snesWidths, p.Width) || !slices.Contains(snesHeights, p.Height) {
		return p
	}
	if p.RGB888 != nil {
		s.narrow = AppendBGR555(s.narrow[:0], p)
		p.BGR555 = s.narrow
	}
	reduced := machine.Picture{Width: p.Width, Height: p.Height, Pixels: p.BGR555}.Canonical(s.canonical)
	s.canonical = reduced.Pixels
	return sim.Picture{Width: reduced.Width, Height: reduced.Height, BGR555: reduced.Pixels}
}

// swapChannels converts 16-bit pixels, four at a time. RGB565 loses the low bit of green.
func (s *screen) swapChannels(shared []byte, count int) []uint16 {
	const (
		lanes   = 4
		channel = 0x001f_001f_001f_001f
	)
	groups := (count + lanes - 1) / lanes
	s.narrow = resize(s.narrow, groups*lanes)
	from := unsafe.Slice((*uint64)(unsafe.Pointer(&shared[0])), len(shared)/(2*lanes))[:groups]
	to := unsafe.Slice((*uint64)(unsafe.Pointer(&s.narrow[0])), groups)
	if s.layout.Format == host.RGB565 {
		for i, four := range from {
			to[i] = four>>11&channel | four>>1&(channel<<5) | four&channel<<10
		}
	} else {
		for i, four := range from {
			to[i] = four>>10&channel | four&(channel<<5) | four&channel<<10
		}
	}
	return s.narrow[:count]
}

// AppendBGR555 appends a picture's pixels at five bits a channel.
func AppendBGR555(pixels []uint16, p sim.Picture) []uint16 {
	for _, c := range p.RGB888 {
		pixels = append(pixels, uint16(c>>19&31|c>>11&31<<5|c>>3&31<<10))
	}
	return append(pixels, p.BGR555...)
}

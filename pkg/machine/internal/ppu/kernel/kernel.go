// Package kernel holds the renderer's inner loops. tiles.go, mode7.go and
// colour.go have them in plain Go, and the files named fast_* in AVX2 and NEON that
// give the same pixels. The purego build tag leaves the assembly out.
//
// A layer's pixel is one word: depth in bits 12-15, source in bits 8-10, and
// CGRAM index in bits 0-7. Transparent is zero. So the frontmost of several
// pixels is simply the largest, and the backdrop needs no special case.
//
// A kernel that fills pixels x0 to x1 may spoil the 31 that follow.
package kernel

// The layout of a pixel.
const (
	DepthShift  = 12
	SourceShift = 8
	// Mirrored, in a sliver's tag, reverses its pixels. In a pixel it means nothing.
	Mirrored = 1 << 11
)

// Source is the number, 0-7, of the layer that a pixel came from.
func Source(pixel uint16) uint8 { return uint8(pixel >> SourceShift & 7) }

const (
	lineWidth = 256
	lanes     = 16 // pixels in the widest vector

	// SpriteMargin is how far left of the screen a SpriteLine starts.
	SpriteMargin = 8
	// SpritePlanes is the number of bitplanes of a sprite.
	SpritePlanes = 4
)

type (
	// VRAM is the video memory.
	VRAM = [0x10000]byte
	// Span is a line of pixels or colours, with room to spill.
	Span [lineWidth + 2*lanes]uint16
	// SpriteLine is a Span with a margin for sprites that start off the screen.
	SpriteLine [SpriteMargin + len(Span{})]uint16
	// Layers is the four backgrounds and the sprites.
	Layers [5]*Span
)

// Span is the line from the screen's left edge.
func (l *SpriteLine) Span() *Span { return (*Span)(l[SpriteMargin:]) }

// Sliver is one row of one tile: 8 pixels.
type Sliver struct {
	Address uint16 // of the first two bitplanes; the tile is aligned to its size
	Tag     uint16 // ORed into each opaque pixel
}

// PlacedSliver is a sliver of a sprite.
type PlacedSliver struct {
	Sliver
	X uint32 // index into a SpriteLine, below 256 + SpriteMargin
}

// Outside is what mode 7 shows beyond its 1024x1024 field.
type Outside uint8

// The choices of M7SEL.
const (
	Wrap Outside = iota
	Transparent
	TileZero
)

// Ray is a line's path across the mode 7 field, with 8 bits of fraction.
type Ray struct {
	X, Y, StepX, StepY int32
	Outside            Outside
}

// Math is the colour math of a run of pixels.
type Math struct {
	Fixed    uint16 // the second operand where there is no other
	Sources  uint8  // a bit for each source that takes part
	Black    bool   // the first operand is black
	Subtract bool
	Half     bool
	// UseOther takes the second operand from the other screen. Where that is
	// transparent, Fixed stands in and the result is not halved.
	UseOther bool
}

// Operands is the input of colour math.
type Operands struct {
	Colour     *Span // the first operand
	Front      *Span // the pixels whose sources decide whether there is any math
	Other      *Span // the second operand,
	OtherFront *Span // where these pixels are opaque
}

// Set is a choice of implementation. The zero Set is plain Go.
type Set struct{ vectors bool }

// Fastest is the best Set that this processor can run.
func Fastest() Set { return Set{vectors: haveVectors} }

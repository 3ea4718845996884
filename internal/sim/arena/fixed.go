package arena

import "errors"

// fixed is a Q23.8 number: pixels, or pixels a frame.
type fixed int32

const (
	fractionBits       = 8
	one          fixed = 1 << fractionBits
)

func (f fixed) pixels() int { return int(f >> fractionBits) }

// ErrOverflow is returned by a frame whose arithmetic left 32 bits. No play
// from power-on gets there; a damaged state can.
var ErrOverflow = errors.New("arena: fixed-point overflow")

// checked does a frame's arithmetic and remembers whether any of it overflowed.
type checked struct{ overflowed bool }

func (c *checked) narrow(wide int64) int32 {
	if wide != int64(int32(wide)) {
		c.overflowed = true
	}
	return int32(wide)
}

func (c *checked) add(a, b fixed) fixed { return fixed(c.narrow(int64(a) + int64(b))) }
func (c *checked) sub(a, b fixed) fixed { return fixed(c.narrow(int64(a) - int64(b))) }

// mul rounds towards zero, so that left and right behave alike.
func (c *checked) mul(a, b fixed) fixed { return fixed(c.narrow(int64(a) * int64(b) / int64(one))) }

func (c *checked) distance(a, b fixed) fixed { return c.sub(max(a, b), min(a, b)) }

func (c *checked) count(n *int32, by int32) { *n = c.narrow(int64(*n) + int64(by)) }

package jsonl

import (
	"encoding/binary"
	"math/bits"
)

// Cursor reads a line that is spelt just as a Writer spells it, many times faster
// than encoding/json. It takes only text to which JSON gives the same meaning.
// After anything else it stays failed, and the caller turns to encoding/json.
type Cursor struct {
	text []byte
	at   int
}

// NewCursor starts at the beginning of a line.
func NewCursor(line []byte) Cursor { return Cursor{text: line} }

// Fail gives up on the line.
func (c *Cursor) Fail() { c.at = len(c.text) + 1 }

// Closes reports whether all went well, and only the object's closing brace is left.
func (c *Cursor) Closes() bool { return c.at == len(c.text)-1 && c.text[c.at] == '}' }

// Skip passes over literal, if that comes next.
func (c *Cursor) Skip(literal string) bool {
	end := c.at + len(literal)
	if end > len(c.text) || string(c.text[c.at:end]) != literal {
		return false
	}
	c.at = end
	return true
}

// After passes over literal, which must come next.
func (c *Cursor) After(literal string) *Cursor {
	if !c.Skip(literal) {
		c.Fail()
	}
	return c
}

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// Int64 reads a whole number from 0 up, of at most 18 digits.
func (c *Cursor) Int64() (value int64) {
	const maxDigits, ones = 18, 0x0101010101010101
	text, at := c.text, c.at
	for at+8 <= len(text) {
		digits := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones
		// A carry spoils only the bytes after the first that is no digit.
		count := bits.TrailingZeros64((digits+6*ones|digits)&(0xf0*ones)) / 8
		digits <<= 64 - 8*count
		digits = (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
		digits = (digits*100 + digits>>16) & 0x0000ffff0000ffff
		value = value*powersOfTen[count] + int64(uint32(digits*10000+digits>>32))
		if at += count; count < 8 {
			break
		}
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		value = value*10 + int64(text[at]-'0')
	}
	if count := at - c.at; count == 0 || count > maxDigits || count > 1 && text[c.at] == '0' {
		c.Fail()
		return 0
	}
	c.at = at
	return value
}

// Int is Int64 for a number that must fit an int.
func (c *Cursor) Int() int {
	value := c.Int64()
	if int64(int(value)) != value {
		c.Fail()
	}
	return int(value)
}

// Name reads a string of lower-case letters, digits and underscores.
func (c *Cursor) Name() []byte {
	start := c.After(`"`).at
	for end := start; end < len(c.text); end++ {
		if b := c.text[end]; b == '"' {
			c.at = end + 1
			return c.text[start:end]
		} else if b-'a' > 'z'-'a' && b-'0' > 9 && b != '_' {
			break
		}
	}
	c.Fail()
	return nil
}

package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// number is how a variable is stored, as a type such as ">u2" says.
type number struct {
	format byte
	// order has the offset of each byte, the most significant first.
	order []int
}

var numberType = regexp.MustCompile(`^([<>][<>=]?|[=|])([iudn])([1-8])$`)

// parseNumber takes the native order to be little-endian, whatever the host's is.
func parseNumber(text string) (number, error) {
	parts := numberType.FindStringSubmatch(text)
	if parts == nil || parts[1] == "<<" || parts[1] == ">>" {
		return number{}, fmt.Errorf("%q is not a type such as |u1, <i2 or >d4: an order, one of i, u, d and n, and 1 to 8 bytes", text)
	}
	size, _ := strconv.Atoi(parts[3])
	n := number{format: parts[2][0]}
	for i := range size {
		n.order = append(n.order, i)
	}
	switch order := parts[1]; {
	case len(order) == 2 && size != 4:
		return number{}, fmt.Errorf("the type %s is middle-endian, and so must have 4 bytes", text)
	case order == "><" || order == ">=":
		n.order = []int{1, 0, 3, 2}
	case order == "<>":
		n.order = []int{2, 3, 0, 1}
	case order != ">":
		slices.Reverse(n.order)
	}
	return n, nil
}

// decode takes a decimal digit above 9 modulo 10, as stable-retro does.
func (n number) decode(bytes []byte) (value int64) {
	for i, offset := range n.order {
		switch b := int64(bytes[offset]); {
		case n.format == 'd':
			value = value*100 + b>>4%10*10 + b&15%10
		case n.format == 'n':
			value = value*10 + b&15%10
		case n.format == 'i' && i == 0:
			value = int64(int8(b))
		default:
			value = value<<8 | b
		}
	}
	return value
}

package scenario

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
)

// usualActions are what stable-retro allows on a SNES: neither Start nor Select.
var usualActions = [][][]string{
	{{}, {"up"}, {"down"}},
	{{}, {"left"}, {"right"}},
	{
		{}, {"a"}, {"b"}, {"x"}, {"y"}, {"a", "b"}, {"b", "y"}, {"y", "x"}, {"x", "a"},
		{"a", "b", "y"}, {"b", "y", "x"}, {"y", "x", "a"}, {"a", "b", "y", "x"},
	},
	{{}, {"l"}, {"r"}, {"l", "r"}},
}

// parseActions puts groups and pads in stable-retro's order, which numbers a discrete action.
func parseActions(named [][][]string) (groups [][]uint16, _ error) {
	for _, choices := range named {
		var group []uint16
		for _, buttons := range choices {
			var word uint16
			for _, button := range buttons {
				i := slices.Index(pad.Names[:], strings.ToLower(button))
				if i < 0 {
					return nil, fmt.Errorf("actions: the pad has no button %q: use %s", button, strings.ToUpper(strings.Join(pad.Names[:], ", ")))
				}
				word |= 0x8000 >> i
			}
			group = append(group, word)
		}
		if group != nil {
			slices.SortFunc(group, lowestButtonFirst)
			groups = append(groups, slices.Compact(group))
		}
	}
	slices.SortStableFunc(groups, func(a, b []uint16) int { return lowestButtonFirst(union(a), union(b)) })
	return groups, nil
}

// lowestButtonFirst compares pads as numbers in which B is the lowest bit.
func lowestButtonFirst(a, b uint16) int { return cmp.Compare(bits.Reverse16(a), bits.Reverse16(b)) }

func union(words []uint16) (all uint16) {
	for _, word := range words {
		all |= word
	}
	return all
}

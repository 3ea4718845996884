// Package condition reads and tests claims about a running game, such as
// "wram[0x40]==3" or "fighter1.health<100 and match.round==2".
package condition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
)

const example = "wram[0x40]==3"

// Condition is well written, but its names have yet to be found in a game.
type Condition struct {
	text string
	// anyOf has the alternatives, each of which is comparisons that must all hold.
	anyOf [][]comparison
}

type comparison struct{ left, mask, operator, right string }

var (
	orSign           = regexp.MustCompile(`(?i)\s+or\s+|\|\|`)
	andSign          = regexp.MustCompile(`(?i)\s+and\s+|&&`)
	comparisonSyntax = regexp.MustCompile(`^([^&=!<>]+)(?:&([^&=!<>]+))?(==|!=|<=|>=|<|>|=)([^&=!<>]+)$`)
)

// Parse reads comparisons that are joined by "and", which binds tighter, and "or".
func Parse(text string) (Condition, error) {
	c := Condition{text: strings.TrimSpace(text)}
	for _, alternative := range orSign.Split(c.text, -1) {
		var all []comparison
		for _, term := range andSign.Split(alternative, -1) {
			parts := comparisonSyntax.FindStringSubmatch(strings.TrimSpace(term))
			for i := range parts {
				parts[i] = strings.TrimSpace(parts[i])
			}
			if parts == nil {
				return c, fmt.Errorf("%.80q is not a comparison such as %s: use ==, !=, <, <=, > or >=", strings.TrimSpace(term), example)
			}
			all = append(all, comparison{parts[1], parts[2], parts[3], parts[4]})
		}
		c.anyOf = append(c.anyOf, all)
	}
	return c, nil
}

func (c Condition) String() string { return c.text }

// Test is a condition about one running game.
type Test struct {
	Condition
	bound [][]boundComparison
}

type boundComparison struct {
	left, right operand
	mask        int64
	operator    string
}

// Bind finds the condition's names in a game, and refuses what could never be read.
func (c Condition) Bind(places *place.Finder, game sim.Instance) (*Test, error) {
	t, scope := &Test{Condition: c}, scope{places, game}
	for _, all := range c.anyOf {
		bound := make([]boundComparison, len(all))
		for i, one := range all {
			var err error
			if bound[i], err = scope.bind(one); err != nil {
				return nil, err
			}
		}
		t.bound = append(t.bound, bound)
	}
	return t, nil
}

func (s scope) bind(c comparison) (b boundComparison, err error) {
	b.operator, b.mask = c.operator, -1
	if b.left, err = s.variable(c.left); err != nil {
		return b, err
	}
	if b.right, err = s.value(c.right, c.left); err != nil {
		return b, err
	}
	if c.mask != "" {
		if b.mask, err = s.number(c.mask); err != nil {
			return b, err
		}
		if bits := 8 * b.left.bytes; bits > 0 && b.mask >= 1<<bits {
			return b, fmt.Errorf("the mask %s does not fit in the %d bits of %s: a range, as in wram[0x40..0x41], reads a wider number", c.mask, bits, c.left)
		}
	}
	if b.right.read != nil {
		return b, nil
	}
	value := b.right.constant
	b.left.signed = value < 0
	switch bits := 8 * b.left.bytes; {
	case bits > 0 && (value >= 1<<bits || value < -1<<(bits-1)):
		return b, fmt.Errorf("%s does not fit in the %d bits of %s: a range, as in wram[0x40..0x41], reads a wider number", c.right, bits, c.left)
	case bits > 0 && value == 0 && (c.operator == "<" || c.operator == ">="):
		return b, fmt.Errorf("%s is never below 0, since memory is signed only beside a negative number: write %[1]s<=-1 or %[1]s>-1", c.left)
	case value&^b.mask != 0 && strings.Trim(c.operator, "!=") == "":
		return b, errors.New(c.right + " has bits that the mask " + c.mask + " clears, so the two are never equal")
	}
	return b, nil
}

// Holds tests the running state.
func (t *Test) Holds() (bool, error) {
	for _, all := range t.bound {
		holds := true
		for _, c := range all {
			one, err := c.holds()
			if err != nil {
				return false, err
			}
			holds = holds && one
		}
		if holds {
			return true, nil
		}
	}
	return false, nil
}

func (c boundComparison) holds() (bool, error) {
	left, err := c.left.get()
	if err != nil {
		return false, err
	}
	right, err := c.right.get()
	switch left &= c.mask; c.operator {
	case "!=":
		return left != right, err
	case "<":
		return left < right, err
	case "<=":
		return left <= right, err
	case ">":
		return left > right, err
	case ">=":
		return left >= right, err
	}
	return left == right, err
}

// Found says what the running state holds of all that the condition reads.
func (t *Test) Found() (string, error) {
	var found []string
	for _, c := range slices.Concat(t.bound...) {
		for _, side := range []operand{c.left, c.right} {
			if side.read == nil {
				continue
			}
			value, err := side.get()
			if err != nil {
				return "", err
			}
			text := fmt.Sprintf("%s is %d", side.name, value)
			if side.bytes > 0 && value > 9 {
				text += fmt.Sprintf(" (%#x)", value)
			}
			if !slices.Contains(found, text) {
				found = append(found, text)
			}
		}
	}
	return strings.Join(found, ", "), nil
}

package bot

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/random"
)

// The pad's bits, widened to sit beside the words below.
const (
	buttonB      uint32 = pad.B
	buttonY      uint32 = pad.Y
	buttonSelect uint32 = pad.Select
	buttonStart  uint32 = pad.Start
	up           uint32 = pad.Up
	down         uint32 = pad.Down
	left         uint32 = pad.Left
	right        uint32 = pad.Right
	buttonA      uint32 = pad.A
	buttonX      uint32 = pad.X
	buttonL      uint32 = pad.L
	buttonR      uint32 = pad.R
)

// Words of a step that stand for no fixed bit.
const (
	forward uint32 = 1 << (16 + iota)
	back
	anything
)

const (
	attacks       = buttonB | buttonY | buttonA | buttonX | buttonL | buttonR
	maxHoldFrames = 1_000_000
	buttonWords   = "a b x y l r start select up down left right forward back any none"
)

var buttonsByWord = map[string]uint32{
	"a": buttonA, "b": buttonB, "x": buttonX, "y": buttonY, "l": buttonL, "r": buttonR,
	"start": buttonStart, "select": buttonSelect, "up": up, "down": down, "left": left, "right": right,
	"forward": forward, "back": back, "any": anything, "none": 0,
}

var (
	directions = [...]uint32{0, up, down, left, right, up | left, up | right, down | left, down | right}
	stepSyntax = regexp.MustCompile(`^\s*(\S.*?)\s+(\d+)(?:\s*[-–]\s*(\d+))?\s*$`)
)

// Step is some buttons held for some frames. As text it reads
// "down+forward+y|x 2-4": + joins buttons, | picks one of several, and the hold
// is one number or a range. docs/guides/players.md has the words.
type Step struct {
	text             string
	choices          [][]uint32 // one of each list is pressed
	minHold, maxHold int64
}

// MarshalText implements encoding.TextMarshaler. It gives one spelling for all
// that mean the same.
func (s Step) MarshalText() ([]byte, error) {
	if s.text == "" {
		return []byte("none 1"), nil
	}
	return []byte(s.text), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Step) UnmarshalText(text []byte) error {
	parts := stepSyntax.FindStringSubmatch(strings.ToLower(string(text)))
	if parts == nil {
		return fmt.Errorf(`step %q: write buttons, then the frames to hold them, as in "down+forward 2-4"`, text)
	}
	if parts[3] == "" {
		parts[3] = parts[2]
	}
	// Only an overflow can fail, and it gives the largest number, which is refused.
	low, _ := strconv.ParseInt(parts[2], 10, 64)
	high, _ := strconv.ParseInt(parts[3], 10, 64)
	if low < 1 || low > high || high > maxHoldFrames {
		return fmt.Errorf("step %q: hold for 1 to %d frames, the shorter time first", text, maxHoldFrames)
	}
	step := Step{minHold: low, maxHold: high}
	for term := range strings.SplitSeq(parts[1], "+") {
		var choice []uint32
		for word := range strings.SplitSeq(term, "|") {
			word = strings.TrimSpace(word)
			button, known := buttonsByWord[word]
			if !known {
				return fmt.Errorf("step %q: unknown button %q: join with + some of %s", text, word, buttonWords)
			}
			choice = append(choice, button)
		}
		step.choices = append(step.choices, choice)
	}
	step.text = fmt.Sprintf("%s %d", strings.Join(strings.Fields(parts[1]), ""), low)
	if high > low {
		step.text += fmt.Sprintf("-%d", high)
	}
	*s = step
	return nil
}

// draw settles the step's choices. Odd players face right, and even ones left.
func (s *Step) draw(draws *random.Stream, player int, previous uint16) uint16 {
	var held uint32
	for _, choice := range s.choices {
		held |= choice[draws.Intn(len(choice))]
	}
	ahead, behind := right, left
	if player > 0 && player%2 == 0 {
		ahead, behind = left, right
	}
	if held&forward != 0 {
		held |= ahead
	}
	if held&back != 0 {
		held |= behind
	}
	if held&anything != 0 {
		held |= drawAnother(draws, uint32(previous))
	}
	return uint16(withoutOpposites(held))
}

// drawAnother is a direction with some attack buttons, and never the previous pad.
func drawAnother(draws *random.Stream, previous uint32) uint32 {
	for {
		// Two draws ANDed press each button one time in four.
		buttons := uint32(draws.Uint64()) & attacks
		buttons &= uint32(draws.Uint64())
		if held := directions[draws.Intn(len(directions))] | buttons; held != previous {
			return held
		}
	}
}

// withoutOpposites releases what a real cross cannot press together, and some games crash on.
func withoutOpposites(held uint32) uint32 {
	for _, axis := range [...]uint32{up | down, left | right} {
		if held&axis == axis {
			held &^= axis
		}
	}
	return held
}

package bot

import (
	"math/bits"
	"slices"

	"github.com/snesbench/snesbench/internal/random"
)

// Habits improvise as a person does. Each pad follows from the last by a change
// of direction, of buttons or of both, and is held for a time that depends on its
// shape and on the pace. Every row holds weights, of which one is drawn.
type Habits struct {
	// Weight is how often one such pad is played, beside the weights of the moves.
	Weight uint16 `json:"weight"`
	// Directions has a row for each direction, and in it a weight for the next:
	// none, up, down, left, right, up-left, up-right, down-left, down-right.
	Directions [len(directions)][len(directions)]uint16 `json:"directions"`
	// Buttons does the same for none, A, B, X, Y, L, R, Select, Y+R, Y+L, Y+A, X+L and A+L.
	Buttons [len(chords)][len(chords)]uint16 `json:"buttons"`
	// Changes has a row for each of those buttons with each tilt: no direction, a straight
	// one and a diagonal. It weighs a change of the direction, of the buttons, and of both.
	Changes [len(chords)][tilts][changeKinds]uint16 `json:"changes"`
	// Holds has a row for each pace, brisk then slow, and each shape: the tilts without
	// buttons, each single button, and any pair. It weighs holds of up to
	// 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70, 120 and 300 frames.
	Holds [paces][shapes][len(longestHolds)]uint16 `json:"holds"`
}

const (
	changeDirection = iota
	changeButtons
	changeBoth
	changeKinds
)

const (
	tilts   = 3
	singles = 7 // the chords of one button
	shapes  = tilts + singles + 1
	paces   = 2
	cross   = up | down | left | right
)

var (
	chords = [...]uint32{
		0, buttonA, buttonB, buttonX, buttonY, buttonL, buttonR, buttonSelect,
		buttonY | buttonR, buttonY | buttonL, buttonY | buttonA, buttonX | buttonL, buttonA | buttonL,
	}
	longestHolds = [...]int64{1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70, 120, 300}
)

// pace remembers the latest holds, so that quick changes come in bursts and long
// holds in lulls. It is their sum, in which each counts a quarter less than the next.
type pace int64

// slowPace is the pace of holds that last six frames.
const slowPace = 24

func (p pace) after(hold int64) pace { return p - p/4 + pace(hold) }

func (p pace) row() int {
	if p < slowPace {
		return 0
	}
	return 1
}

// grip is a pad as its places in directions and chords.
type grip struct{ direction, chord int }

// gripOf takes buttons that are no chord as the last chord that is among them.
func gripOf(pad uint16) grip {
	g := grip{direction: max(0, slices.Index(directions[:], uint32(pad)&cross))}
	for i, chord := range chords {
		if uint32(pad)&chord == chord {
			g.chord = i
		}
	}
	return g
}

func (g grip) pad() uint16 { return uint16(directions[g.direction] | chords[g.chord]) }

func (g grip) tilt() int { return bits.OnesCount32(directions[g.direction]) }

func (g grip) shape() int {
	if g.chord == 0 {
		return g.tilt()
	}
	return tilts + min(g.chord-1, singles)
}

// draw gives the pad that follows another, and its frames.
func (h *Habits) draw(draws *random.Stream, previous uint16, lately pace) (pad uint16, hold int64) {
	g := gripOf(previous)
	change := drawWeighted(draws, h.Changes[g.chord][g.tilt()][:])
	if change != changeButtons {
		g.direction = drawWeighted(draws, h.Directions[g.direction][:])
	}
	if change != changeDirection {
		g.chord = drawWeighted(draws, h.Buttons[g.chord][:])
	}
	span := drawWeighted(draws, h.Holds[lately.row()][g.shape()][:])
	shortest := int64(1)
	if span > 0 {
		shortest += longestHolds[span-1]
	}
	return g.pad(), draws.Between(shortest, longestHolds[span])
}

// drawWeighted gives a place in weights: the first, if all are zero.
func drawWeighted(draws *random.Stream, weights []uint16) int {
	total := 0
	for _, weight := range weights {
		total += int(weight)
	}
	ticket := draws.Intn(total)
	for i, weight := range weights {
		if ticket -= int(weight); ticket < 0 {
			return i
		}
	}
	return 0
}

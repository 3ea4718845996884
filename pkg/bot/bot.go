// Package bot plays scripted, fighting-game-like inputs from a seed. A bot reads
// nothing from the game: its input depends on style, seed, player and frame
// alone, so a match between bots is the same over every link.
package bot

import (
	"strconv"

	"github.com/snesbench/snesbench/internal/random"
)

// bookmarkFrames spaces the places that a bot can go back to.
const bookmarkFrames = 1024

// Bot is one player. It is not safe for concurrent use.
type Bot struct {
	moves       []Move
	totalWeight uint64
	player      int
	now         place
	bookmarks   []place // the place that covers each multiple of bookmarkFrames
}

// place is a point in the performance: one step, held from first until end.
type place struct {
	draws      random.Stream
	rest       []Step // of the move under way
	pad        uint16
	first, end int64
}

// New returns player 1 or 2 of a seed. A style without moves presses nothing.
func New(style Style, seed uint64, player int) *Bot {
	b := &Bot{player: player}
	b.now.draws = random.New(seed, "bot/"+strconv.Itoa(player))
	for _, move := range style.Moves {
		if len(move.Steps) > 0 {
			b.moves = append(b.moves, move)
			b.totalWeight += move.weight()
		}
	}
	return b
}

// Input is the pad on a frame, as a word in the order of $4218. Frames may be
// asked for in any order; going forwards is quickest.
func (b *Bot) Input(frame int) uint16 {
	if len(b.moves) == 0 || frame < 0 {
		return 0
	}
	if int64(frame) < b.now.first {
		b.now = b.bookmarks[frame/bookmarkFrames]
	}
	for int64(frame) >= b.now.end {
		b.nextStep()
	}
	return b.now.pad
}

func (b *Bot) nextStep() {
	p := &b.now
	if len(p.rest) == 0 {
		p.rest = b.pickMove()
	}
	step := &p.rest[0]
	p.rest = p.rest[1:]
	p.pad = step.draw(&p.draws, b.player, p.pad)
	p.first = p.end
	p.end += max(1, p.draws.Between(step.minHold, step.maxHold))
	for int64(len(b.bookmarks))*bookmarkFrames < p.end {
		b.bookmarks = append(b.bookmarks, *p)
	}
}

func (b *Bot) pickMove() []Step {
	ticket := b.now.draws.Below(b.totalWeight)
	i := 0
	for ; ticket >= b.moves[i].weight(); i++ {
		ticket -= b.moves[i].weight()
	}
	return b.moves[i].Steps
}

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
	habits      *Habits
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
	pace       pace
	first, end int64
}

// New returns a player of a seed, numbered from 1. A style without moves or habits presses nothing.
func New(style Style, seed uint64, player int) *Bot {
	b := &Bot{player: player}
	b.now.draws = random.New(seed, "bot/"+strconv.Itoa(player))
	for _, move := range style.Moves {
		if len(move.Steps) > 0 {
			b.moves = append(b.moves, move)
			b.totalWeight += move.weight()
		}
	}
	if style.Habits != nil {
		b.habits = style.Habits
		b.totalWeight += uint64(b.habits.Weight)
	}
	return b
}

// Input is the pad on a frame, as a word in the order of $4218. Frames may be
// asked for in any order; going forwards is quickest.
func (b *Bot) Input(frame int) uint16 {
	if b.totalWeight == 0 || frame < 0 {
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
	var hold int64
	if len(p.rest) == 0 {
		p.pad, hold = b.habits.draw(&p.draws, p.pad, p.pace)
	} else {
		step := &p.rest[0]
		p.rest = p.rest[1:]
		p.pad = step.draw(&p.draws, b.player, p.pad)
		hold = max(1, p.draws.Between(step.minHold, step.maxHold))
	}
	p.first, p.end, p.pace = p.end, p.end+hold, p.pace.after(hold)
	for int64(len(b.bookmarks))*bookmarkFrames < p.end {
		b.bookmarks = append(b.bookmarks, *p)
	}
}

// pickMove gives no steps when it is the turn of the habits.
func (b *Bot) pickMove() []Step {
	ticket := b.now.draws.Below(b.totalWeight)
	for i := range b.moves {
		if ticket < b.moves[i].weight() {
			return b.moves[i].Steps
		}
		ticket -= b.moves[i].weight()
	}
	return nil
}

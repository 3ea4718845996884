package arena

import "github.com/snesbench/snesbench/internal/pad"

type action uint32

// The first three are stances, which last as long as their button is held.
const (
	stand action = iota
	crouch
	guard
	jab
	sweep
	smash
	fireball
	dash
	taunt
	super
	actionCount
)

// A move hits from frame startup for active frames, and ends at frame length.
type move struct {
	button                  uint32
	startup, active, length int32
	damage, stun            int32
	meter                   int32 // gained, or spent if negative
	reach, level            fixed // in front of the fighter, and above its feet
	push, lift, lunge       fixed
}

var moves = [actionCount]move{
	jab:      {button: pad.Y, startup: 3, active: 3, length: 11, damage: 30, stun: 12, meter: 2, reach: 24 * one, level: 34 * one, push: 2 * one},
	sweep:    {button: pad.B, startup: 6, active: 4, length: 20, damage: 55, stun: 16, meter: 3, reach: 32 * one, level: 6 * one, push: 3 * one},
	smash:    {button: pad.X, startup: 11, active: 4, length: 30, damage: 100, stun: 24, meter: 5, reach: 28 * one, level: 26 * one, push: 4 * one, lift: 4 * one, lunge: 2 * one},
	fireball: {button: pad.A, startup: 9, length: 26, damage: 45, stun: 14, meter: 2, reach: 14 * one, level: 32 * one, push: 2 * one},
	dash:     {button: pad.R, length: 12, lunge: 7 * one},
	taunt:    {button: pad.Select, length: 24, meter: 15},
	super:    {button: pad.Start, startup: 5, active: 10, length: 36, damage: 220, stun: 32, meter: -fullMeter / 2, reach: 36 * one, level: 24 * one, push: 5 * one, lift: 6 * one, lunge: 6 * one},
}

// move is what the fighter is doing; an unknown action counts as standing.
func (f *fighter) move() *move {
	if f.action >= actionCount {
		return &moves[stand]
	}
	return &moves[f.action]
}

func (f *fighter) striking() bool {
	m := f.move()
	return f.timer >= m.startup && f.timer < m.startup+m.active
}

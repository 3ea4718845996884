// Package scenario reads stable-retro's data.json and scenario.json, and by them
// gives a game's variables, rewards and endings. Where stable-retro's manual is
// silent, it does what version 1.0.1 was seen to do.
package scenario

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
)

// Scenario is safe for concurrent use. The zero value has no variables and never ends.
type Scenario struct {
	// Names are those of the variables, sorted. Every list of values is in this order.
	Names []string
	// Actions are groups of buttons, each with the pads that it allows.
	Actions [][]uint16

	variables []variable
	rewards   []reward // by player
	done      condition
	crop      [4]int
}

// variable is a number in a memory, or else a field that the game names.
type variable struct {
	place place.Place
	number
	field string
	mask  int64
}

// A term is a value taken from one variable.
type term struct {
	variable  int
	delta     bool
	op        operation
	reference int64
}

func (t term) value(before, now []int64) int64 {
	value := now[t.variable]
	if t.delta {
		value -= before[t.variable]
	}
	return t.op(value, t.reference)
}

type reward struct {
	terms    []weighted
	perFrame float64
}

type weighted struct {
	term
	reward, penalty float64
}

type condition struct {
	all   bool
	terms []term
	nodes []condition
}

// holds looks for the one part that decides: a false one for all, a true one for any.
func (c *condition) holds(before, now []int64) bool {
	decided := slices.ContainsFunc(c.terms, func(t term) bool { return t.value(before, now) > 0 != c.all }) ||
		slices.ContainsFunc(c.nodes, func(node condition) bool { return node.holds(before, now) != c.all })
	return decided != c.all
}

// Read appends the variables' values in a running game.
func (s *Scenario) Read(game sim.Instance, values []int64) (_ []int64, err error) {
	memories := lastMemory{game: game}
	var fields []sim.Field
	for i := range s.variables {
		v := &s.variables[i]
		var value int64
		if v.field != "" {
			value, fields, err = readField(game, fields, v.field)
		} else if bytes, unread := v.place.Read(&memories, len(v.order)); unread == nil {
			value = v.decode(bytes)
		} else {
			err = unread
		}
		if err != nil {
			return nil, fmt.Errorf("the variable %s: %w", s.Names[i], err)
		}
		values = append(values, value&v.mask)
	}
	return values, nil
}

// readField asks the game for its fields only if it is not given them.
func readField(game sim.Instance, fields []sim.Field, name string) (value int64, _ []sim.Field, err error) {
	if reader, ok := sim.Optional[sim.FieldReader](game); ok && fields == nil {
		fields, err = reader.Fields()
	}
	i := slices.IndexFunc(fields, func(f sim.Field) bool { return f.Name == name })
	if i < 0 {
		return 0, nil, cmp.Or(err, fmt.Errorf("the game names no field %q", name))
	}
	return fields[i].Value, fields, nil
}

// lastMemory spares a game in another process from sending its memory for each variable.
type lastMemory struct {
	game  sim.Instance
	name  string
	bytes []byte
}

func (m *lastMemory) Memory(name string) (_ []byte, err error) {
	if name != m.name {
		m.name = name
		m.bytes, err = m.game.Memory(name)
	}
	return m.bytes, err
}

// Rewarded reports whether a player, numbered from 1, can get any reward.
func (s *Scenario) Rewarded(player int) bool {
	return player <= len(s.rewards) && (s.rewards[player-1].terms != nil || s.rewards[player-1].perFrame != 0)
}

// Reward is a player's for a frame, from the values before it and after it.
func (s *Scenario) Reward(player int, before, now []int64) float64 {
	if player > len(s.rewards) {
		return 0
	}
	sum := s.rewards[player-1].perFrame
	for _, t := range s.rewards[player-1].terms {
		value, weight := t.value(before, now), t.reward
		if value < 0 {
			weight = t.penalty
		}
		sum += float64(float64(value) * weight) // the conversion forbids a fused multiply-add, which rounds otherwise
	}
	return sum
}

// Ends reports whether Done can ever be true.
func (s *Scenario) Ends() bool { return s.done.all || len(s.done.terms)+len(s.done.nodes) > 0 }

// Done reports whether a frame ends the episode.
func (s *Scenario) Done(before, now []int64) bool { return s.done.holds(before, now) }

// Crop is the part of a picture that is kept.
func (s *Scenario) Crop(size image.Point) (image.Rectangle, error) {
	x, y, width, height := s.crop[0], s.crop[1], cmp.Or(s.crop[2], size.X), cmp.Or(s.crop[3], size.Y)
	kept := image.Rect(x, y, x+width, y+height).Intersect(image.Rectangle{Max: size})
	if kept.Empty() {
		return kept, fmt.Errorf("the scenario's crop %v leaves nothing of a picture of %d by %d", s.crop, size.X, size.Y)
	}
	return kept, nil
}

package desync

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// tracedBytes is how many of the bytes that differ have their last write looked for.
const tracedBytes = 4

// Writer says who last wrote a byte that differs, in one re-run.
type Writer struct {
	Place  string `json:"place"`
	Symbol string `json:"symbol,omitempty"`
	Side   string `json:"side"`
	// Write is absent if there was none from the frame SearchedFrom on.
	Write        *inspect.Write `json:"write,omitempty"`
	SearchedFrom int            `json:"searched_from"`
	// ChangedSince says that the side's state holds another value than was written.
	ChangedSince bool `json:"changed_since,omitempty"`
}

// firstByte is where a difference begins, if it is in a memory.
func firstByte(d sim.Difference) (place.Place, bool) {
	p, err := (*place.Finder)(nil).Find(d.Field)
	return place.Place{Memory: p.Memory, Offset: p.Offset}, err == nil && strings.Contains(d.Field, "[")
}

// Name gives the differences in memories their symbols.
func (e *Explanation) Name(places *place.Finder) {
	for i, d := range e.Differences {
		if p, ok := firstByte(d); ok {
			e.Differences[i].Symbol = places.Name(p)
		}
	}
}

// traced is a byte that the console's bus can write, with its value on each side.
type traced struct {
	place.Place
	values [2]string
}

func (e *Explanation) traced() (bytes []traced) {
	for _, d := range e.Differences {
		switch p, _ := firstByte(d); p.Memory {
		case "wram", "sram", "vram", "cgram", "oam":
			bytes = append(bytes, traced{p, [2]string{d.A, d.B}})
		}
	}
	return bytes[:min(len(bytes), tracedBytes)]
}

// newHistory is nil if the game cannot say who writes, or no such byte differs.
func (e *Explanation) newHistory(game *sim.Game, frame int) *inspect.History {
	var bytes []place.Place
	for _, b := range e.traced() {
		bytes = append(bytes, b.Place)
	}
	if bytes == nil || !game.Observable || frame == 0 {
		return nil
	}
	return inspect.NewHistory(game.Places, bytes, frame)
}

// addWriters takes what a re-run found. One that is neither side's has no value to be held to.
func (e *Explanation) addWriters(side string, history *inspect.History, places *place.Finder) {
	for _, b := range e.traced() {
		w := Writer{Place: b.String(), Symbol: places.Name(b.Place), Side: side, Write: history.Last(b.Place), SearchedFrom: history.From()}
		for i, name := range e.Sides {
			text, _, _ := strings.Cut(b.values[i], " ")
			if value, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 8); err == nil && name == side && w.Write != nil {
				w.ChangedSince = uint8(value) != w.Write.Value
			}
		}
		e.Writers = append(e.Writers, w)
	}
}

// FindWriters names the differences, and plays the frames before the states that
// differ again, to say who last wrote those bytes. side is one of Sides if this
// play is that side's. It does nothing more for a game that cannot be observed.
func (e *Explanation) FindWriters(ctx context.Context, side string, game *sim.Game, inputs []sim.Inputs) (err error) {
	e.Name(game.Places)
	history := e.newHistory(game, len(inputs))
	if history == nil {
		return nil
	}
	instance, err := game.New(sim.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	followed := history.Follow(instance)
	for _, row := range inputs {
		if err := errors.Join(ctx.Err(), followed.Advance(row, false)); err != nil {
			return err
		}
	}
	e.addWriters(side, history, game.Places)
	return nil
}

// LookInside adds to the comparison of two files what their game can tell: names
// for the bytes that differ and, for runs, who writes them when this machine plays
// the inputs. rom and symbols are paths, and may be empty.
func (c Comparison) LookInside(ctx context.Context, rom, symbols string) error {
	r := c.run
	switch {
	case len(c.Differences) == 0:
		return nil
	case r == nil || r.game.Kind != sim.SNES || !r.game.BuiltIn && rom == "":
		if r != nil && r.game.Kind == sim.SNES && len(c.traced()) > 0 {
			c.Notef("give the game with --rom to see who last wrote these bytes")
		}
		return c.nameOnly(rom, symbols)
	}
	source := r.source(rom, "")
	source.Symbols = symbols
	game, err := games.ReopenAnyRevision(r.game, source, sim.Start{})
	if err != nil && rom == "" && symbols == "" {
		c.Notef("the match cannot be played again to see who last wrote these bytes: %v", err)
		return nil
	}
	if err != nil {
		return err
	}
	if c.valuesOf > len(r.inputs) {
		c.Name(game.Places)
		return nil
	}
	return c.FindWriters(ctx, "played again here", game, sim.FirstWords(r.inputs[:c.valuesOf]))
}

func (c Comparison) nameOnly(rom, symbols string) error {
	if symbols == "" {
		return nil
	}
	game, err := games.Open(sim.Source{ROM: rom, Symbols: symbols})
	if err == nil {
		c.Name(game.Places)
	}
	return err
}

func (e *Explanation) writeWriters(out io.Writer) {
	for _, b := range e.traced() {
		headed := false
		for _, w := range e.Writers {
			if w.Place != b.String() {
				continue
			}
			if !headed {
				fmt.Fprintf(out, "the last write to %s:\n", strings.TrimSpace(w.Place+" "+w.Symbol))
			}
			headed = true
			fmt.Fprintf(out, "  %s: %s\n", w.Side, w.describe())
		}
	}
}

func (w Writer) describe() string {
	if w.Write == nil {
		return fmt.Sprintf("none by the CPU or DMA from frame %d on", w.SearchedFrom)
	}
	text := fmt.Sprintf("%s in frame %d, by %s", w.Write.Change(), w.Write.Frame, w.Write.Cause)
	if w.ChangedSince {
		text += "; then something other than the CPU or DMA changed it"
	}
	return text
}

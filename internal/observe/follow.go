package observe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// Value is a picture, or else the bytes of a memory or the JSON of the fields.
type Value struct {
	Picture sim.Picture
	Bytes   []byte
}

// Row is the game after Frame frames, and what was pressed next.
type Row struct {
	Game  *sim.Game
	Frame int
	// Inputs are those of Frame and of each later frame, up to the next row's.
	Inputs []sim.Frame
	// Truth has a value for each part. So has Seen, unless the peer did not show the frame.
	Truth, Seen []Value
	// Depth is how many of the frames behind Seen rested on guesses.
	Depth int
}

// Source is a match or a recording. Play may be called on any goroutine, and each row is the receiver's to keep.
type Source struct {
	ID   string
	Play func(ctx context.Context, emit func(Row) error) (warnings []string, err error)
}

// Timeline is the true match.
type Timeline struct {
	Instance sim.Instance
	// Next runs a frame, or returns io.EOF.
	Next func(ctx context.Context) (frame int, inputs sim.Frame, err error)
}

// Screen is what one peer saw.
type Screen struct {
	Instance sim.Instance
	// Reach goes on to the moment at which the peer showed a frame, if it did.
	Reach func(ctx context.Context, frame int) (depth int, shown bool, err error)
}

// Follow gives the rows of a timeline. The screen may be nil. A last observation
// that no input follows is left out.
func (p *Plan) Follow(ctx context.Context, game *sim.Game, truth Timeline, screen *Screen, emit func(Row) error) error {
	if err := game.Needs(p.hasPicture(), sim.NoPicture); err != nil {
		return err
	}
	if p.hasPicture() {
		if sim.WantPictures(truth.Instance); screen != nil {
			sim.WantPictures(screen.Instance)
		}
	}
	var row Row
	r := reader{parts: p.Parts, game: game, places: make([]place.Place, len(p.Parts))}
	flush := func() error {
		if len(row.Inputs) == 0 {
			return nil
		}
		return emit(row)
	}
	for {
		frame, inputs, err := truth.Next(ctx)
		if errors.Is(err, io.EOF) {
			return flush()
		} else if err != nil {
			return err
		}
		if row.Truth != nil && frame == row.Frame+len(row.Inputs) { // a side that was away lacks some frames
			row.Inputs = append(row.Inputs, inputs)
		}
		if !p.KeepsAfter(frame) || frame < row.Frame {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
		if row, err = r.rowAfter(ctx, frame, truth.Instance, screen); err != nil {
			return err
		}
	}
}

// reader takes the parts of one game.
type reader struct {
	parts []Part
	game  *sim.Game
	// places are found at the first row, since some cores show their memory only once they have run.
	places []place.Place
}

func (r reader) rowAfter(ctx context.Context, frame int, truth sim.Instance, screen *Screen) (row Row, err error) {
	row = Row{Game: r.game, Frame: frame + 1}
	if row.Truth, err = r.look(truth); err != nil || screen == nil {
		return row, err
	}
	var shown bool
	if row.Depth, shown, err = screen.Reach(ctx, frame); shown {
		row.Seen, err = r.look(screen.Instance)
	}
	return row, err
}

func (r reader) look(instance sim.Instance) ([]Value, error) {
	values := make([]Value, len(r.parts))
	for i, part := range r.parts {
		var err error
		if values[i], err = r.read(part, &r.places[i], instance); err != nil {
			return nil, fmt.Errorf("cannot observe %s in %s: %w", part.Text, r.game.Description, err)
		}
	}
	return values, nil
}

func (r reader) read(part Part, at *place.Place, instance sim.Instance) (_ Value, err error) {
	switch {
	case part.Kind == Picture:
		picture, err := instance.Picture()
		return Value{Picture: picture.Clone()}, err
	case part.Kind == Fields:
		text, err := FieldsJSON(instance)
		return Value{Bytes: text}, err
	case at.Memory == "":
		if *at, err = r.game.Places.FindBytes(instance, part.Text); err != nil {
			return Value{}, err
		}
	}
	bytes, err := at.Read(instance, at.Len())
	return Value{Bytes: slices.Clone(bytes)}, err
}

// FieldsJSON is an object with the numbers that a game names in its state.
func FieldsJSON(instance sim.Instance) ([]byte, error) {
	reader, ok := sim.Optional[sim.FieldReader](instance)
	if !ok {
		return nil, errors.New("this game names no fields: look at its memory")
	}
	fields, err := reader.Fields()
	if err != nil {
		return nil, err
	}
	named := map[string]int64{}
	for _, field := range fields {
		named[field.Name] = field.Value
	}
	return json.Marshal(named)
}

// Play gives the rows of one machine that is fed so many frames.
func (p *Plan) Play(ctx context.Context, game *sim.Game, feed playback.Feed, frames int, emit func(Row) error) error {
	instance, err := game.New(sim.Options{Mute: true})
	if err != nil {
		return err
	}
	draws, frame := p.Draws(game), -1
	next := func(ctx context.Context) (int, sim.Frame, error) {
		if frame++; frame == frames {
			return 0, sim.Frame{}, io.EOF
		}
		inputs := feed(frame)
		return frame, inputs, cmp.Or(ctx.Err(), sim.Play(instance, inputs, draws(frame)))
	}
	return errors.Join(p.Follow(ctx, game, Timeline{instance, next}, nil, emit), instance.Close())
}

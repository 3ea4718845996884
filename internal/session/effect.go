package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"sync"

	"github.com/snesbench/snesbench/internal/sim"
)

// Effect says when one player's input first changed the picture.
type Effect struct {
	Player int `json:"player"`
	// Frame is the first that would have looked different with this player's pad
	// released all along. It is nil if none would have.
	Frame *int `json:"first_frame"`
}

// Survey is what the inputs did to the game. The link changes that only by who
// is away, so matches that differ in nothing else can share one. The zero value is ready.
type Survey struct {
	done     bool
	absences Absences
	effects  []Effect
	// unplayed says that picture and sound are those of a game with every pad released.
	unplayed bool
}

// survey takes the job's Survey, unless an earlier match has. States would not
// tell: the pad registers are state, whether or not the game heeds them.
func (j *Job) survey(ctx context.Context, absences Absences) error {
	if j.Survey.done && reflect.DeepEqual(j.Survey.absences, absences) {
		return nil
	}
	*j.Survey = Survey{absences: absences}
	releases := make([]release, j.Game.Players())
	for i := range releases {
		releases[i].player = i + 1
	}
	firsts, err := j.firstDifferences(ctx, picturesDiffer, releases...)
	if err != nil {
		return err
	}
	found := Survey{done: true, absences: absences}
	for i, first := range firsts {
		found.effects = append(found.effects, Effect{i + 1, first})
	}
	if cmp.Or(firsts...) == nil {
		// Any one pad may have been enough, or only the sound may have changed.
		if firsts, err = j.firstDifferences(ctx, outputsDiffer, release{player: everyPlayer}); err != nil {
			return err
		}
		found.unplayed = firsts[0] == nil
	}
	*j.Survey = found
	return nil
}

// confirmed gives the inputs of the match that is surveyed.
func (j *Job) confirmed() func(frame int) sim.Frame {
	script := j.Feed()
	return func(frame int) sim.Frame { return j.Survey.absences.Apply(frame, script(frame)) }
}

// release is the match as it would have been with some pads released from a frame on.
type release struct {
	player int // or everyPlayer, or 0 for nobody
	from   int
}

const everyPlayer = -1

func (r release) apply(frame int, inputs sim.Frame) sim.Frame {
	switch {
	case frame < r.from || r.player == 0:
	case r.player == everyPlayer:
		return sim.Frame{}
	default:
		return inputs.Without(r.player - 1)
	}
	return inputs
}

// timeline is a game that plays a release beside the true match.
type timeline struct {
	release
	game sim.Instance
	// parts is the first frame whose inputs are not the true ones.
	parts int
	first **int
	err   error
}

// firstDifferences gives, for each release, the first frame at which it differs
// from the true match, or nil. It plays no further than it must.
func (j *Job) firstDifferences(ctx context.Context, differ func(a, b sim.Instance) (bool, error), releases ...release) (_ []*int, err error) {
	var opened []io.Closer
	defer func() { err = errors.Join(err, closeAll(opened)) }()
	firsts := make([]*int, len(releases))
	lines := []*timeline{{}} // the first is the true match
	for i, r := range releases {
		if parts := j.parting(r); parts < j.Spec.Frames {
			lines = append(lines, &timeline{release: r, parts: parts, first: &firsts[i]})
		}
	}
	if len(lines) == 1 {
		return firsts, nil
	}
	lines[0].parts = slices.MinFunc(lines[1:], func(a, b *timeline) int { return a.parts - b.parts }).parts
	for _, line := range lines {
		if line.game, err = j.Game.New(sim.Options{}); err != nil {
			return nil, err
		}
		opened = append(opened, line.game)
	}
	// An interlaced picture holds the field before it, so drawing starts a little early.
	const fields = 2
	script := j.confirmed()
	for frame := 0; frame < j.Spec.Frames && len(lines) > 1; frame++ {
		if err := cmp.Or(ctx.Err(), j.advance(lines, frame, script(frame), frame+fields >= lines[0].parts)); err != nil {
			return nil, err
		}
		for _, line := range lines[1:] {
			if frame < line.parts {
				continue
			}
			if differs, err := differ(lines[0].game, line.game); err != nil {
				return nil, err
			} else if differs {
				*line.first = new(frame)
			}
		}
		lines = slices.DeleteFunc(lines, func(line *timeline) bool { return line.first != nil && *line.first != nil })
	}
	return firsts, nil
}

// parting is the first frame whose inputs a release changes, or the match's length.
func (j *Job) parting(r release) (frame int) {
	for script := j.confirmed(); frame < j.Spec.Frames; frame++ {
		if inputs := script(frame); r.apply(frame, inputs) != inputs {
			break
		}
	}
	return frame
}

func (j *Job) advance(lines []*timeline, frame int, inputs sim.Frame, shown bool) (err error) {
	var running sync.WaitGroup
	for i, line := range lines {
		step := func() { line.err = sim.Play(line.game, line.apply(frame, inputs), shown) }
		if j.Parallel && !j.Game.Light && i < len(lines)-1 {
			running.Go(step)
		} else {
			step()
		}
	}
	running.Wait()
	for _, line := range lines {
		err = cmp.Or(err, line.err)
	}
	return err
}

func picturesDiffer(a, b sim.Instance) (bool, error) {
	wrong, _, err := comparePictures(a, b)
	return wrong > 0, err
}

func outputsDiffer(a, b sim.Instance) (bool, error) {
	if differ, err := picturesDiffer(a, b); differ || err != nil {
		return differ, err
	}
	first, firstErr := a.Sound()
	second, secondErr := b.Sound()
	return !slices.Equal(first, second), cmp.Or(firstErr, secondErr)
}

package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/snesbench/snesbench/internal/condition"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
)

// seed settles a script's choices. It is not the match's, so that every seed of a sweep starts alike.
const seed = 1

// Unmet is the error of a condition that did not come true.
type Unmet struct{ error }

// Inputs plays the script on a copy of the game, and gives what it pressed. After
// an Unmet those are the inputs up to there.
func (s *Script) Inputs(ctx context.Context, game *sim.Game) (inputs []sim.Inputs, err error) {
	err = s.play(ctx, game, func(p *player) error {
		inputs = p.inputs
		return nil
	})
	return inputs, err
}

// Open plays the script, and gives the game that starts where it ended, and how many frames that took.
func (s *Script) Open(ctx context.Context, game *sim.Game) (_ *sim.Game, frames int, err error) {
	opened := *game
	err = s.play(ctx, game, func(p *player) (err error) {
		if frames = len(p.inputs); game.Start.State == nil {
			opened.Lead = p.inputs
		}
		if opened.Start.State, err = p.instance.Export(sim.Live); err != nil {
			return fmt.Errorf("cannot start where %s ends: %w", s.path, err)
		}
		return nil
	})
	opened.Description.StateSHA256 = sim.Digest(opened.Start.State)
	return &opened, frames, err
}

func (s *Script) play(ctx context.Context, game *sim.Game, atEnd func(*player) error) (err error) {
	instance, err := game.New(sim.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	p := &player{ctx: ctx, game: game, instance: instance, draws: random.New(seed, "script"), tests: map[*step]*condition.Test{}}
	p.feed = playback.Script(func(int) sim.Inputs { return p.held }).Feed(game)
	if err = p.prepare(s.steps); err == nil {
		err = p.playAll(s.steps)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", s.path, err)
	}
	return cmp.Or(err, atEnd(p))
}

type player struct {
	ctx      context.Context
	game     *sim.Game
	instance sim.Instance
	draws    random.Stream
	tests    map[*step]*condition.Test
	inputs   []sim.Inputs
	// feed works the game's controls with the pads that are held.
	held sim.Inputs
	feed playback.Feed
	// awaited are the blocks under way that a condition ends, the outermost first.
	awaited []wait
}

type wait struct {
	*step
	deadline int64
}

// arrived unwinds the blocks inside the one whose condition has come true.
type arrived struct{ *step }

func (arrived) Error() string { return "a condition came true" }

// prepare finds every fault that does not depend on play, before the first frame.
func (p *player) prepare(steps []*step) (err error) {
	for _, s := range steps {
		if s.until != nil {
			p.tests[s], err = s.until.Bind(p.game.Places, p.instance)
		}
		for _, one := range s.presses {
			if one.player > p.game.Players() {
				err = fmt.Errorf("it presses for p%d, and the game has %d players: give --players %[1]d", one.player, p.game.Players())
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", s.line, err)
		}
		if err := p.prepare(s.body); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) playAll(steps []*step) error {
	for _, s := range steps {
		if err := p.playStep(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) playStep(s *step) (err error) {
	times := s.times
	if s.until != nil {
		within, _ := s.within.frames(p.game.NominalFPS())
		p.awaited, times = append(p.awaited, wait{s, int64(len(p.inputs)) + within}), math.MaxInt
		defer func() { p.awaited = p.awaited[:len(p.awaited)-1] }()
		err = p.check()
	}
	for ; times > 0 && err == nil; times-- {
		if err = p.press(s); err == nil {
			err = p.playAll(s.body)
		}
	}
	if errors.Is(err, arrived{s}) {
		return nil
	}
	return err
}

// press plays a line's parts at once, for as long as the longest.
func (p *player) press(s *step) error {
	words, holds, longest := make([]uint16, len(s.presses)), make([]int64, len(s.presses)), int64(0)
	for i, one := range s.presses {
		holds[i] = p.draws.Between(one.hold.frames(p.game.NominalFPS()))
		words[i], longest = one.console, max(longest, holds[i])
		if one.player > 0 {
			words[i] = bot.New(bot.Style{Moves: []bot.Move{{Steps: []bot.Step{one.buttons}}}}, p.draws.Uint64(), one.player).Input(0)
		}
	}
	for frame := range longest {
		var inputs sim.Inputs
		for i, one := range s.presses {
			if frame < holds[i] {
				inputs[max(one.player, 1)-1] |= words[i]
			}
		}
		if err := p.advance(s, inputs); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) advance(s *step, inputs sim.Inputs) error {
	if len(p.inputs) == MaxFrames {
		return fmt.Errorf("line %d: the script is longer than the limit of %d frames", s.line, MaxFrames)
	}
	p.held = inputs
	if err := cmp.Or(p.ctx.Err(), sim.Play(p.instance, p.feed(len(p.inputs)), false)); err != nil {
		return fmt.Errorf("line %d, frame %d: %w", s.line, len(p.inputs), err)
	}
	p.inputs = append(p.inputs, inputs)
	return p.check()
}

// check ends the outermost wait whose condition holds, or else fails one whose time is up.
func (p *player) check() error {
	for _, w := range p.awaited {
		if holds, err := p.tests[w.step].Holds(); err != nil {
			return fmt.Errorf("line %d: %w", w.line, err)
		} else if holds {
			return arrived{w.step}
		}
	}
	for _, w := range p.awaited {
		if int64(len(p.inputs)) >= w.deadline {
			return p.unmet(w.step)
		}
	}
	return nil
}

func (p *player) unmet(s *step) error {
	found, err := p.tests[s].Found()
	if err != nil {
		return err
	}
	how := "does not hold"
	if within, _ := s.within.frames(p.game.NominalFPS()); within > 0 {
		how = fmt.Sprintf("did not come true within %d frames", within)
	}
	if halt := sim.HaltOf(p.instance); halt != "" {
		found += ", and " + halt
	}
	return Unmet{fmt.Errorf("line %d: %s %s: at frame %d, %s", s.line, s.until, how, len(p.inputs), found)}
}

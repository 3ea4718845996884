// Package lag measures a game's own frames from a press to the picture. At
// moments throughout a play it forks the state, and plays on with and without a button.
package lag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// The method, unless a job says otherwise.
const (
	DefaultMoments = 24
	DefaultWithin  = 12
)

// The most that a job may ask for.
const (
	MaxMoments = 1000
	MaxWithin  = 120
)

// settleFrames have every pad released before a press, so that the game takes it for a new one.
const settleFrames = 4

const (
	playSlot = iota
	forkSlot
)

var buttons = []struct {
	name string
	bit  uint16
}{
	{"up", pad.Up}, {"down", pad.Down}, {"left", pad.Left}, {"right", pad.Right}, {"a", pad.A}, {"b", pad.B},
	{"x", pad.X}, {"y", pad.Y}, {"l", pad.L}, {"r", pad.R}, {"start", pad.Start}, {"select", pad.Select},
}

// Job is a play in which to try the buttons.
type Job struct {
	Game *sim.Game
	// Feed plays between the moments, for Frames frames.
	Feed   playback.Feed
	Frames int
	// Moments is how many forks are spread over them, and Within how many frames each press is held.
	Moments, Within int
	// Progress, if set, is told how many moments are done.
	Progress func(moments int)
}

// Button is the lag of one button.
type Button struct {
	Button string `json:"button"`
	Lag
	// Rare says that it showed at under half as many moments as the player's buttons together, as Start does.
	Rare bool `json:"rare,omitempty"`
}

// Player has the Frames of its quickest button that is not Rare. Its other
// figures are of whichever button was quickest at each moment.
type Player struct {
	Player int `json:"player"`
	Lag
	Buttons []Button `json:"buttons"`
}

// Result has the lag of the quickest player too.
type Result struct {
	Game sim.Description `json:"game"`
	Lag
	// RunAhead is what the lag safely allows.
	RunAhead int      `json:"run_ahead"`
	Players  []Player `json:"players"`
	// At has the frames at which the state was forked.
	At       []int    `json:"forked_at"`
	Within   int      `json:"within"`
	Warnings []string `json:"warnings,omitempty"`
}

// Measure tries every button of every player at each moment.
func Measure(ctx context.Context, job Job) (Result, error) {
	r := Result{Game: job.Game.Description, Players: make([]Player, job.Game.Players()), Within: job.Within}
	for i := range r.Players {
		r.Players[i].Player = i + 1
		for _, b := range buttons {
			r.Players[i].Buttons = append(r.Players[i].Buttons, Button{Button: b.name})
		}
	}
	halt, err := job.eachMoment(ctx, func(f *fork) error {
		ofAll := job.Within
		for i := range r.Players {
			player, ofPlayer := &r.Players[i], job.Within
			for j, b := range buttons {
				frames, err := f.try(i, b.bit, job.Within)
				if err != nil {
					return err
				}
				player.Buttons[j].add(frames, job.Within)
				ofPlayer = min(ofPlayer, frames)
			}
			player.add(ofPlayer, job.Within)
			ofAll = min(ofAll, ofPlayer)
		}
		r.add(ofAll, job.Within)
		r.At = append(r.At, f.frame)
		return nil
	})
	r.Frames = nil
	for i := range r.Players {
		r.Players[i].settle()
		r.Frames = lesser(r.Frames, r.Players[i].Frames)
	}
	r.RunAhead, r.Warnings = r.Moments.Safe(), r.warnings(halt)
	return r, err
}

func (p *Player) settle() {
	var quickest *int
	for i := range p.Buttons {
		b := &p.Buttons[i]
		if b.Rare = b.Frames != nil && 2*b.Moments.Total() < p.Moments.Total(); !b.Rare {
			quickest = lesser(quickest, b.Frames)
		}
	}
	p.Frames = cmp.Or(quickest, p.Frames)
}

func lesser(a, b *int) *int {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// Overall is the Moments of Measure's result alone, which take far fewer frames to find.
func Overall(ctx context.Context, job Job) (Tally, error) {
	var overall Lag
	_, err := job.eachMoment(ctx, func(f *fork) (err error) {
		least := job.Within
		for player := range job.Game.Players() {
			for _, b := range buttons {
				if least, err = f.try(player, b.bit, least); err != nil {
					return err
				}
			}
		}
		overall.add(least, job.Within)
		return nil
	})
	return overall.Moments, err
}

func (r Result) warnings(halt string) (warnings []string) {
	const remedy = "start in play with --script or --load-state"
	switch answered := r.Moments.Total(); {
	case answered == 0:
		warnings = append(warnings, fmt.Sprintf("no press changed the picture within %d frames, as in a game's intro: %s", r.Within, remedy))
	case answered*4 < len(r.At):
		warnings = append(warnings, fmt.Sprintf("a press showed at only %d of %d moments, so the game may differ in play: %s", answered, len(r.At), remedy))
	}
	if halt != "" {
		warnings = append(warnings, halt)
	}
	return warnings
}

// moments are spread evenly, but over every phase of a game that reads the pads
// only on each second, third or fourth frame.
func (j Job) moments() []int {
	const phases, step = 12, 5
	if j.Moments == 1 {
		return []int{j.Frames}
	}
	var frames []int
	for i := range j.Moments {
		frame := int(int64(j.Frames) * int64(i) / int64(j.Moments))
		if j.Frames >= phases*j.Moments {
			frame += i*step%phases - frame%phases
		}
		frames = append(frames, frame)
	}
	slices.Sort(frames)
	return slices.Compact(frames)
}

// eachMoment also says how the game had crashed by the end, if it had.
func (j Job) eachMoment(ctx context.Context, visit func(*fork) error) (halt string, err error) {
	if err := j.Game.Needs(true, sim.NoPicture); err != nil {
		return "", err
	}
	game, err := j.Game.New(sim.Options{})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, game.Close()) }()
	frame := 0
	for done, moment := range j.moments() {
		for ; frame < moment; frame++ {
			if err := cmp.Or(ctx.Err(), sim.Play(game, j.Feed(frame), false)); err != nil {
				return "", err
			}
		}
		halt = sim.HaltOf(game)
		if err := (&fork{ctx: ctx, of: j.Game, game: game, frame: frame}).visit(visit); err != nil {
			return "", fmt.Errorf("frame %d: %w", frame, err)
		}
		if j.Progress != nil {
			j.Progress(done + 1)
		}
	}
	return halt, nil
}

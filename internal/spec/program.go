package spec

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/match"
)

var programRows = about(Programs, []Row{
	{Name: "game-cmd", Common: true, named: true, Usage: "play your own game: the `COMMAND` of a program that speaks the protocol",
		take: takeGameCommand},
	{Name: "game-dir", Needs: "game-cmd", named: true, Usage: "run --game-cmd in `DIR` (default the working folder, or a recipe's own)",
		take: func(s *sources, text string) error { s.game.Program.Dir = s.path(text); return nil }},
	{Name: "program-timeout", Usage: "give up on a program that does not answer for this `TIME` (default " + program.DefaultTimeout.String() + ")",
		take: into(asTime, func(s *sources) *time.Duration { return &s.game.Program.Timeout })},
})

func takeGameCommand(s *sources, text string) error {
	own := &s.game.Program
	if own.Command = text; own.Dir == "" && s.folder != "." {
		own.Dir = s.folder
	}
	s.files = append(s.files, program.Config{Command: text, Dir: cmp.Or(s.path(s.given.Last("game-dir")), s.folder)}.Files()...)
	_, err := program.Split(text)
	return err
}

// playsOwnInputs reports that the recording has the game's own inputs, which no pad need work.
func (j *Job) playsOwnInputs() bool { return j.Recording != nil && j.Recording.Bytes > 0 }

// Feed gives the inputs of the confirmed match as the game takes them. Each call makes a new one.
func (j *Job) Feed() playback.Feed {
	if j.playsOwnInputs() {
		return j.Recording.Frame
	}
	return j.Script().Feed(j.Game)
}

// Hand is how a pad works the game for a player, numbered from 1.
func (j *Job) Hand(player int) input.Hand { return j.Game.Controls.Hand(player) }

// Input is one player's part of Feed. It is asked for every frame once, in order.
func (j *Job) Input(player int) func(frame int, input []uint16) {
	var held func(frame int) uint16
	switch {
	case j.playsOwnInputs():
		return func(frame int, input []uint16) {
			inputs := j.Recording.Frame(frame)
			for i := range input {
				input[i] = inputs.Word(player-1, i)
			}
		}
	case j.Recording != nil:
		held = func(frame int) uint16 { return j.Recording.At(frame)[player-1] }
	default:
		source := bot.New(j.Spec.Bots[player-1], j.Spec.Seed, player)
		if j.Game.Controls == nil { // the usual match is spared two calls a frame
			return func(frame int, input []uint16) { input[0] = source.Input(frame) }
		}
		held = source.Input
	}
	hand := j.Hand(player)
	return func(frame int, input []uint16) { hand(held(frame), input) }
}

// checkLacks refuses before the match what would fail in it.
func (j *Job) checkLacks() error {
	s := &j.Spec
	comesLate := slices.ContainsFunc(s.Leaves, func(l match.Leave) bool { return l.Back > 0 }) ||
		slices.ContainsFunc(s.OwnSpectators, func(own Spectator) bool { return own.Join > 0 })
	if err := j.Game.Needs(s.Visual, sim.NoPicture); err != nil {
		return fmt.Errorf("no wrong pixels can be counted, for %w", err)
	}
	if err := j.Game.Needs(s.Resync || comesLate, sim.NoStateFiles); err != nil {
		return fmt.Errorf("no peer can resync, join late or come back, for %w", err)
	}
	return nil
}

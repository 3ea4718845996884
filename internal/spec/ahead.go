package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/lag"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/match"
)

// safeRunAhead stands for "auto" until the game's lag is measured.
const safeRunAhead = -1

var runAheadRow = Row{
	Name: "run-ahead", Choices: []string{"auto"},
	Usage: "hide `N` frames of the game's own lag by showing pictures that far ahead, or auto for what lag calls safe" + eachPeer,
	get:   eachGet(func(s *Spec, i int) string { return strconv.Itoa(s.Players[i].RunAhead) }), set: eachSet(setRunAhead),
}

func setRunAhead(s *Spec, i int, value string) error {
	frames, err := asWhole(nil, value)
	if strings.EqualFold(value, "auto") {
		frames = safeRunAhead
	} else if err != nil || frames < 0 || frames > match.MaxRunAhead {
		return fmt.Errorf("%q is neither a number of frames from 0 to %d nor auto", value, match.MaxRunAhead)
	}
	s.Players[i].RunAhead = frames
	return nil
}

// RunAhead is how many frames a peer runs ahead. A spectator has no press to hide.
func (s Spec) RunAhead(peer int) int {
	if peer < 1 || peer > s.Game.Players() {
		return 0
	}
	return min(max(s.Players[peer-1].RunAhead, 0), match.MaxRunAhead)
}

// RunsAhead reports whether any player does.
func (s Spec) RunsAhead() bool {
	return slices.ContainsFunc(s.Players[:], func(p match.Player) bool { return p.RunAhead != 0 })
}

// NewPeer makes a peer's copy of the game, with its fault and its running ahead.
func (s Spec) NewPeer(game *sim.Game, peer int) (sim.Instance, error) {
	instance, err := game.NewPeer(peer, s.Fault)
	if err != nil {
		return nil, err
	}
	return sim.RunAhead(instance, s.RunAhead(peer), s.Config().NeverPredict), nil
}

// measureLag gives the players that run ahead the game's lag, without which the
// figures could not tell a hidden frame from a guessed one.
func (r *Resolver) measureLag(s *sources, job *Job) (err error) {
	if !job.Spec.RunsAhead() {
		return nil
	}
	// As the command lag does by default, so that every seed and length gets the same.
	probe, key := lag.Job{Game: job.Game, Moments: lag.DefaultMoments, Within: lag.DefaultWithin}, s.game.Args()
	probe.Feed = playback.Bots(slices.Repeat([]bot.Style{defaultBot}, job.Game.Players()), DefaultSeed).Feed(job.Game)
	probe.Frames = int(defaultDuration.Seconds()) * job.Game.NominalFPS()
	if job.Recording != nil {
		probe.Feed, probe.Frames, key = job.Feed(), min(job.Recording.Len(), longestProbe*probe.Frames), slices.Concat(key, job.Origin.Inputs)
	}
	job.GameLag, err = r.lags.get(key, func() (lag.Tally, error) { return lag.Overall(r.context(), probe) })
	if err != nil {
		return fmt.Errorf("cannot measure the lag that running ahead would hide: %w", err)
	}
	for i, player := range job.Spec.Players[:job.Game.Players()] {
		if player.RunAhead == safeRunAhead {
			player.RunAhead = job.GameLag.Safe()
		}
		job.SetRunAhead(i+1, player.RunAhead)
	}
	if !job.Spec.RunsAhead() {
		job.warn("run-ahead", "the game has no lag that is safe to hide, so auto is 0: `snesbench lag` tells more")
	}
	return nil
}

// longestProbe is how many minutes of a recording the lag is measured over.
const longestProbe = 5

// SetRunAhead changes how far a player runs ahead, in a job whose GameLag is known.
func (j *Job) SetRunAhead(player, frames int) {
	p := &j.Spec.Players[player-1]
	if p.RunAhead, p.GameLag = frames, j.GameLag; frames == 0 {
		p.GameLag = nil
	}
}

// aheadWarnings say where running ahead does more than hide lag.
func (s Spec) aheadWarnings() (warnings []string) {
	for _, p := range s.Players {
		found, warning := lag.Tally(p.GameLag), ""
		switch {
		case p.RunAhead <= 0:
		case found.Total() == 0:
			warning = "no press changed the picture when the game's lag was measured, so no lag counts as hidden: start in play with --script or --load-state"
		case p.RunAhead > found.Safe():
			warning = fmt.Sprintf("%d is more than the game's own lag at %d of %d moments, so players see wrong frames even on a perfect link, "+
				"and only the lag that the game has counts as hidden: %d is safe", p.RunAhead, found.Below(p.RunAhead), found.Total(), found.Safe())
		}
		if warning != "" && !slices.Contains(warnings, "run-ahead: "+warning) {
			warnings = append(warnings, "run-ahead: "+warning)
		}
	}
	return warnings
}

package spec

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/lag"
	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

const defaultDuration = 60 * time.Second

// Job is a Spec with its files open. Jobs that run at once may share a Game and a Recording.
type Job struct {
	Spec Spec
	Game *sim.Game
	// Recording is what Spec.Inputs identifies.
	Recording *input.Recording
	// Predictors are the programs that Spec.Players name.
	Predictors external.Seats
	// GameLag is measured if the settings ask for running ahead.
	GameLag lag.Tally
	// Files are the paths of all that the settings name.
	Files []string
	// Origin makes the command that repeats the match.
	Origin Origin
	// Warnings say what in the settings or their files is probably not meant.
	// Those about the link as a whole are the Spec's.
	Warnings []string

	// whole is the recording of which each seed plays its own part, if they do.
	whole *recorded
}

// Script gives the inputs of the confirmed match. Each call makes a new one.
func (j *Job) Script() playback.Script {
	if j.Recording != nil {
		return j.Recording.At
	}
	return playback.Bots(j.Spec.Bots[:j.Spec.Game.Players()], j.Spec.Seed)
}

// TraceReading says how the link's trace was read, if it has one: which columns,
// units and host. Every command that takes a trace prints it.
func (j *Job) TraceReading() string {
	if p := j.Spec.Profile; p.Trace != nil && p.Trace.Reading != "" {
		return p.Source + ": " + p.Trace.Reading
	}
	return ""
}

func (j *Job) warn(about string, warnings ...string) {
	for _, warning := range warnings {
		j.Warnings = append(j.Warnings, about+": "+warning)
	}
}

// Resolver turns settings into jobs, for flags and recipes alike. It opens each
// file once, so that a pipe serves several jobs, and a file that changes during a
// sweep cannot change the sweep. It is for one goroutine. A fault in the settings
// themselves is an *Error.
type Resolver struct {
	// Folder is where relative paths start, or empty for the working folder.
	Folder string
	// ReadInputs opens a recording. Package store has it, and depends on this one.
	ReadInputs func(path string) (*input.Recording, error)
	// Context, if set, can interrupt the playing of a script.
	Context context.Context

	lags       cache[lag.Tally]
	openings   cache[opened]
	games      cache[*sim.Game]
	links      cache[impair.Profile]
	capacities cache[*impair.Deliveries]
	bots       cache[bot.Style]
	costs      cache[Costs]
	predictors cache[*external.Program]
	recordings cache[recorded]
	netcodes   cache[netcode.Identity]
}

type recorded struct {
	recording *input.Recording
	identity  *Inputs
}

// Match resolves the settings of one match, which name at most one profile.
func (r *Resolver) Match(given Settings) (Job, error) {
	job, err := r.resolve(given, r.openLink, r.openCapacity, r.openGame, r.playScript, r.openPlayers, setLength, r.applyRest, r.measureLag, r.openOwnLinks, r.openNetcode, checkOffset, warnOfLateInputs)
	if err != nil {
		return job, err
	}
	return job, blame(Setting{}, cmp.Or(job.Spec.Validate(), job.checkLacks()))
}

// Matches resolves a match for each profile in the settings' lists.
func (r *Resolver) Matches(given Settings) ([]Job, error) {
	var names []string
	for _, list := range given.All("profile") {
		listed, err := ProfileNames(list, r.Folder)
		if err != nil {
			return nil, blame(Setting{"profile", list}, err)
		}
		for _, name := range listed {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		job, err := r.Match(given.Without("profile"))
		return []Job{job}, err
	}
	jobs := make([]Job, len(names))
	for i, name := range names {
		var err error
		if jobs[i], err = r.Match(given.With("profile", name)); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

// EachLink is Matches for settings that may name any number of links, of every kind.
func (r *Resolver) EachLink(given Settings) (jobs []Job, _ error) {
	kinds := LinkKinds()
	named := slices.DeleteFunc(slices.Clone(given), func(one Setting) bool { return !slices.Contains(kinds, one.Name) })
	if len(named) == 0 {
		return r.Matches(given)
	}
	for _, link := range named {
		own := slices.DeleteFunc(given.Without(kinds...), func(one Setting) bool {
			row, _ := Find(one.Name)
			return row.Needs != link.Name && slices.Contains(kinds, row.Needs) && given.Last(row.Needs) != ""
		})
		more, err := r.Matches(append(own, link))
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, more...)
	}
	return jobs, nil
}

// Solo resolves the game, the players and the length, for one machine with no link.
func (r *Resolver) Solo(given Settings) (Job, error) {
	return r.resolve(given, r.openGame, r.playScript, r.openPlayers, setLength, r.applyRest)
}

// Link resolves all but the game and the players, and opens neither.
func (r *Resolver) Link(given Settings) (Job, error) {
	return r.resolve(given, r.openLink, r.openCapacity, r.applyRest, checkOffset)
}

// Source says where the game of checked settings is, and does not open it.
func (r *Resolver) Source(given Settings) sim.Source {
	s, _ := readSources(given, r.Folder)
	return s.game
}

// Files lists the files that the settings name, so that no output replaces one.
func (r *Resolver) Files(given Settings) []string {
	s, _ := readSources(given, r.Folder)
	return s.files
}

// FileNames lists the files in a recipe's value for a key, as they are written there.
func (r *Resolver) FileNames(key, value string) []string {
	values := []string{value}
	if row, _ := Find(key); row.Form == Repeated {
		values = strings.Split(value, RepeatSeparator)
	}
	var given Settings
	for _, one := range values {
		if flagName(key) != "profile" {
			given = append(given, Setting{key, strings.TrimSpace(one)})
			continue
		}
		names, _ := ProfileNames(one, r.Folder) // a bad list names nothing
		for _, name := range names {
			given = append(given, Setting{key, name})
		}
	}
	s, _ := readSources(given, r.Folder)
	return slices.DeleteFunc(s.names, func(name string) bool { return name == "" })
}

// Again resolves the settings for a game that is open, and that once played so many frames.
func (r *Resolver) Again(given Settings, game *sim.Game, frames int) (Job, error) {
	return r.resolve(given, func(_ *sources, job *Job) error {
		job.Game, job.Spec = game, New(game, frames)
		return nil
	}, setLength, r.applyRest)
}

func (r *Resolver) resolve(given Settings, steps ...func(*sources, *Job) error) (Job, error) {
	job := Job{Spec: defaults(0)}
	s, err := readSources(given, r.Folder)
	for _, step := range steps {
		if err == nil {
			err = step(s, &job)
		}
	}
	if err == nil {
		job.SetSeed(job.Spec.Seed)
		job.Files = s.files
		if job.Game != nil {
			job.Files = slices.Concat(s.files, job.Game.Found)
		}
	}
	return job, err
}

func (r *Resolver) openGame(s *sources, job *Job) (err error) {
	if err := games.Validate(s.game); err != nil {
		return blame(Setting{}, err)
	}
	if job.Game, err = r.games.get(s.game.Args(), func() (*sim.Game, error) { return games.Open(s.game) }); err != nil {
		return err
	}
	job.Spec.SetGame(job.Game)
	job.Origin.Game = job.Game.Source
	if s.game.ForceState {
		job.warn(filepath.Base(s.game.LoadState), "a forced state holds the addresses of the build that saved it, so the game may crash if its code or variables have moved")
	}
	return nil
}

func (r *Resolver) openLink(s *sources, job *Job) error {
	name := cmp.Or(s.profile, DefaultProfile)
	args, load := []string{"--profile", joinNames(name)}, func() (impair.Profile, error) { return profiles.Load(name) }
	switch {
	case s.trace != "":
		args, load = s.argsOf("trace", s.trace), func() (impair.Profile, error) { return impair.ReadTrace(s.trace, s.traceOptions) }
	case s.netem != "":
		profile, notes, err := impair.ParseNetemWithNotes(s.netem)
		job.warn("netem", notes...)
		args, load = s.argsOf("netem", s.netem), func() (impair.Profile, error) { return profile, blame(Setting{}, err) }
	}
	profile, err := r.links.get(args, load)
	profile.Name = cmp.Or(profile.Name, strings.TrimPrefix(args[0], "--"))
	job.Spec.Profile, job.Origin.Profile, job.Origin.Link = profile, profile, args
	return err
}

func (r *Resolver) openPlayers(s *sources, job *Job) (err error) {
	if s.inputs != "" {
		return r.openRecording(s, job)
	}
	if s.bots == nil {
		return nil
	}
	names, err := forEach(s.bots, job.Game.Players())
	if err != nil {
		return blame(Setting{"bot", s.given.Last("bot")}, err)
	}
	job.Origin.Inputs = []string{"--bot", joinNames(oneIfAlike(names)...)}
	for i, name := range names {
		if job.Spec.Bots[i], err = r.bots.get([]string{name}, func() (bot.Style, error) { return bot.Load(name) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Resolver) openRecording(s *sources, job *Job) error {
	job.Origin.Inputs = s.argsOf("inputs", s.inputs)
	found, err := r.recordings.get(append([]string{strconv.Itoa(job.Game.Players())}, job.Origin.Inputs...), func() (recorded, error) {
		recording, err := r.ReadInputs(s.inputs)
		if err != nil {
			return recorded{}, err
		}
		if err := recording.Seat(job.Game.Players()); err != nil {
			return recorded{}, fmt.Errorf("%s: %w", s.inputs, err)
		}
		err = blame(Setting{}, recording.Shift(s.inputOffset))
		return recorded{recording, identify(recording)}, err
	})
	if err != nil {
		return err
	}
	if err := found.recording.Fit(job.Game.Controls); err != nil {
		return fmt.Errorf("%s: %w", s.inputs, err)
	}
	job.Recording, job.Spec.Inputs, job.Spec.Bots = found.recording, found.identity, Seats[bot.Style]{}
	job.Spec.Frames = job.Recording.Len()
	if s.randomInputOffset {
		job.whole = &found
	}
	job.warn(s.inputs, job.Recording.Warnings...)
	if job.Game.Cartridge != nil {
		job.warn(s.inputs, job.Recording.Mismatches(*job.Game.Cartridge)...)
	}
	job.warn(s.inputs, otherStart(job)...)
	return nil
}

// setLength keeps the length of what was recorded, unless there is a duration.
// The setting frames is left to applyRest.
func setLength(s *sources, job *Job) error {
	if s.duration == nil && job.Spec.Frames > 0 {
		return nil
	}
	duration := *cmp.Or(s.duration, new(defaultDuration))
	frames := duration.Milliseconds() * int64(job.Game.NominalFPS()) / time.Second.Milliseconds()
	if frames < 0 || frames > rollback.MaxFrames {
		return blame(Setting{}, fmt.Errorf("the length must be from 0 to %d frames, not %d", rollback.MaxFrames, frames))
	}
	job.Spec.Frames = int(frames)
	return nil
}

// applyRest makes the changes to the Spec itself.
func (r *Resolver) applyRest(s *sources, job *Job) error {
	stageOf := func(one Setting) stage { row, _ := Find(one.Name); return row.stage }
	for _, one := range slices.SortedStableFunc(slices.Values(s.given), func(a, b Setting) int { return cmp.Compare(stageOf(a), stageOf(b)) }) {
		var err error
		switch row, _ := Find(one.Name); {
		case row.stage == costFiles:
			err = r.chargeCosts(s.costs, &job.Spec)
		case row.stage == predictors:
			err = r.openPredictors(s, job)
		case row.take == nil:
			err = blame(one, job.Spec.Set(one.Name, one.Value))
			if maybeThousands.MatchString(one.Value) {
				job.warn(one.Name, fmt.Sprintf("%s is one value for each peer: for a single number, leave out the comma", one.Value))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Resolver) chargeCosts(paths []string, s *Spec) error {
	paths, err := forEach(paths, s.Game.Players())
	if err != nil {
		return blame(Setting{Name: "costs"}, err)
	}
	for i, path := range paths {
		costs, err := r.costs.get([]string{path}, func() (Costs, error) { return ReadCosts(path) })
		if err != nil {
			return err
		}
		s.SetCosts(i+1, costs)
	}
	return nil
}

type cache[V any] map[string]V

func (c *cache[V]) get(key []string, load func() (V, error)) (V, error) {
	joined := strings.Join(key, "\x00")
	if value, ok := (*c)[joined]; ok {
		return value, nil
	}
	value, err := load()
	if *c == nil {
		*c = cache[V]{}
	}
	if err == nil {
		(*c)[joined] = value
	}
	return value, err
}

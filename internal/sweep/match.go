package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

// The defaults are those of run.
const (
	defaultProfile  = "natural"
	defaultDuration = "60s"
)

// repeatSeparator stands for giving a flag again, since a list would be an axis.
const repeatSeparator = ";"

// builder makes one cell's match, and uses up its settings as it goes.
type builder struct {
	*library
	left recipe.Settings
	job  session.Job
}

// match turns a cell's settings into a job, in the order in which run applies its flags.
func (l *library) match(settings recipe.Settings, labels []string) (session.Job, error) {
	b := builder{library: l, left: maps.Clone(settings)}
	// An empty value is how an axis says "without".
	maps.DeleteFunc(b.left, func(key, value string) bool { return value == "" || slices.Contains(labels, key) })
	for _, step := range []func() error{b.setGame, b.setLink, b.setCosts, b.setBots, b.setInputs, b.setLength, b.setRest} {
		if err := step(); err != nil {
			return session.Job{}, err
		}
	}
	return b.job, b.job.Spec.Validate()
}

func (b *builder) take(key string) string {
	value := b.left[key]
	delete(b.left, key)
	return value
}

func (b *builder) takeBool(key string) (bool, error) {
	value, err := strconv.ParseBool(cmp.Or(b.take(key), "false"))
	if err != nil {
		return false, fmt.Errorf("%s: use true or false", key)
	}
	return value, nil
}

func (b *builder) takeTime(key string) (time.Duration, error) {
	var value impair.Duration
	if err := value.UnmarshalText([]byte(cmp.Or(b.take(key), "0s"))); err != nil {
		return 0, fmt.Errorf("%s: %w", key, err)
	}
	return value.Std(), nil
}

// takePair takes a setting that has one value for both peers, or one each.
func (b *builder) takePair(key string) ([]string, error) {
	if b.left[key] == "" {
		return nil, nil
	}
	values := strings.Split(b.take(key), ",")
	pair := []string{strings.TrimSpace(values[0]), strings.TrimSpace(values[len(values)-1])}
	if len(values) > len(pair) || slices.Contains(pair, "") {
		return nil, fmt.Errorf(`%s: give one value for both peers, one each as "A,B", or an axis as ["A", "B", "C"]`, key)
	}
	return pair, nil
}

func (b *builder) setGame() (err error) {
	source := sim.Source{
		Kind: sim.Kind(strings.ToLower(b.take("sim"))), ROM: b.path(b.take("rom")), Region: b.take("region"),
		LoadState: b.path(b.take("load_state")), SRAM: b.path(b.take("sram")),
	}
	if source.Core, err = b.takeCore(); err != nil {
		return err
	}
	if b.job.Game, err = b.games.get(source.Args(), func() (*sim.Game, error) { return games.Open(source) }); err != nil {
		return err
	}
	b.job.Spec, b.job.Origin.Game = spec.New(b.job.Game, 0), b.job.Game.Source
	return nil
}

func (b *builder) takeCore() (core sim.CoreSource, err error) {
	core.Path, core.System = b.path(b.take("core")), b.path(b.take("core_system"))
	var failures [4]error
	core.Timeout, failures[0] = b.takeTime("core_timeout")
	core.DrawAll, failures[1] = b.takeBool("core_draw_all")
	core.RAMOnly, failures[2] = b.takeBool("checksum_ram")
	if ranges := b.take("checksum_exclude"); ranges != "" {
		failures[3] = core.Exclude.Set(ranges)
	}
	if options := b.take("core_option"); options != "" {
		for option := range strings.SplitSeq(options, repeatSeparator) {
			err = cmp.Or(err, core.SetOption(strings.TrimSpace(option)))
		}
	}
	return core, cmp.Or(err, cmp.Or(failures[:]...))
}

func (b *builder) setLink() error {
	name := b.path(cmp.Or(b.take("profile"), defaultProfile), profiles.Names()...)
	args, load := []string{"--profile", name}, func() (impair.Profile, error) { return profiles.Load(name) }
	if netem := b.take("netem"); netem != "" {
		args, load = []string{"--netem", netem}, func() (impair.Profile, error) { return impair.ParseNetem(netem) }
	}
	if trace := b.path(b.take("trace")); trace != "" {
		options, flags, err := b.takeTraceOptions()
		if err != nil {
			return err
		}
		args, load = append([]string{"--trace", trace}, flags...), func() (impair.Profile, error) { return impair.ReadTrace(trace, options) }
	}
	if b.left["trace_interval"]+b.left["trace_one_way"] != "" {
		return errors.New("trace_interval and trace_one_way need a trace")
	}
	profile, err := b.links.get(args, load)
	profile.Name = cmp.Or(profile.Name, strings.TrimPrefix(args[0], "--"))
	b.job.Spec.Profile, b.job.Origin.Profile, b.job.Origin.Link = profile, profile, args
	return err
}

func (b *builder) takeTraceOptions() (options impair.TraceOptions, flags []string, err error) {
	if options.Interval, err = b.takeTime("trace_interval"); err != nil {
		return options, nil, err
	}
	if options.Interval != 0 {
		flags = append(flags, "--trace-interval", options.Interval.String())
	}
	if options.OneWay, err = b.takeBool("trace_one_way"); options.OneWay {
		flags = append(flags, "--trace-one-way")
	}
	return options, flags, err
}

func (b *builder) setCosts() error {
	names, err := b.takePair("costs")
	for i, name := range names {
		costs, err := b.costs.get([]string{name}, func() (spec.Costs, error) { return spec.ReadCosts(b.path(name)) })
		if err != nil {
			return err
		}
		b.job.Spec.SetCosts(i+1, costs)
	}
	return err
}

func (b *builder) setBots() error {
	names, err := b.takePair("bot")
	for i, name := range names {
		names[i] = b.path(name, bot.Names()...)
		if b.job.Spec.Bots[i], err = b.bots.get([]string{name}, func() (bot.Style, error) { return bot.Load(names[i]) }); err != nil {
			return err
		}
	}
	if names != nil {
		b.job.Origin.Inputs = []string{"--bot", strings.Join(slices.Compact(names), ",")}
	}
	return err
}

func (b *builder) setInputs() error {
	path, offsetText := b.path(b.take("inputs")), b.take("input_offset")
	offset, err := strconv.Atoi(cmp.Or(offsetText, "0"))
	switch {
	case err != nil || path == "" && offset != 0:
		return errors.New("input_offset is a whole number of frames, and needs inputs")
	case path == "":
		return nil
	}
	args := []string{"--inputs", path}
	if offset != 0 {
		args = append(args, "--input-offset", offsetText)
	}
	r, err := b.recordings.get(args, func() (recorded, error) {
		recording, err := input.Open(path)
		if err != nil {
			return recorded{}, err
		}
		var s spec.Spec
		err = recording.Shift(offset)
		s.SetRecording(recording)
		return recorded{recording, s.Inputs}, err
	})
	b.job.Recording, b.job.Spec.Inputs, b.job.Spec.Bots, b.job.Origin.Inputs = r.recording, r.identity, [2]bot.Style{}, args
	return err
}

// setLength leaves the key frames to setRest.
func (b *builder) setLength() error {
	if b.left["duration"] == "" && b.job.Recording != nil && b.job.Recording.Len() > 0 {
		b.job.Spec.Frames = b.job.Recording.Len()
		return nil
	}
	b.left["duration"] = cmp.Or(b.left["duration"], defaultDuration)
	duration, err := b.takeTime("duration")
	if err != nil {
		return err
	}
	frames := duration.Milliseconds() * int64(b.job.Game.NominalFPS()) / time.Second.Milliseconds()
	b.job.Spec.Frames = int(min(frames, rollback.MaxFrames+1))
	return nil
}

// setRest sets what is for one side alone last, so that it wins.
func (b *builder) setRest() error {
	keys := slices.SortedFunc(maps.Keys(b.left), func(x, y string) int {
		return cmp.Or(strings.Count(x, ".")-strings.Count(y, "."), cmp.Compare(x, y))
	})
	for _, key := range keys {
		values := []string{b.left[key]}
		if key == "phase" {
			values = strings.Split(b.left[key], repeatSeparator)
		}
		for _, value := range values {
			if err := b.job.Spec.Set(key, value); err != nil {
				return badValue(key, value, err)
			}
		}
	}
	return nil
}

// severalNumbers is an axis as people write one elsewhere: "1,2,4", "0-8", "0:8" or "1 2 4".
var severalNumbers = regexp.MustCompile(`^\d[\d.]*[%a-z]*([-,;: ]+\d[\d.]*[%a-z]*)+$`)

func badValue(key, value string, err error) error {
	if !strings.HasPrefix(err.Error(), key+":") {
		err = fmt.Errorf("%s: %w", key, err)
	}
	if severalNumbers.MatchString(value) {
		return fmt.Errorf(`%w; write an axis as a list, [1, 2, 4], or as a range, "0..8 by 2"`, err)
	}
	return err
}

package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// setting is one of run's flags, as text.
type setting struct {
	name string
	// shared settings must be the same on both peers of a real match.
	shared bool
	get    func(*Spec) string
	set    func(*Spec, string) error
}

var settings = slices.Concat([]setting{
	count("frames", func(s *Spec) *int { return &s.Frames }),
	{name: "seed", get: func(s *Spec) string { return strconv.FormatUint(s.Seed, 10) }, set: setSeed},
	{name: "protocol", shared: true, get: func(s *Spec) string { return s.Protocol }, set: setProtocol},
	perPeer("input-delay", getInputDelay, setInputDelay),
	count("prediction-limit", func(s *Spec) *int { return &s.PredictionLimit }),
	count("checksum-interval", func(s *Spec) *int { return &s.ChecksumInterval }),
	count("save-interval", func(s *Spec) *int { return &s.SaveInterval }),
	{name: "timeout", get: func(s *Spec) string { return s.Config().Timeout.String() }, set: setTimeout},
	perPeer("predictor", func(s *Spec, i int) string { return s.Players[i].Predictor }, setPredictor),
	perPeer("bot", func(s *Spec, i int) string { return s.Bots[i].Name }, setBot),
	{name: "inject-desync", get: getFault, set: setFault},
	toggle("packets", func(s *Spec) *bool { return &s.Packets }),
	toggle("visual", func(s *Spec) *bool { return &s.Visual }),
}, hostSettings())

// Set changes a setting to a value written as on run's command line. The name
// is a flag of run, with hyphens or underscores, or a key of a profile file, as
// in "loss" or "from1.delay". Setting "profile" or "netem" replaces the whole
// profile, so do that first. Call Validate after the last change.
func (s *Spec) Set(name, value string) error {
	flag, value := flagName(name), strings.TrimSpace(value)
	if one, ok := findSetting(flag); ok {
		return one.set(s, value)
	}
	return s.setLink(flag, value)
}

// Get is a setting's value as Set takes it, or empty for an unknown name. A
// profile and a bot are given by their names.
func (s Spec) Get(name string) string {
	flag := flagName(name)
	if one, ok := findSetting(flag); ok {
		return one.get(&s)
	}
	return s.getLink(flag)
}

// Default is what Get gives for a new Spec.
func Default(name string) string { return defaults(1).Get(name) }

// Check reports whether Set takes a value, whatever the other settings are.
func Check(name, value string) error {
	s := defaults(1)
	return s.Set(name, value)
}

func flagName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

func findSetting(flag string) (setting, bool) {
	i := slices.IndexFunc(settings, func(one setting) bool { return one.name == flag })
	if i < 0 {
		return setting{}, false
	}
	return settings[i], true
}

// Setting is a name and a value, as Set takes them.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Shared lists the settings on which two real peers must agree, in a fixed
// order. Compare their games with Game.Match. The rest is each peer's own affair.
func (s Spec) Shared() []Setting {
	var list []Setting
	for _, one := range settings {
		if one.shared {
			list = append(list, Setting{one.name, one.get(&s)})
		}
	}
	return list
}

func count(name string, field func(*Spec) *int) setting {
	return setting{
		name:   name,
		shared: true,
		get:    func(s *Spec) string { return strconv.Itoa(*field(s)) },
		set: func(s *Spec, value string) (err error) {
			*field(s), err = parseCount(value)
			return err
		},
	}
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0 to %d", text, rollback.MaxFrames)
	}
	return int(n), nil
}

func toggle(name string, field func(*Spec) *bool) setting {
	return setting{
		name: name,
		get:  func(s *Spec) string { return strconv.FormatBool(*field(s)) },
		set: func(s *Spec, value string) (err error) {
			if *field(s), err = strconv.ParseBool(value); err != nil {
				return fmt.Errorf("%q is neither true nor false", value)
			}
			return nil
		},
	}
}

// perPeer is a setting with one value for both peers, or one each as "A,B".
func perPeer(name string, get func(s *Spec, i int) string, set func(s *Spec, i int, value string) error) setting {
	return setting{
		name: name,
		get:  func(s *Spec) string { return joinPair(get(s, 0), get(s, 1)) },
		set: func(s *Spec, text string) error {
			values, err := splitPair(text)
			if err != nil {
				return err
			}
			return cmp.Or(set(s, 0, values[0]), set(s, 1, values[1]))
		},
	}
}

func joinPair(first, second string) string {
	if first == second {
		return first
	}
	return first + "," + second
}

func splitPair(text string) ([2]string, error) {
	values := strings.Split(text, ",")
	pair := [2]string{strings.TrimSpace(values[0]), strings.TrimSpace(values[len(values)-1])}
	if len(values) > len(pair) || pair[0] == "" || pair[1] == "" {
		return pair, errors.New("give one value for both peers, or one each as A,B")
	}
	return pair, nil
}

func setSeed(s *Spec, value string) (err error) {
	if s.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
		return fmt.Errorf("%q is not a whole number from 0 up", value)
	}
	return nil
}

func setProtocol(s *Spec, value string) error {
	s.Protocol = strings.ToLower(value)
	return checkProtocol(s.Protocol)
}

func setTimeout(s *Spec, value string) error {
	var timeout impair.Duration
	if err := timeout.UnmarshalText([]byte(value)); err != nil {
		return err
	}
	if timeout <= 0 {
		return errors.New("the time-out must be above 0")
	}
	s.Timeout = timeout
	return nil
}

func setPredictor(s *Spec, i int, value string) error {
	s.Players[i].Predictor = strings.ToLower(value)
	_, err := rollback.NewPredictor(s.Players[i].Predictor)
	return err
}

func setBot(s *Spec, i int, value string) (err error) {
	s.Inputs = nil
	s.Bots[i], err = bot.Load(value)
	return err
}

func getFault(s *Spec) string {
	if s.Fault == nil {
		return ""
	}
	return s.Fault.String()
}

func setFault(s *Spec, value string) error {
	fault, err := sim.ParseFault(value)
	s.Fault = &fault
	return err
}

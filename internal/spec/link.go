package spec

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/profiles"
)

func (s *Spec) setLink(flag, value string) (err error) {
	switch flag {
	case "profile":
		s.Profile, err = profiles.Load(value)
	case "netem":
		s.Profile, err = impair.ParseNetem(value)
	default:
		err = s.Profile.Set(flag, value)
	}
	return err
}

func (s Spec) getLink(flag string) string {
	if flag == "profile" {
		return s.Profile.Name
	}
	if keyName(flag) == "linux_rules" {
		return strconv.FormatBool(s.Profile.LinuxRules)
	}
	side, key, one := strings.Cut(keyName(flag), ".")
	if !one {
		key = side
	}
	first, second := valueOf(s.Profile.From1.Conditions, key), valueOf(s.Profile.From2.Conditions, key)
	switch side {
	case "from1":
		return first
	case "from2":
		return second
	case "peer1":
		return valueOf(s.Profile.Peer1, key)
	case "peer2":
		return valueOf(s.Profile.Peer2, key)
	}
	return joinEach(first, second)
}

func setParameter(s *Spec, text string) error {
	key, value, found := strings.Cut(text, "=")
	if !found {
		return errors.New("write KEY=VALUE, as in loss=5%")
	}
	return s.Profile.Set(strings.TrimSpace(key), value)
}

type profileTable interface {
	impair.Conditions | impair.Peer | impair.Phase
}

// entries lists a table's keys and values as a profile file spells them.
func entries[T profileTable](table T) []Setting {
	var list []Setting
	for field, value := range reflect.ValueOf(table).Fields() {
		if value = reflect.Indirect(value); value.IsValid() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			list = append(list, Setting{key, fmt.Sprint(value)})
		}
	}
	return list
}

func valueOf[T profileTable](table T, key string) string {
	for _, entry := range entries(table) {
		if entry.Name == key {
			return entry.Value
		}
	}
	return ""
}

func (s *Spec) paths() [2]*impair.Path { return [2]*impair.Path{&s.Profile.From1, &s.Profile.From2} }

// lineNumber begins an error in a TOML document, and means nothing in a flag.
var lineNumber = regexp.MustCompile(`^line \d+: `)

// addPhase reads "start=2s,duration=1s,loss=100%", with from=1 or from=2 for one direction.
func (s *Spec) addPhase(text string) error {
	both := s.paths()
	paths := both[:]
	var document strings.Builder
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		key, value, found := strings.Cut(item, "=")
		key, value = keyName(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch {
		case !found:
			return errors.New("write a phase as KEY=VALUE,..., as in start=2s,duration=1s,loss=100%")
		case key == "from" && (value == "1" || value == "2"):
			paths = both[value[0]-'1':][:1]
		case key == "queue" || key == "keep_order": // the only ones that TOML takes unquoted
			fmt.Fprintf(&document, "%s = %s\n", key, value)
		default:
			fmt.Fprintf(&document, "%s = %s\n", key, strconv.Quote(value))
		}
	}
	var phase impair.Phase
	if err := files.DecodeTOML([]byte(document.String()), &phase); err != nil {
		return errors.New(lineNumber.ReplaceAllString(err.Error(), ""))
	}
	for _, path := range paths {
		path.Phases = append(slices.Clip(path.Phases), phase)
	}
	return nil
}

func formatPhase(phase impair.Phase) string {
	var items []string
	for _, entry := range entries(phase) {
		unset := entry.Name == "duration" && phase.Duration == 0 || entry.Name == "every" && phase.Every == 0
		if !unset {
			items = append(items, entry.Name+"="+entry.Value)
		}
	}
	return strings.Join(items, ",")
}

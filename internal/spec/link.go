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

// addPhase reads "start=2s,duration=1s,loss=100%", with from=1 or from=2 for one
// direction. With link=3 or link=2-3 it is for those links alone, and from is the sender.
func (s *Spec) addPhase(text string) (err error) {
	var own LinkPhase
	var document strings.Builder
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		key, value, found := strings.Cut(item, "=")
		key, value = keyName(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch {
		case !found:
			return errors.New("write a phase as KEY=VALUE,..., as in start=2s,duration=1s,loss=100%")
		case key == "link":
			if own.Ends, err = parseEnds(value); err != nil {
				return err
			}
		case key == "from":
			if own.From, err = asWhole(nil, value); err != nil || own.From < 1 {
				return fmt.Errorf("from is the number of the peer that sends, not %q", value)
			}
		case key == "queue" || key == "keep_order": // the only ones that TOML takes unquoted
			fmt.Fprintf(&document, "%s = %s\n", key, value)
		default:
			fmt.Fprintf(&document, "%s = %s\n", key, strconv.Quote(value))
		}
	}
	if err := files.DecodeTOML([]byte(document.String()), &own.Phase); err != nil {
		return errors.New(lineNumber.ReplaceAllString(err.Error(), ""))
	}
	switch {
	case own.A != 0:
		s.LinkPhases = append(slices.Clip(s.LinkPhases), own)
		return nil
	case own.From > len(s.paths()):
		return fmt.Errorf("alone, from is 1 or 2, a direction of every link: for what peer %d sends, write link=%[1]d,from=%[1]d", own.From)
	}
	for i, path := range s.paths() {
		if own.From == 0 || own.From == i+1 {
			path.Phases = append(slices.Clip(path.Phases), own.Phase)
		}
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

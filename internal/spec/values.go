package spec

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

// into makes a row's take from a way to read a value and a place to put it.
func into[T any](read func(*sources, string) (T, error), field func(*sources) *T) func(*sources, string) error {
	return func(s *sources, text string) (err error) {
		*field(s), err = read(s, text)
		return err
	}
}

func asText(_ *sources, text string) (string, error) { return text, nil }
func asPath(s *sources, text string) (string, error) { return s.file(text), nil }

var traceUnits = []string{"s", "ms", "us", "ns"}

func asTraceUnit(_ *sources, text string) (string, error) {
	unit := strings.NewReplacer("µ", "u", "μ", "u").Replace(strings.ToLower(text))
	if !slices.Contains(traceUnits, unit) {
		return "", fmt.Errorf("%q is not a unit of delay: use one of %s", text, strings.Join(traceUnits, ", "))
	}
	return unit, nil
}

func asKind(_ *sources, text string) (sim.Kind, error) { return sim.Kind(strings.ToLower(text)), nil }

func asTime(_ *sources, text string) (time.Duration, error) {
	var value impair.Duration
	err := value.UnmarshalText([]byte(text))
	return value.Std(), err
}

func asSwitch(_ *sources, text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return on, nil
}

func asWhole(_ *sources, text string) (int, error) {
	n, err := strconv.ParseInt(Unpadded(text), 0, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number in range", text)
	}
	return int(n), nil
}

func parseCount(text string) (int, error) {
	n, err := asWhole(nil, text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a whole number from 0 to %d", text, rollback.MaxFrames)
	}
	return n, nil
}

var padding = regexp.MustCompile(`^([+-]?)0+(\d)`)

// Unpadded keeps 010, as from seq -w, from being read as octal.
func Unpadded(number string) string {
	return padding.ReplaceAllString(strings.TrimSpace(number), "$1$2")
}

var (
	// Nobody pads a second value as in "1,000", but "1,500" can be either.
	thousands      = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},0\d\d\D*$`)
	maybeThousands = regexp.MustCompile(`^[+-]?[1-9]\d?,\d\d\d$`)
)

// path resolves a file's name, unless it is empty or one of builtIn.
func (s *sources) path(name string, builtIn ...string) string {
	if s.folder == "" || name == "" || filepath.IsAbs(name) || slices.Contains(builtIn, strings.ToLower(name)) {
		return name
	}
	return filepath.Join(s.folder, name)
}

// file is path, for a file that will be read.
func (s *sources) file(name string, builtIn ...string) string {
	path := s.path(name, builtIn...)
	if !slices.Contains(builtIn, strings.ToLower(name)) {
		s.files, s.names = append(s.files, path), append(s.names, name)
	}
	return path
}

// splitNames reads a comma list of files and built-in names. A file's own name
// may hold commas: quotes settle that, and otherwise the files that exist do.
func (s *sources) splitNames(text string, builtIn ...string) ([]string, error) {
	known := func(name string) bool {
		_, err := os.Stat(s.path(name))
		return err == nil || slices.Contains(builtIn, strings.ToLower(name))
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes = true
	pieces, err := reader.Read()
	if err != nil {
		return []string{text}, nil
	}
	var names []string
	for len(pieces) > 0 {
		joined := func(count int) string { return strings.TrimSpace(strings.Join(pieces[:count], ",")) }
		count := min(len(pieces), mostCommasInName+1)
		for count > 1 && !known(joined(count)) {
			count--
		}
		if count > 1 && !slices.ContainsFunc(pieces[:count], func(piece string) bool { return !known(strings.TrimSpace(piece)) }) {
			return nil, fmt.Errorf(`%s names one file, and also a list: for the file, put its name in double quotes, as in '"%[1]s"'`, joined(count))
		}
		names, pieces = append(names, joined(count)), pieces[count:]
	}
	return names, nil
}

const mostCommasInName = 16

// joinNames is the list that splitNames reads.
func joinNames(names ...string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	_ = writer.Write(names) // a Builder never fails
	writer.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

// The names of profiles that stand for something else.
const (
	AllProfiles    = "all"
	DefaultProfile = "natural"
)

// ProfileNames lists the profiles in a value of the setting, whose files are relative to a folder.
func ProfileNames(text, folder string) ([]string, error) {
	given, err := (&sources{folder: folder}).splitNames(text, append(profiles.BuiltIn(), AllProfiles)...)
	var names []string
	for _, name := range given {
		if strings.EqualFold(name, AllProfiles) {
			names = append(names, profiles.Names()...)
		} else {
			names = append(names, name)
		}
	}
	return names, err
}

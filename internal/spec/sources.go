package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
)

// sources is what the settings say to open, before anything is opened.
type sources struct {
	given Settings
	// folder is where relative paths start, or empty for the working folder.
	folder string
	// files are the paths of all that is named, and names those of them as they were written, without a command's.
	files, names []string

	game     sim.Source
	duration *time.Duration

	netcode string

	profile, netem, trace string
	traceOptions          impair.TraceOptions
	links                 []linkSource

	inputs            string
	inputOffset       int
	randomInputOffset bool
	// bots, costs, capacity and predictors have one entry for all peers, or one each.
	bots, costs, capacity, predictors []string
}

// Error is a fault in what was asked for, and not in a file.
type Error struct {
	// Setting is the one at fault, unless several are.
	Setting
	// Needs is the setting that it lacks, if that is the fault. Otherwise Err is.
	Needs string
	Err   error
}

// Describe words the error with settings named as the user names them.
func (e *Error) Describe(spell func(name string) string) string {
	switch {
	case e.Needs != "":
		return fmt.Sprintf("%s needs %s", spell(e.Name), spell(e.Needs))
	case e.Name == "" || strings.HasPrefix(e.Err.Error(), spell(e.Name)+":"):
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %s", spell(e.Name), e.Err)
}

func (e *Error) Error() string { return e.Describe(keyName) }
func (e *Error) Unwrap() error { return e.Err }

// blame makes err, if there is one, an Error.
func blame(setting Setting, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Setting: setting, Err: err}
}

// readSources reads all that it can, and gives the first fault.
func readSources(given Settings, folder string) (_ *sources, fault error) {
	s := &sources{given: given, folder: folder}
	for _, one := range given {
		row, _ := Find(one.Name)
		if fault == nil && row.Needs != "" && !row.isOff(one.Value) && given.Last(row.Needs) == "" {
			fault = &Error{Setting: one, Needs: row.Needs}
		}
		if row.take != nil {
			fault = cmp.Or(fault, blame(one, row.take(s, one.Value)))
		}
	}
	return s, fault
}

// argsOf are the flags that open a file again as it was opened.
func (s *sources) argsOf(name, path string) []string {
	args := []string{"--" + name, path}
	for _, row := range table {
		if value := s.given.Last(row.Name); row.Needs == name && row.take != nil && !row.isOff(value) {
			args = append(args, row.args(value)...)
		}
	}
	return args
}

func takeBots(s *sources, text string) (err error) {
	s.bots, err = s.addFiles(s.bots, text, bot.Names()...)
	return err
}

func takeCosts(s *sources, text string) (err error) {
	s.costs, err = s.addFiles(nil, text)
	return err
}

func (s *sources) addFiles(paths []string, text string, builtIn ...string) ([]string, error) {
	names, err := s.splitNames(text, builtIn...)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		paths = append(paths, s.file(name, builtIn...))
	}
	if _, err := forEach(paths, len(paths)); err != nil {
		return nil, err
	}
	return slices.Clip(paths), nil
}

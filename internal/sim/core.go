package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Libretro is the kind of a game that a libretro core runs.
const Libretro Kind = "libretro"

// Core identifies a libretro core and how it is set.
type Core struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// SHA256 is of the library. It need not match: builds for two processors
	// are there to be compared.
	SHA256 string `json:"sha256"`
	CoreSettings
}

// CoreSettings are the choices that change a core's results.
type CoreSettings struct {
	// Options, in a description, are those that are not at the core's default.
	Options map[string]string `json:"options,omitempty"`
	// DrawAll withholds the hint that a frame's picture and sound may be skipped.
	DrawAll bool `json:"draw_all,omitempty"`
	// RAMOnly makes a checksum cover the system RAM and not the state.
	RAMOnly bool `json:"checksum_ram,omitempty"`
	// Exclude are the bytes of the state that a checksum leaves out.
	Exclude ByteRanges `json:"checksum_exclude,omitempty"`
}

// Or fills in from other settings what these leave unsaid.
func (s CoreSettings) Or(other CoreSettings) CoreSettings {
	if s.Options == nil {
		s.Options = other.Options
	}
	if s.Exclude == nil && !s.RAMOnly {
		s.Exclude, s.RAMOnly = other.Exclude, other.RAMOnly
	}
	s.DrawAll = s.DrawAll || other.DrawAll
	return s
}

// OptionList has each option as KEY=VALUE.
func (s CoreSettings) OptionList() (list []string) {
	for _, key := range slices.Sorted(maps.Keys(s.Options)) {
		list = append(list, key+"="+s.Options[key])
	}
	return list
}

// ruleArgs are the flags for all but the options.
func (s CoreSettings) ruleArgs() (args []string) {
	if s.DrawAll {
		args = append(args, "--core-draw-all")
	}
	if s.RAMOnly {
		args = append(args, "--checksum-ram")
	}
	if len(s.Exclude) > 0 {
		args = append(args, "--checksum-exclude", s.Exclude.String())
	}
	return args
}

// Args are the command-line flags that make the same settings.
func (s CoreSettings) Args() (args []string) {
	for _, option := range s.OptionList() {
		args = append(args, "--core-option", option)
	}
	return append(args, s.ruleArgs()...)
}

// String is the core's name and version.
func (c *Core) String() string { return strings.TrimSpace(c.Name + " " + c.Version) }

// matched lists what must be equal of two cores. Either may be nil.
func (c *Core) matched(theirs *Core) []MismatchError {
	c, theirs = cmp.Or(c, &Core{}), cmp.Or(theirs, &Core{})
	return []MismatchError{
		{"core", c.String(), theirs.String()},
		{"set of core options", strings.Join(c.OptionList(), " "), strings.Join(theirs.OptionList(), " ")},
		{"rule for the core's checksum or drawing", strings.Join(c.ruleArgs(), " "), strings.Join(theirs.ruleArgs(), " ")},
	}
}

// CoreSource says where a core is on this host, and how to set it.
type CoreSource struct {
	Path string
	// System is the folder of BIOS files, or empty for the content's folder.
	System string
	// Timeout is how long a call may last before the core counts as hung, or 0
	// for DefaultCoreTimeout.
	Timeout time.Duration
	CoreSettings
}

// DefaultCoreTimeout leaves room for a slow core to load a large game.
const DefaultCoreTimeout = 30 * time.Second

// Args are the command-line flags that select the same core again.
func (s CoreSource) Args() (args []string) {
	if s.Path != "" {
		args = append(args, "--core", s.Path)
	}
	if s.System != "" {
		args = append(args, "--core-system", s.System)
	}
	if s.Timeout != 0 {
		args = append(args, "--core-timeout", s.Timeout.String())
	}
	return append(args, s.CoreSettings.Args()...)
}

// SetOption takes one KEY=VALUE.
func (s *CoreSettings) SetOption(text string) error {
	key, value, found := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !found || key == "" {
		return fmt.Errorf("%q is not KEY=VALUE", text)
	}
	if s.Options == nil {
		s.Options = map[string]string{}
	}
	s.Options[key] = strings.Trim(strings.TrimSpace(value), `"`)
	return nil
}

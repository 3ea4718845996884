// Package profiles holds the built-in link profiles.
package profiles

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/pkg/impair"
)

//go:embed *.toml
var files embed.FS

// Names lists the profiles that "all" stands for: Backstep's six, then the real
// kinds of link. Stored recipes depend on the list, so it never grows.
func Names() []string {
	return []string{
		"natural", "delay20", "jitter30", "loss2", "combined", "transcontinental",
		"lan", "wifi", "cellular", "satellite", "outage",
	}
}

// BuiltIn lists every built-in profile: those of Names, then the rough ones.
func BuiltIn() []string { return append(Names(), "wifi"+rough, "cellular"+rough) }

const rough = "-rough"

// Note says what to know in choosing a built-in profile, if anything. It is no
// part of the profile, whose words are in the header of every log.
func Note(name string) string {
	switch name = strings.ToLower(name); {
	case slices.Contains(BuiltIn(), name+rough):
		return "a best case, without loss or spikes: see " + name + rough
	case slices.Contains(BuiltIn(), name) && !slices.Contains(Names(), name):
		return "not in --profile all"
	}
	return ""
}

// Load returns the built-in profile of that name, or else reads that file.
func Load(nameOrFile string) (impair.Profile, error) {
	if text, err := files.ReadFile(strings.ToLower(nameOrFile) + ".toml"); err == nil {
		return impair.ParseProfile(text)
	}
	profile, err := impair.ReadProfile(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("no profile or file is named %q: the built-in profiles are %s", nameOrFile, strings.Join(BuiltIn(), ", "))
	}
	return profile, err
}

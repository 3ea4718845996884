// Package profiles holds the built-in link profiles.
package profiles

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/snesbench/snesbench/pkg/impair"
)

//go:embed *.toml
var files embed.FS

// Names lists the built-in profiles: Backstep's six, then the real kinds of link.
func Names() []string {
	return []string{
		"natural", "delay20", "jitter30", "loss2", "combined", "transcontinental",
		"lan", "wifi", "cellular", "satellite", "outage",
	}
}

// Load returns the built-in profile of that name, or else reads that file.
func Load(nameOrFile string) (impair.Profile, error) {
	if text, err := files.ReadFile(strings.ToLower(nameOrFile) + ".toml"); err == nil {
		return impair.ParseProfile(text)
	}
	profile, err := impair.ReadProfile(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("no profile or file is named %q: the built-in profiles are %s", nameOrFile, strings.Join(Names(), ", "))
	}
	return profile, err
}

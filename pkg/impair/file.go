package impair

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/userfile"
)

// fileVersion is the newest version of the profile format. A file without one is version 1.
const fileVersion = 1

// profileFile is a Profile, plus top-level keys for both paths and both peers.
type profileFile struct {
	Version int `toml:"version"`
	Profile
	Path
	Peer
}

// ParseProfile reads a profile in TOML. Keys at the top level apply to both
// directions or peers; [from1], [from2], [peer1] and [peer2] override them.
func ParseProfile(data []byte) (Profile, error) {
	var shared profileFile
	err := userfile.DecodeTOML(data, &shared)
	if shared.Version > fileVersion {
		return Profile{}, fmt.Errorf("the profile has format version %d, and this build reads up to %d: use a newer snesbench", shared.Version, fileVersion)
	}
	if err != nil {
		return Profile{}, err
	}
	// A second pass lays the tables over the shared keys.
	file := profileFile{Profile: Symmetric(shared.Conditions)}
	file.Peer1, file.Peer2 = shared.Peer, shared.Peer
	if err := userfile.DecodeTOML(data, &file); err != nil {
		return Profile{}, err
	}
	p := file.Profile
	p.From1.Phases = slices.Concat(shared.Phases, p.From1.Phases)
	p.From2.Phases = slices.Concat(shared.Phases, p.From2.Phases)
	return p, p.Validate()
}

// ReadProfile reads a profile file. One without a name takes the file's.
func ReadProfile(path string) (Profile, error) {
	data, err := userfile.Read(path, userfile.MaxTOML)
	if err != nil {
		return Profile{}, err
	}
	p, err := ParseProfile(data)
	if err != nil {
		return Profile{}, fmt.Errorf("%s: %w", path, err)
	}
	if p.Name == "" {
		p.Name = stem(path)
	}
	// A name becomes a folder of a run.
	if !filepath.IsLocal(p.Name) || p.Name == "." || strings.ContainsAny(p.Name, `/\`) {
		return Profile{}, fmt.Errorf("%s: name %q cannot be the name of a folder: give the profile a plain name", path, p.Name)
	}
	return p, nil
}

func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

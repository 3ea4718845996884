package impair

import (
	"bytes"
	"cmp"
	"encoding"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/snesbench/snesbench/internal/files"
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
	// Only the document as written can give the line of an unknown key.
	misspelled := files.DecodeTOML(data, &shared)
	if shared.Version > fileVersion {
		return Profile{}, fmt.Errorf("the profile has format version %d, and this build reads up to %d: use a newer snesbench", shared.Version, fileVersion)
	}
	data, err := quoteQuantities(data)
	if err = cmp.Or(err, misspelled); err != nil {
		return Profile{}, err
	}
	shared = profileFile{}
	if err := files.DecodeTOML(data, &shared); err != nil {
		return Profile{}, err
	}
	// A second pass lays the tables over the shared keys.
	file := profileFile{Profile: Symmetric(shared.Conditions)}
	file.Peer1, file.Peer2 = shared.Peer, shared.Peer
	if err := files.DecodeTOML(data, &file); err != nil {
		return Profile{}, err
	}
	p := file.Profile
	p.From1.Phases = slices.Concat(shared.Phases, p.From1.Phases)
	p.From2.Phases = slices.Concat(shared.Phases, p.From2.Phases)
	return p, p.Validate()
}

// quoteQuantities rewrites a document with each time, chance, rate or burst as
// a checked string. The TOML decoder would store a bare integer without asking
// its type, and so read delay = 40 as nanoseconds.
func quoteQuantities(data []byte) ([]byte, error) {
	var document map[string]any
	if err := files.DecodeTOML(data, &document); err != nil {
		return nil, err
	}
	if err := quoteTable(document, ""); err != nil {
		return nil, err
	}
	return toml.Marshal(document)
}

func quoteTable(table map[string]any, path string) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		var err error
		switch value := table[key].(type) {
		case map[string]any:
			err = quoteTable(value, path+key+".")
		case []any:
			for i, element := range value {
				if inner, ok := element.(map[string]any); ok && err == nil {
					err = quoteTable(inner, fmt.Sprintf("%s%s %d: ", path, key, i+1))
				}
			}
		default:
			if quantity := quantityOf(strings.ToLower(key)); quantity != nil {
				text := fmt.Sprint(value)
				table[key] = text
				if err := quantity.UnmarshalText([]byte(text)); err != nil {
					return fmt.Errorf("%s%s: %w", path, key, err)
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// quantityOf returns a value of the key's type, if files spell that type as text.
func quantityOf(key string) encoding.TextUnmarshaler {
	if key == "trace_offset" {
		return new(Offset)
	}
	for _, p := range slices.Concat(new(Profile).parameters(), parametersOf("", new(Phase)), parametersOf("", new(Trace))) {
		if p.key == key {
			quantity, _ := reflect.TypeAssert[encoding.TextUnmarshaler](p.field.Addr())
			return quantity
		}
	}
	return nil
}

// TOML returns the profile as a file that ParseProfile reads back, with what
// the directions or the peers have in common at the top level.
func (p Profile) TOML() ([]byte, error) {
	file := profileFile{Version: fileVersion, Profile: p}
	if reflect.DeepEqual(p.From1, p.From2) {
		file.Path, file.From1, file.From2 = p.From1, Path{}, Path{}
	}
	if p.Peer1 == p.Peer2 {
		file.Peer, file.Peer1, file.Peer2 = p.Peer1, Peer{}, Peer{}
	}
	return toml.Marshal(file)
}

// ReadProfile reads a profile file. One without a name takes the file's.
func ReadProfile(path string) (Profile, error) {
	data, err := files.Read(path, files.MaxTOML)
	if err != nil {
		return Profile{}, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return Profile{}, fmt.Errorf("%s is empty: write the link's settings in it, such as delay = \"40ms\"", path)
	}
	p, err := ParseProfile(data)
	if err != nil {
		return Profile{}, fmt.Errorf("%s: %w", path, err)
	}
	if p.Name == "" {
		p.Name = stem(path)
	}
	return p, nil
}

func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

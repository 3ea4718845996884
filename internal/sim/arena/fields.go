package arena

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// A chip is a named run of the state's words.
type chip struct {
	name       string
	start, end int
}

// A layout names the parts of a state, and each word with a path such as "fighter1.x".
type layout struct {
	chips []chip
	paths []string
	// signed says which words may be negative.
	signed []bool
}

var layouts = sync.OnceValue(func() (byPlayers [pad.MaxPlayers + 1]layout) {
	for players := range byPlayers {
		byPlayers[players] = newLayout(players)
	}
	return byPlayers
})

func (s *state) layout() layout { return layouts()[s.players] }

func newLayout(players int) layout {
	var chips []chip
	var paths []string
	var signed []bool
	add := func(name string, part reflect.Type) {
		start := len(paths)
		for i := range part.NumField() {
			paths = append(paths, name+"."+part.Field(i).Tag.Get("state"))
			signed = append(signed, part.Field(i).Type.Kind() == reflect.Int32)
		}
		chips = append(chips, chip{name, start, len(paths)})
	}
	add("match", reflect.TypeFor[match]())
	for i := range players {
		add(fmt.Sprint("fighter", i+1), reflect.TypeFor[fighter]())
	}
	for i := range players * shotsEach {
		add(fmt.Sprint("shot", i+1), reflect.TypeFor[shot]())
	}
	return layout{chips, paths, signed}
}

// Fields implements sim.FieldReader.
func (a *instance) Fields() ([]sim.Field, error) {
	names := a.live.layout()
	fields := make([]sim.Field, len(names.paths))
	for i, path := range names.paths {
		word := *a.live.word(i)
		if fields[i] = (sim.Field{Name: path, Value: int64(word)}); names.signed[i] {
			fields[i].Value = int64(int32(word))
		}
	}
	return fields, nil
}

func (s *state) flipBit(path string, bit int) error {
	paths := s.layout().paths
	word := slices.Index(paths, strings.ToLower(path))
	if word < 0 {
		return fmt.Errorf("the arena has no field %q; it has %s", path, strings.Join(paths, ", "))
	}
	if bit < 0 || bit >= 8*wordBytes {
		return fmt.Errorf("%s has bits 0 to 31, not %d", path, bit)
	}
	*s.word(word) ^= 1 << bit
	return nil
}

// A state file is the magic, a version byte, the words in little-endian order,
// and the XXH3 of all that. Version 1 is of two players. Version 2 is of more,
// and has their number in a byte before the words.
const (
	fileMagic        = "snesbench arena\n"
	twoPlayerVersion = 1
	fileVersion      = 2
	digestBytes      = 8
)

// IsStateFile reports whether a file claims to be a state of the arena.
func IsStateFile(file []byte) bool { return bytes.HasPrefix(file, []byte(fileMagic)) }

func (s *state) header() []byte {
	if s.players == pad.MinPlayers {
		return append([]byte(fileMagic), twoPlayerVersion)
	}
	return append([]byte(fileMagic), fileVersion, byte(s.players))
}

func (s *state) marshal() []byte {
	file := append(s.header(), s.encode(new([maxStateBytes]byte))...)
	return binary.LittleEndian.AppendUint64(file, xxh3.Hash(file))
}

func unmarshal(file []byte) (s state, err error) {
	switch version := len(fileMagic); {
	case !IsStateFile(file):
		return s, errors.New("not a state file of the arena; `snesbench play --sim arena --save-state FILE` makes one")
	case len(file) > version && file[version] > fileVersion:
		return s, fmt.Errorf("the arena state file has version %d, and this build reads up to version %d", file[version], fileVersion)
	}
	for s.players = pad.MinPlayers; s.players <= pad.MaxPlayers; s.players++ {
		rest, fits := bytes.CutPrefix(file, s.header())
		size, body := len(s.layout().paths)*wordBytes, len(file)-digestBytes
		if fits && len(rest) == size+digestBytes && xxh3.Hash(file[:body]) == binary.LittleEndian.Uint64(file[body:]) {
			s.decode(rest[:size])
			return s, nil
		}
	}
	return state{}, errors.New("the arena state file is damaged or truncated; save it again")
}

// Diff lists the fields on which two state files differ.
func (Backend) Diff(fileA, fileB []byte) ([]sim.Difference, error) {
	a, err := unmarshal(fileA)
	if err != nil {
		return nil, fmt.Errorf("the first state: %w", err)
	}
	b, err := unmarshal(fileB)
	if err != nil {
		return nil, fmt.Errorf("the second state: %w", err)
	}
	if a.players != b.players {
		return nil, fmt.Errorf("the first state is of %d players, and the second of %d", a.players, b.players)
	}
	var found []sim.Difference
	names := a.layout()
	for _, c := range names.chips {
		for i := c.start; i < c.end; i++ {
			if x, y := *a.word(i), *b.word(i); x != y {
				found = append(found, sim.Difference{Chip: c.name, Field: names.paths[i], A: fmt.Sprintf("%#08x", x), B: fmt.Sprintf("%#08x", y)})
			}
		}
	}
	return found, nil
}

package arena

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/internal/sim"
)

// A chip is a named run of the state's words.
type chip struct {
	name       string
	start, end int
}

// chips and paths, such as "fighter1.x" for each word, follow state's layout.
var chips, paths = layout()

func layout() (chips []chip, paths []string) {
	add := func(name string, part reflect.Type) {
		start := len(paths)
		for i := range part.NumField() {
			paths = append(paths, name+"."+part.Field(i).Tag.Get("state"))
		}
		chips = append(chips, chip{name, start, len(paths)})
	}
	add("match", reflect.TypeFor[match]())
	for i := range len(state{}.fighters) {
		add(fmt.Sprint("fighter", i+1), reflect.TypeFor[fighter]())
	}
	for i := range len(state{}.shots) {
		add(fmt.Sprint("shot", i+1), reflect.TypeFor[shot]())
	}
	return chips, paths
}

func (s *state) flipBit(path string, bit int) error {
	word := slices.Index(paths, strings.ToLower(path))
	if word < 0 {
		return fmt.Errorf("the arena has no field %q; it has %s", path, strings.Join(paths, ", "))
	}
	if bit < 0 || bit >= 8*wordBytes {
		return fmt.Errorf("%s has bits 0 to 31, not %d", path, bit)
	}
	s.words()[word] ^= 1 << bit
	return nil
}

// A state file is the magic, a version byte, the words in little-endian order,
// and the XXH3 of all that.
const (
	fileMagic   = "snesbench arena\n"
	fileVersion = 1
	headerBytes = len(fileMagic) + 1
	digestBytes = 8
	fileBytes   = headerBytes + stateBytes + digestBytes
)

// IsStateFile reports whether a file claims to be a state of the arena.
func IsStateFile(file []byte) bool { return bytes.HasPrefix(file, []byte(fileMagic)) }

func (s *state) marshal() []byte {
	words := s.encode()
	file := slices.Concat([]byte(fileMagic), []byte{fileVersion}, words[:])
	return binary.LittleEndian.AppendUint64(file, xxh3.Hash(file))
}

func unmarshal(file []byte) (s state, err error) {
	const body = fileBytes - digestBytes
	switch {
	case !IsStateFile(file):
		return s, errors.New("not a state file of the arena; `snesbench play --sim arena --save-state FILE` makes one")
	case len(file) >= headerBytes && file[headerBytes-1] != fileVersion:
		return s, fmt.Errorf("the arena state file has version %d, and this build reads version %d", file[headerBytes-1], fileVersion)
	case len(file) != fileBytes || xxh3.Hash(file[:body]) != binary.LittleEndian.Uint64(file[body:]):
		return s, errors.New("the arena state file is damaged or truncated; save it again")
	}
	s.decode(file[headerBytes:])
	return s, nil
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
	var found []sim.Difference
	for _, c := range chips {
		for i := c.start; i < c.end; i++ {
			if x, y := a.words()[i], b.words()[i]; x != y {
				found = append(found, sim.Difference{Chip: c.name, Field: paths[i], A: fmt.Sprintf("%#08x", x), B: fmt.Sprintf("%#08x", y)})
			}
		}
	}
	return found, nil
}

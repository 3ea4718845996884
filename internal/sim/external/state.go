package external

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A state file is the magic, a line of JSON, the program's own bytes, and the
// little-endian CRC-32 of all before.
const (
	stateMagic    = "snesbench program state\n"
	stateFormat   = 1
	maxStateBytes = 16 << 20
)

type state struct {
	Format  int    `json:"format"`
	Name    string `json:"name"`
	Players int    `json:"players"`
	// Version is left out between peers, who have agreed on it.
	Version *string `json:"version,omitempty"`
	// The rest of the line is only for comparing states.
	Hash   telemetry.Checksum `json:"hash,omitzero"`
	Fields []Field            `json:"fields,omitempty"`
	// FieldsOnly marks the state of a program that cannot export one.
	FieldsOnly bool `json:"fields_only,omitempty"`

	bytes []byte
}

// IsStateFile tells a program's state file from other kinds.
func IsStateFile(file []byte) bool { return bytes.HasPrefix(file, []byte(stateMagic)) }

func (s *state) file() ([]byte, error) {
	head, err := json.Marshal(s)
	file := append(fmt.Appendf(nil, "%s%s\n", stateMagic, head), s.bytes...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), err
}

func parseState(file []byte) (s state, err error) {
	if !IsStateFile(file) {
		return s, errors.New("not a state file of a game that is another program")
	}
	end := len(file) - crc32.Size
	head, own, _ := bytes.Cut(file[min(len(stateMagic), end):end], []byte("\n"))
	switch err := json.Unmarshal(head, &s); {
	case s.Format > stateFormat:
		return s, fmt.Errorf("the state file has format %d, and this build reads up to format %d", s.Format, stateFormat)
	case err != nil || len(own) > maxStateBytes || binary.LittleEndian.Uint32(file[end:]) != crc32.ChecksumIEEE(file[:end]):
		return s, errors.New("the state file is damaged or truncated; copy it again, as a binary file")
	}
	s.Name, s.bytes = program.Printable(s.Name), own
	return s, nil
}

// Export has only what another copy needs, as it may cross the simulated link.
func (g *Instance) Export(slot int) ([]byte, error) {
	if !g.backend.can[canState] {
		return nil, sim.NoStateFiles
	}
	return g.stateFile(slot, false)
}

// Report adds the hash and the fields.
func (g *Instance) Report(slot int) ([]byte, error) {
	if !g.backend.can[canState] && !g.backend.can[canFields] {
		return nil, sim.NoStateFiles
	}
	return g.stateFile(slot, true)
}

// StateSize is that of what the program exports, or 0 if it cannot.
func (g *Instance) StateSize() int {
	own, _ := g.export() // the next call reports a failure
	return len(own)
}

func (g *Instance) export() ([]byte, error) {
	if !g.backend.can[canState] {
		return nil, nil
	}
	g.process.Send("export")
	line, err := g.receive("state")
	if err != nil {
		return nil, err
	}
	return g.process.Data(line.Text, maxStateBytes, nil)
}

// stateFile visits the slot, since a program tells only of its running state.
func (g *Instance) stateFile(slot int, full bool) (_ []byte, err error) {
	s := state{Format: stateFormat, Name: g.backend.hello.Name, Players: g.backend.players, FieldsOnly: !g.backend.can[canState]}
	if slot != sim.Live {
		g.process.Send("save", strconv.Itoa(scratchSlot))
		if err := g.Load(slot); err != nil {
			return nil, err
		}
		defer g.process.Send("load", strconv.Itoa(scratchSlot))
	}
	if s.bytes, err = g.export(); err == nil && full {
		s.Version = &g.backend.hello.Version
		var hash uint64
		if hash, err = g.Checksum(slot); err == nil {
			s.Hash = telemetry.Checksum(hash)
			s.Fields, err = g.Listing()
		}
	}
	if err != nil {
		return nil, err
	}
	return s.file()
}

// Adopt marks a state of another version as this one's. The program may still refuse it.
func (b *backend) Adopt(file []byte) ([]byte, error) {
	s, err := parseState(file)
	if err != nil || !b.isOtherVersion(s) {
		return file, err
	}
	s.Version = &b.hello.Version
	return s.file()
}

func (b *backend) isOtherVersion(s state) bool {
	return s.Name == b.hello.Name && s.Version != nil && *s.Version != b.hello.Version
}

// Import refuses another version's state, whose bytes the program might take and misread.
func (g *Instance) Import(file []byte) error {
	if !g.backend.can[canState] {
		return sim.NoStateFiles
	}
	s, err := parseState(file)
	switch {
	case err != nil:
		return err
	case s.Name != g.backend.hello.Name:
		return fmt.Errorf("the state is of %s, not of %s", s.Name, g.backend.hello.Name)
	case s.Players != g.backend.players:
		return fmt.Errorf("the state is of %d players, not %d: give --players %[1]d", s.Players, g.backend.players)
	case g.backend.isOtherVersion(s):
		return fmt.Errorf("the state is of version %q of %s, not of %q", program.Printable(*s.Version), s.Name, g.backend.hello.Version)
	case s.FieldsOnly:
		return errors.New("the file has only the fields of a state, which can be compared but not loaded")
	}
	if err := g.keepPicture(); err != nil {
		return err
	}
	g.process.Send("import", strconv.Itoa(len(s.bytes)), program.Word(s.bytes))
	return g.receiveConsent("take the state")
}

// Diff lists the fields on which two state files differ. Where the program names
// none, or only its hash tells them apart, it lists the bytes.
func Diff(fileA, fileB []byte) ([]sim.Difference, error) {
	a, errA := parseState(fileA)
	b, errB := parseState(fileB)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	if a.Name != b.Name {
		return nil, fmt.Errorf("one state is of %s and the other of %s", a.Name, b.Name)
	}
	var differences []sim.Difference
	named := a.Fields != nil && b.Fields != nil
	if named {
		differences = DiffFields(a.Fields, b.Fields)
	}
	otherHash := a.Hash != b.Hash && a.Hash != 0 && b.Hash != 0
	if differences == nil && (!named || otherHash) {
		differences = libretro.DiffBytes(sim.WholeState, a.bytes, b.bytes, nil)
	}
	if differences == nil && otherHash {
		differences = []sim.Difference{{Field: "the hash", A: a.Hash.String(), B: b.Hash.String()}}
	}
	return differences, nil
}

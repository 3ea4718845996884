package machine

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// A state file is little-endian: a header, then each field as a fieldHeader,
// its name and its data, then XXH3 of all that. Fields go by name, so a later
// revision can migrate an earlier file: see migrate.go.
const (
	stateMagic   = "snesbench state\x1a"
	stateVersion = 1
	stateSumSize = 8
)

// identity is what two machines must share for one's state to mean anything to the other.
type identity struct {
	headerIdentity
	// firmware is the SHA-256 of a chip's, or zero. A file has it as its first field, firmwareField.
	firmware [32]byte
}

const firmwareField = "firmware.sha256"

type headerIdentity struct {
	ROM     [32]byte // SHA-256
	SoundHz int64
	Region  clock.Region
}

func (m *Machine) identity() identity {
	id := identity{headerIdentity: headerIdentity{m.romHash, m.soundHz, m.bus.region}}
	if firmware := m.bus.image.Firmware; firmware != nil {
		id.firmware = firmware.SHA256
	}
	return id
}

type stateHeader struct {
	Magic             [len(stateMagic)]byte
	Version, Revision uint32
	Identity          headerIdentity
}

// stateOrigin is what a state file says of the machine that saved it.
type stateOrigin struct {
	Revision uint32
	Identity identity
}

type fieldHeader struct {
	NameSize, Width uint8
	Array           bool
	DataSize        uint32
}

// MarshalBinary encodes the snapshot as a state file, which is the same on every host.
func (s *Snapshot) MarshalBinary() ([]byte, error) {
	header := stateHeader{Version: stateVersion, Revision: Revision, Identity: s.identity.headerIdentity}
	copy(header.Magic[:], stateMagic)
	file, err := binary.Append(nil, binary.LittleEndian, header)
	if err != nil {
		return nil, err
	}
	values := s.layout.Export(s.flat)
	if firmware := s.identity.firmware; firmware != [32]byte{} {
		values = slices.Insert(values, 0, state.Value{Name: firmwareField, Width: 1, Array: true, Data: firmware[:]})
	}
	for _, v := range values {
		file, err = binary.Append(file, binary.LittleEndian, fieldHeader{uint8(len(v.Name)), uint8(v.Width), v.Array, uint32(len(v.Data))})
		if err != nil {
			return nil, err
		}
		file = append(append(file, v.Name...), v.Data...)
	}
	return binary.LittleEndian.AppendUint64(file, xxh3.Hash(file)), nil
}

var errDamagedState = errors.New("the state file is damaged or cut short: copy it again, or save a new one")

func parseStateFile(file []byte) (stateOrigin, []state.Value, error) {
	header, values, err := decodeStateFile(file)
	origin := stateOrigin{header.Revision, identity{headerIdentity: header.Identity}}
	if len(values) > 0 && values[0].Name == firmwareField {
		copy(origin.Identity.firmware[:], values[0].Data)
		values = values[1:]
	}
	return origin, values, err
}

func decodeStateFile(file []byte) (stateHeader, []state.Value, error) {
	var header stateHeader
	if !bytes.HasPrefix(file, []byte(stateMagic)) {
		return header, nil, errors.New("this is not a state file of the built-in SNES: make one with `snesbench play --save-state`")
	}
	body := file[:len(file)-stateSumSize]
	size, err := binary.Decode(body, binary.LittleEndian, &header)
	if err != nil || xxh3.Hash(body) != binary.LittleEndian.Uint64(file[len(body):]) {
		return header, nil, errDamagedState
	}
	if header.Version > stateVersion {
		return header, nil, fmt.Errorf("the state file has format %d, and this build reads up to %d: use a newer snesbench", header.Version, stateVersion)
	}
	var values []state.Value
	for body = body[size:]; len(body) > 0; {
		var f fieldHeader
		size, err := binary.Decode(body, binary.LittleEndian, &f)
		if err != nil || f.Width == 0 || f.Width > 8 || f.DataSize%uint32(f.Width) != 0 ||
			uint64(f.NameSize)+uint64(f.DataSize) > uint64(len(body)-size) {
			return header, nil, errDamagedState
		}
		name, rest := body[size:][:f.NameSize], body[size:][f.NameSize:]
		values = append(values, state.Value{Name: string(name), Width: int(f.Width), Array: f.Array, Data: rest[:f.DataSize]})
		body = rest[f.DataSize:]
	}
	return header, values, nil
}

func (a identity) mismatch(b identity) error {
	switch {
	case a.ROM != b.ROM:
		return fmt.Errorf("the state is of another ROM (SHA-256 %x, not %x): give the ROM that it was saved with", a.ROM, b.ROM)
	case a.firmware != b.firmware:
		return fmt.Errorf("the state is of another firmware (SHA-256 %x, not %x): give the firmware that it was saved with", a.firmware, b.firmware)
	case a.Region != b.Region:
		return fmt.Errorf("the state is of a %v console, not %v: add --region %[1]v", a.Region, b.Region)
	case a.SoundHz != b.SoundHz:
		return fmt.Errorf("the state has a sound clock of %d Hz, not %d: add --sound-clock %[1]d", a.SoundHz, b.SoundHz)
	}
	return nil
}

// LoadStateFile loads what Snapshot.MarshalBinary wrote, in this machine revision
// or an earlier one. A file that is damaged, of a later revision, or of another
// cartridge or region is refused and leaves the machine as it was.
func (m *Machine) LoadStateFile(file []byte) error {
	header, values, err := parseStateFile(file)
	if err != nil {
		return err
	}
	if values, err = migrate(values, header.Revision); err != nil {
		return err
	}
	if err := cmp.Or(header.Identity.mismatch(m.identity()), m.bus.checkMultitaps(values)); err != nil {
		return err
	}
	s := m.draftSnapshot()
	if err := m.layout.Import(s.flat, values); err != nil {
		return misfit(header.Revision, err)
	}
	m.Load(s)
	return nil
}

// AdoptStateFile rewrites a state file so that it loads with this cartridge, which
// should be another build of the one that saved it. Nothing else in it changes: code
// or variables that have moved can make the program crash.
func (c *Cartridge) AdoptStateFile(file []byte) ([]byte, error) {
	header, _, err := decodeStateFile(file)
	if err != nil {
		return nil, err
	}
	header.Identity.ROM = c.SHA256()
	body := bytes.Clone(file[:len(file)-stateSumSize])
	if _, err := binary.Encode(body, binary.LittleEndian, header); err != nil {
		return nil, err
	}
	return binary.LittleEndian.AppendUint64(body, xxh3.Hash(body)), nil
}

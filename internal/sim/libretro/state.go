package libretro

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// A state file is the magic, then little-endian 32-bit numbers: the version, a
// length before each of the three fields of State, and the CRC-32 of all before.
const (
	stateMagic = "snesbench core state\n"
	// The two versions differ only in what the core was told the state was for.
	versionRollback = 1
	versionDisk     = 2
	numberBytes     = 4
)

// State is a snapshot of a core.
type State struct {
	// Core is the name of the core that made it.
	Core string
	// Bytes are what retro_serialize wrote.
	Bytes []byte
	// RAM is a copy of the system RAM, kept so that a diff can give addresses.
	RAM []byte
	// ForDisk is false if the core may have left out what rollback does not need.
	// It must be told the same when it loads the state.
	ForDisk bool
}

// IsStateFile tells a core's state file from other kinds.
func IsStateFile(file []byte) bool { return bytes.HasPrefix(file, []byte(stateMagic)) }

// File is the form that ParseState reads.
func (s State) File() []byte {
	version := uint32(versionRollback)
	if s.ForDisk {
		version = versionDisk
	}
	file := binary.LittleEndian.AppendUint32([]byte(stateMagic), version)
	for _, field := range [][]byte{[]byte(s.Core), s.Bytes, s.RAM} {
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(field))), field...)
	}
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

var errDamaged = errors.New("the core's state file is damaged or truncated; copy it again, as a binary file")

// ParseState reads a state file, without copying.
func ParseState(file []byte) (State, error) {
	if !IsStateFile(file) {
		return State{}, errors.New("not a state file of a libretro core")
	}
	rest := file[len(stateMagic):]
	if len(rest) < 2*numberBytes {
		return State{}, errDamaged
	}
	version := binary.LittleEndian.Uint32(rest)
	if version != versionRollback && version != versionDisk {
		return State{}, fmt.Errorf("the core's state file has format %d, and this build reads up to format %d", version, versionDisk)
	}
	rest = rest[numberBytes:]
	var fields [3][]byte
	for i := range fields {
		length := binary.LittleEndian.Uint32(rest)
		if rest = rest[numberBytes:]; uint64(length)+numberBytes > uint64(len(rest)) {
			return State{}, errDamaged
		}
		fields[i], rest = rest[:length], rest[length:]
	}
	if len(rest) != numberBytes || binary.LittleEndian.Uint32(rest) != crc32.ChecksumIEEE(file[:len(file)-numberBytes]) {
		return State{}, errDamaged
	}
	return State{string(fields[0]), fields[1], fields[2], version == versionDisk}, nil
}

// Differing gives the runs of bytes on which two blocks differ, as far as the
// shorter goes and outside the excluded ranges.
func Differing(a, b []byte, exclude sim.ByteRanges) (runs sim.ByteRanges) {
	const stride = 256
	for _, r := range exclude.Outside(min(len(a), len(b))) {
		for from := r.First; from <= r.Last; from += stride {
			to := min(from+stride, r.Last+1)
			if bytes.Equal(a[from:to], b[from:to]) {
				continue
			}
			for i := from; i < to; i++ {
				switch last := len(runs) - 1; {
				case a[i] == b[i]:
				case last >= 0 && runs[last].Last == i-1:
					runs[last].Last = i
				default:
					runs = append(runs, sim.ByteRange{First: i, Last: i})
				}
			}
		}
	}
	return runs
}

// DiffBytes is Differing for people, with the first values of each run.
func DiffBytes(part string, a, b []byte, exclude sim.ByteRanges) (differences []sim.Difference) {
	const shownBytes = 8
	if len(a) != len(b) {
		differences = append(differences, sim.Difference{Chip: part, Field: part + ".size", A: fmt.Sprint(len(a)), B: fmt.Sprint(len(b))})
	}
	for _, r := range Differing(a, b, exclude) {
		end, more := r.Last+1, ""
		if end-r.First > shownBytes {
			end, more = r.First+shownBytes, " ..."
		}
		differences = append(differences, sim.Difference{
			Chip: part, Field: fmt.Sprintf("%s[%s]", part, r),
			A: fmt.Sprintf("% x%s", a[r.First:end], more), B: fmt.Sprintf("% x%s", b[r.First:end], more),
		})
	}
	return differences
}

// Diff lists where two state files differ: in RAM, and then in the core's own bytes.
func Diff(a, b []byte) ([]sim.Difference, error) { return DiffChecked(a, b, sim.CoreSettings{}) }

// DiffChecked is Diff over what a checksum with the given settings covers.
func DiffChecked(fileA, fileB []byte, settings sim.CoreSettings) ([]sim.Difference, error) {
	a, errA := ParseState(fileA)
	b, errB := ParseState(fileB)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	if a.Core != b.Core {
		return nil, fmt.Errorf("one state is of the core %s and the other of %s", a.Core, b.Core)
	}
	differences := DiffBytes(host.RAMPart, a.RAM, b.RAM, nil)
	if settings.RAMOnly {
		return differences, nil
	}
	return append(differences, DiffBytes(host.StatePart, a.Bytes, b.Bytes, settings.Exclude)...), nil
}

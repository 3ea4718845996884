package telemetry

import (
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
)

// FormatVersion is the version of a log of two players, and the newest that
// NewReader reads. See also SessionFormat. New fields and new types of record do not raise it.
const FormatVersion = 1

// Header is the first line of a log.
type Header struct {
	Format          int    `json:"format"` // set by the writer
	MachineRevision int    `json:"machine_revision"`
	Game            string `json:"game"`
	ROMSHA256       string `json:"rom_sha256,omitempty"`
	Seed            uint64 `json:"seed"`
	// Peer is the writer of a log that one side wrote alone, and 0 when it has all.
	Peer int `json:"peer,omitempty"`
	// Shape, unless zero, makes the log one of SessionFormat.
	Shape Shape `json:"shape,omitzero"`
	// Config is the whole configuration, as JSON of the program's choice.
	Config json.RawMessage `json:"config,omitempty"`
	// Build is the only part of a log that depends on the host. The writer sets it.
	Build Build `json:"build,omitzero"`
}

// Build names the program that wrote a file.
type Build struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	build := Build{Version: "(devel)", Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		build.Version = info.Main.Version
	}
	return build
}

// Checksum is a state's checksum. As text, and so in JSON, it is 16 hex digits.
type Checksum uint64

// String returns the 16 hex digits.
func (c Checksum) String() string { return fmt.Sprintf("%016x", uint64(c)) }

// MarshalText implements encoding.TextMarshaler.
func (c Checksum) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Checksum) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("checksum %q is not 16 hex digits", text)
	}
	*c = Checksum(value)
	return nil
}

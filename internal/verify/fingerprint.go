package verify

import (
	"encoding/json"
	"errors"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// Only a fingerprint of more than two players has the second version.
	twoPlayerVersion   = 1
	fingerprintVersion = 2
	// MaxFrames, about 4.6 hours, keeps a fingerprint within maxFingerprintBytes.
	MaxFrames           = 1_000_000
	maxFingerprintBytes = 256 * files.MiB
)

// ErrNotFingerprint marks a file of another kind.
var ErrNotFingerprint = errors.New("not a fingerprint; `snesbench verify --write FILE` makes one")

// Fingerprint is a run that another machine can repeat and compare frame by
// frame. Its file is JSON, compressed with zstd.
type Fingerprint struct {
	Type    string          `json:"type"`
	Version int             `json:"version"`
	Host    telemetry.Build `json:"host"`
	Game    sim.Description `json:"game"`
	Start   sim.Start       `json:"start,omitzero"`
	Seed    uint64          `json:"seed"`
	pads
	trace
}

// pads are the inputs of every frame, in a column for each two players. The odd
// player's word is the high half.
type pads struct {
	Inputs     words   `json:"inputs"`
	MoreInputs []words `json:"more_inputs,omitempty"`
}

func padColumns(players int) int { return (players + 1) / 2 }

func packInputs(inputs []sim.Inputs, players int) pads {
	columns := make([]words, padColumns(players))
	for pair := range columns {
		columns[pair] = make(words, len(inputs))
		for frame, row := range inputs {
			columns[pair][frame] = uint32(row[2*pair])<<16 | uint32(row[2*pair+1])
		}
	}
	return pads{columns[0], columns[1:]}
}

// Script is the inputs of every frame.
func (p pads) Script() []sim.Inputs {
	inputs := make([]sim.Inputs, len(p.Inputs))
	for pair, column := range append([]words{p.Inputs}, p.MoreInputs...) {
		for frame, packed := range column {
			inputs[frame][2*pair], inputs[frame][2*pair+1] = uint16(packed>>16), uint16(packed)
		}
	}
	return inputs
}

func versionFor(players int) int {
	if players > pad.MinPlayers {
		return fingerprintVersion
	}
	return twoPlayerVersion
}

func (f *Fingerprint) host() string { return f.Host.OS + "/" + f.Host.Arch }

// WriteFile saves the fingerprint.
func (f *Fingerprint) WriteFile(path string) error {
	text, err := json.Marshal(f)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return err
	}
	return files.Write(path, encoder.EncodeAll(append(text, '\n'), nil))
}

package verify

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// Only a fingerprint of more than two players, or of a program, has the second version.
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

// pads are the inputs of every frame, in a column for each two words of a row. The
// first of the two is the high half.
type pads struct {
	Inputs     words   `json:"inputs"`
	MoreInputs []words `json:"more_inputs,omitempty"`
}

func padColumns(game sim.Description) int { return (game.Players()*game.InputWords() + 1) / 2 }

func packInputs(inputs []sim.Frame, game sim.Description) pads {
	columns := make([]words, padColumns(game))
	var row []uint16
	for _, frame := range inputs {
		row = append(frame.Append(row[:0], game.Players(), game.InputWords()), 0)
		for pair := range columns {
			columns[pair] = append(columns[pair], uint32(row[2*pair])<<16|uint32(row[2*pair+1]))
		}
	}
	return pads{columns[0], columns[1:]}
}

func (p pads) frames(game sim.Description) []sim.Frame {
	inputs, columns := make([]sim.Frame, len(p.Inputs)), append([]words{p.Inputs}, p.MoreInputs...)
	row := make([]uint16, 2*len(columns))
	for frame := range inputs {
		for pair, column := range columns {
			row[2*pair], row[2*pair+1] = uint16(column[frame]>>16), uint16(column[frame])
		}
		inputs[frame] = pad.FrameOf(row[:game.Players()*game.InputWords()], game.Players())
	}
	return inputs
}

// Frames are the inputs of every frame.
func (f *Fingerprint) Frames() []sim.Frame { return f.frames(f.Game) }

func versionFor(game sim.Description) int {
	if game.Players() > pad.MinPlayers || game.Program != nil {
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
	if len(text) >= maxFingerprintBytes {
		return fmt.Errorf("a fingerprint holds up to %d MiB, and this one would be larger: give fewer --frames", maxFingerprintBytes/files.MiB)
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return err
	}
	return files.Write(path, encoder.EncodeAll(append(text, '\n'), nil))
}

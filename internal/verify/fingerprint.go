package verify

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	fingerprintVersion = 1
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
	// Inputs has player 1's word in the high half.
	Inputs words `json:"inputs"`
	trace
}

func packInputs(inputs []sim.Inputs) words {
	packed := make(words, len(inputs))
	for frame, pads := range inputs {
		packed[frame] = uint32(pads[0])<<16 | uint32(pads[1])
	}
	return packed
}

func (w words) unpackInputs() []sim.Inputs {
	inputs := make([]sim.Inputs, len(w))
	for frame, packed := range w {
		inputs[frame] = sim.Inputs{uint16(packed >> 16), uint16(packed)}
	}
	return inputs
}

// Script is the inputs of every frame.
func (f *Fingerprint) Script() []sim.Inputs { return f.Inputs.unpackInputs() }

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

// ReadFingerprint opens a file that WriteFile made.
func ReadFingerprint(path string) (*Fingerprint, error) {
	file, err := files.Read(path, maxFingerprintBytes)
	if err != nil {
		return nil, err
	}
	f, err := parseFingerprint(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func parseFingerprint(file []byte) (*Fingerprint, error) {
	damaged := func(cause error) error {
		return fmt.Errorf("the fingerprint is damaged or truncated (%w); copy it again, as a binary file", cause)
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxFingerprintBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	text, err := decoder.DecodeAll(file, nil)
	if err != nil && !errors.Is(err, zstd.ErrMagicMismatch) {
		return nil, damaged(err)
	}
	var head struct {
		Type    string
		Version int
	}
	if json.Unmarshal(text, &head) != nil || head.Type != store.FingerprintType {
		return nil, ErrNotFingerprint
	}
	if head.Version != fingerprintVersion {
		return nil, fmt.Errorf("the fingerprint has format %d, and this build reads format %d; use the same release on both machines", head.Version, fingerprintVersion)
	}
	f := new(Fingerprint)
	if err := json.Unmarshal(text, f); err != nil {
		return nil, damaged(err)
	}
	frames := len(f.Inputs)
	whole := frames <= MaxFrames && len(f.Chips) > 0 && len(f.Pictures) == frames && len(f.Sounds) == frames
	for _, chip := range f.Chips {
		whole = whole && len(chip.Sums) == frames+1
	}
	if !whole {
		return nil, damaged(errors.New("its columns are not all of one length"))
	}
	return f, nil
}

package verify

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store"
)

// maxWindowBytes is the most that unpacking may keep in memory. WriteFile needs 8 MiB.
const maxWindowBytes = 32 * files.MiB

// ReadFingerprint opens a file that WriteFile made.
func ReadFingerprint(path string) (*Fingerprint, error) {
	var packed io.ReadSeeker
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		packed = file
	} else { // a pipe cannot be read twice
		data, err := files.Read(path, maxFingerprintBytes)
		if err != nil {
			return nil, err
		}
		packed = bytes.NewReader(data)
	}
	f, err := decodeFingerprint(packed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func parseFingerprint(file []byte) (*Fingerprint, error) {
	return decodeFingerprint(bytes.NewReader(file))
}

func damaged(cause error) error {
	return fmt.Errorf("the fingerprint is damaged or truncated (%w); copy it again, as a binary file", cause)
}

// decodeFingerprint unpacks twice, so that only a file of the right shape is ever held whole.
func decodeFingerprint(packed io.ReadSeeker) (*Fingerprint, error) {
	unpacked, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	s, err := readSkeleton(unpacked)
	switch tooLarge := errors.Is(err, errTooLarge); {
	case errors.Is(err, zstd.ErrMagicMismatch), tooLarge && !bytes.Contains(s.text, []byte(store.FingerprintType)):
		return nil, ErrNotFingerprint
	case tooLarge:
		return nil, err
	case err != nil:
		return nil, damaged(err)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	if _, err := packed.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if err := unpacked.Reset(packed); err != nil {
		return nil, err
	}
	text, f := make([]byte, s.wholeBytes), new(Fingerprint)
	if _, err = io.ReadFull(unpacked, text); err == nil {
		err = json.Unmarshal(text, f)
	}
	if err != nil {
		return nil, damaged(err)
	}
	// Escapes in a column's text would make it shorter than it measured.
	if !f.shape().isWhole(f.Game) {
		return nil, errUneven
	}
	return f, nil
}

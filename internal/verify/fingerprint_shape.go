package verify

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
)

const (
	// maxStringBytes holds the largest state file, of 64 MiB, in base64.
	maxStringBytes = 86 * files.MiB
	// maxRestBytes is for all that is neither a column nor the start.
	maxRestBytes = 2 * files.MiB
	// A string of more than shortString bytes stands in a skeleton as lengthMark and its length.
	shortString = 64
	lengthMark  = "#"

	wordDigits = 2 * wordBytes
)

var (
	errTooLarge = fmt.Errorf("the fingerprint unpacks to something larger than any that verify writes (%d frames, and %d MiB in all); make it again with verify --write",
		MaxFrames, maxFingerprintBytes/files.MiB)
	errUneven = damaged(errors.New("its columns are not all of one length"))
)

// skeleton is a JSON text with each long string replaced by its length.
type skeleton struct {
	text       []byte
	wholeBytes int
}

// readSkeleton gives errTooLarge, and the skeleton so far, as soon as a limit is passed.
func readSkeleton(in io.Reader) (s skeleton, err error) {
	chunk := make([]byte, bufio.MaxScanTokenSize)
	var current stringScanner
	for err == nil {
		var n int
		n, err = in.Read(chunk)
		s.wholeBytes += n
		for rest := chunk[:n]; len(rest) > 0; {
			if !current.open {
				var outside []byte
				outside, rest, current.open = bytes.Cut(rest, []byte{'"'})
				s.text = append(s.text, outside...)
			} else if rest = current.scan(rest); !current.open {
				s.text, current = current.appendTo(s.text), stringScanner{}
			}
		}
		if len(s.text) > maxRestBytes || current.length > maxStringBytes || s.wholeBytes > maxFingerprintBytes {
			return s, errTooLarge
		}
	}
	if errors.Is(err, io.EOF) {
		return s, nil
	}
	return s, err
}

// stringScanner goes over a JSON string that comes in pieces, and keeps only its start.
type stringScanner struct {
	open, escaped bool
	length        int
	start         [shortString]byte
}

// scan takes the string's part of a piece, and returns what follows its closing quote.
func (s *stringScanner) scan(piece []byte) (rest []byte) {
	end := bytes.IndexByte(piece, '"')
	if end < 0 {
		end = len(piece)
	}
	if s.escaped || bytes.IndexByte(piece[:end], '\\') >= 0 {
		for end = 0; end < len(piece) && (s.escaped || piece[end] != '"'); end++ {
			s.escaped = !s.escaped && piece[end] == '\\'
		}
	}
	copy(s.start[min(s.length, shortString):], piece[:end])
	s.length, s.open = s.length+end, end == len(piece)
	return piece[min(end+1, len(piece)):]
}

func (s *stringScanner) appendTo(text []byte) []byte {
	if s.length > shortString {
		return fmt.Appendf(text, `"%s%d"`, lengthMark, s.length)
	}
	return append(append(append(text, '"'), s.start[:s.length]...), '"')
}

// textLength is the length that a skeleton's string had.
type textLength int

func (l *textLength) UnmarshalText(text []byte) error {
	digits, marked := bytes.CutPrefix(text, []byte(lengthMark))
	if !marked {
		*l = textLength(len(text))
		return nil
	}
	length, err := strconv.Atoi(string(digits))
	*l = textLength(length)
	return err
}

// shape is the lengths of a fingerprint's long texts.
type shape struct {
	Start                    struct{ State, SRAM textLength }
	Inputs, Pictures, Sounds textLength
	MoreInputs               []textLength `json:"more_inputs"`
	Chips                    []chipShape
}

type chipShape struct{ Sums textLength }

func (f *Fingerprint) shape() shape {
	length := func(column words) textLength { return textLength(len(column) * wordDigits) }
	s := shape{Inputs: length(f.Inputs), Pictures: length(f.Pictures), Sounds: length(f.Sounds)}
	for _, column := range f.MoreInputs {
		s.MoreInputs = append(s.MoreInputs, length(column))
	}
	for _, chip := range f.Chips {
		s.Chips = append(s.Chips, chipShape{length(chip.Sums)})
	}
	return s
}

// isEven reports whether every column has the same frames, and not too many.
func (s shape) isEven() bool {
	return s.Inputs <= MaxFrames*wordDigits && s.Pictures == s.Inputs && s.Sounds == s.Inputs && len(s.Chips) > 0 &&
		!slices.ContainsFunc(s.MoreInputs, func(column textLength) bool { return column != s.Inputs }) &&
		!slices.ContainsFunc(s.Chips, func(chip chipShape) bool { return chip.Sums != s.Inputs+wordDigits })
}

func (s shape) isWhole(game sim.Description) bool {
	return s.isEven() && 1+len(s.MoreInputs) == padColumns(game)
}

// bytes adds up the lengths of an even shape.
func (s shape) bytes() int {
	return int(s.Start.State+s.Start.SRAM+s.Inputs+s.Pictures+s.Sounds) + len(s.MoreInputs)*int(s.Inputs) + len(s.Chips)*int(s.Chips[0].Sums)
}

// check says whether the skeleton is that of a fingerprint that this build reads.
func (s skeleton) check() error {
	var head struct {
		Type    string
		Version int
	}
	if json.Unmarshal(s.text, &head) != nil || head.Type != store.FingerprintType {
		return ErrNotFingerprint
	}
	if head.Version < twoPlayerVersion || head.Version > fingerprintVersion {
		return fmt.Errorf("the fingerprint has format %d, and this build reads up to format %d; use the same release on both machines", head.Version, fingerprintVersion)
	}
	var lengths shape
	switch err := json.Unmarshal(s.text, &lengths); {
	case err != nil:
		return damaged(err)
	case !lengths.isEven():
		return errUneven
	case s.wholeBytes-lengths.bytes() > maxRestBytes:
		return errTooLarge
	}
	return nil
}

// Package cart reads cartridge files as people keep them, works out the board
// from the header, and decodes the addresses of its ROM and RAM.
// It also defines Chip, the interface of whatever else is on a cartridge.
package cart

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/pkg/clock"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	// PageSize is the grain of every board's address decoding.
	PageSize = 2 * kib
	// MaxROMSize is the size of the largest ROM that loads: the CPU's address space.
	MaxROMSize = 16 * mib

	copierHeaderSize = 512
)

// Image is a loaded cartridge. Nothing changes it, so machines may share one.
type Image struct {
	ROM      []byte // padded with zeros to a multiple of PageSize
	DumpSize int    // the length of ROM before padding
	RAMSize  int    // zero or a power of two
	Board    Board
	Region   clock.Region
	Title    string
	// Note says what had to be assumed about a doubtful header, if anything.
	Note string
	// Firmware is set if the board's chip needs one.
	Firmware *Firmware

	appended []byte // what followed the dump in its file
}

var (
	errEmpty    = errors.New("the file is empty")
	errTooLarge = fmt.Errorf("the file is larger than %d MiB, which no SNES cartridge is", MaxROMSize/mib)
	errNoHeader = errors.New("not a SNES ROM: there is no plausible header at $7FC0, $FFC0, $407FC0 or $40FFC0; " +
		"give a whole .sfc or .smc file, or a .zip that holds one")
)

// parseROM loads a dump that is not in an archive. It does not keep file.
func parseROM(file []byte) (*Image, error) {
	switch {
	case len(file) == 0:
		return nil, errEmpty
	case len(file) > MaxROMSize && len(file) != MaxROMSize+copierHeaderSize:
		return nil, errTooLarge
	}
	file, appended := cutFirmware(file)
	dump, h, note := findHeader(file)
	if h.score < plausibleScore {
		return nil, explainNoHeader(file)
	}
	board, ramSize, err := h.board(len(dump))
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(dump, []byte("BANDAI SFC-ADX")) {
		return nil, unsupported("Sufami Turbo adaptor")
	}
	rom := make([]byte, paddedSize(dump))
	copy(rom, dump)
	return &Image{
		ROM: rom, DumpSize: len(dump), RAMSize: ramSize, Board: board, Region: h.region(), Title: h.title(), Note: note, appended: appended,
	}, nil
}

func paddedSize(dump []byte) int { return (len(dump) + PageSize - 1) &^ (PageSize - 1) }

// explainNoHeader names the kinds of file that are often mistaken for a ROM.
func explainNoHeader(file []byte) error {
	for _, kind := range []struct{ magic, advice string }{
		{"7z\xbc\xaf", "a 7-Zip archive: unpack it first"},
		{"Rar!", "a RAR archive: unpack it first"},
		{"\x1f\x8b", "gzip-compressed: unpack it first"},
		{"NES\x1a", "an NES ROM"},
		{"PATCH", "an IPS patch: apply it to its ROM first"},
		{"BPS1", "a BPS patch: apply it to its ROM first"},
	} {
		if bytes.HasPrefix(file, []byte(kind.magic)) {
			return fmt.Errorf("not a SNES ROM: the file is %s", kind.advice)
		}
	}
	return errNoHeader
}

package cart

import (
	"bytes"
	"encoding/binary"
	"strings"

	"golang.org/x/text/encoding/japanese"

	"github.com/snesbench/snesbench/pkg/clock"
)

// The fields of the header, as offsets from $FFB0, where the extended header starts.
const (
	headerAddress = 0xFFB0
	headerSize    = 0x50

	fieldGameCode     = 0x02
	fieldExpansionRAM = 0x0D
	fieldSubtype      = 0x0F
	fieldTitle        = 0x10
	fieldMapMode      = 0x25
	fieldChipset      = 0x26
	fieldROMSize      = 0x27
	fieldRAMSize      = 0x28
	fieldCountry      = 0x29
	fieldDeveloper    = 0x2A
	fieldComplement   = 0x2C
	fieldChecksum     = 0x2E
	fieldReset        = 0x4C

	extendedHeaderMark = 0x33 // in fieldDeveloper
	maxROMSizeCode     = 0x0E // sizes are 1 KiB << code
	maxRAMSizeCode     = 0x08
	maxGSURAMSizeCode  = 0x07
	lastCountry        = 0x14
)

// header is what the CPU would see at $FFB0-$FFFF if the dump were wired as layout.
type header struct {
	bytes  [headerSize]byte
	layout Layout
	score  int
}

func (h *header) word(field int) uint16 { return binary.LittleEndian.Uint16(h.bytes[field:]) }

func (h *header) titleBytes() []byte { return h.bytes[fieldTitle:fieldMapMode] }

// mapMode is the low nibble of $FFD5. It is not valid where a long title has spilt over it.
func (h *header) mapMode() (mode byte, valid bool) {
	spilt := isTitleCharacter(h.bytes[fieldChipset]) && isTitleCharacter(h.bytes[fieldROMSize])
	return h.bytes[fieldMapMode] & 0x0F, h.bytes[fieldMapMode]&0xE0 == 0x20 && !spilt
}

// erased reports whether nothing was ever written to the header, as on many prototypes.
func (h *header) erased() bool {
	fields := h.bytes[fieldTitle : fieldChecksum+2]
	return bytes.Count(fields, []byte{0xFF}) == len(fields)
}

// gameCode is empty without an extended header.
func (h *header) gameCode() string {
	if h.bytes[fieldDeveloper] != extendedHeaderMark {
		return ""
	}
	return strings.TrimRight(string(h.bytes[fieldGameCode:][:4]), " ")
}

// hasPackSlot reports whether the cartridge takes a Satellaview memory pack.
func (h *header) hasPackSlot() bool { return len(h.gameCode()) == 4 && h.gameCode()[0] == 'Z' }

// title decodes JIS X 0201, which Shift JIS includes, and drops what cannot be printed.
func (h *header) title() string {
	text := make([]byte, 0, len(h.titleBytes()))
	for _, c := range h.titleBytes() {
		if !isTitleCharacter(c) {
			c = ' '
		}
		text = append(text, c)
	}
	decoded, _ := japanese.ShiftJIS.NewDecoder().Bytes(text) // every byte left is valid
	return strings.TrimSpace(string(decoded))
}

func isTitleCharacter(c byte) bool {
	const firstKana, lastKana = 0xA1, 0xDF
	return c >= ' ' && c <= '~' || c >= firstKana && c <= lastKana
}

func (h *header) region() clock.Region {
	// The codes after Australia's, X to Z, are for further European versions.
	const europe, indonesia, australia = 0x02, 0x0C, 0x11
	if c := h.bytes[fieldCountry]; c >= europe && c <= indonesia || c >= australia && c <= lastCountry {
		return clock.PAL
	}
	return clock.NTSC
}

func (h *header) ramSize() int {
	if code := h.bytes[fieldRAMSize]; code != 0 && code <= maxRAMSizeCode {
		return kib << code
	}
	return 0
}

// gsuRAMSize is never zero, as the chip has nowhere else to draw. The first
// boards have no extended header to give the size.
func (h *header) gsuRAMSize() int {
	const marioChip, smallest = 0x13, 32 * kib
	code := h.bytes[fieldExpansionRAM]
	if h.bytes[fieldDeveloper] != extendedHeaderMark || code == 0 {
		code = h.bytes[fieldRAMSize]
	}
	switch {
	case code != 0 && code <= maxGSURAMSizeCode:
		return max(kib<<code, smallest)
	case h.bytes[fieldChipset] == marioChip:
		return smallest
	}
	return 64 * kib
}

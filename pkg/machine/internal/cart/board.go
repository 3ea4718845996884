package cart

import (
	"fmt"
	"slices"
)

// Board is the wiring of a cartridge.
type Board struct {
	Layout Layout
	// Chip is one of EmulatedChips, or empty.
	Chip string
}

// String returns the board's usual name.
func (b Board) String() string {
	switch {
	case b.Chip == "":
		return b.Layout.String()
	case b.Layout == ThroughChip:
		return b.Chip
	}
	return b.Layout.String() + " with " + b.Chip
}

// The chips that other packages ask about.
const (
	OBC1             = "OBC1"
	SRTC             = "S-RTC"
	SPC7110WithClock = "SPC7110 with clock"
)

// detection says how a header announces a chip.
type detection struct {
	chip    string
	matches func(*header) bool
	// holdsMemory puts the ROM and the RAM behind the chip. Otherwise the chip
	// stands beside the layout in which the header was found.
	holdsMemory bool
	// ramSize is set if the header's usual field does not give it.
	ramSize func(*header) int
}

// detections has an entry for each chip that is emulated. The first that matches counts.
var detections = []detection{
	{chip: "SA-1", matches: chipsets(0x32, 0x33, 0x34, 0x35, 0x36), holdsMemory: true},
	{chip: "Super FX", matches: chipsets(0x13, 0x14, 0x15, 0x16, 0x1A), holdsMemory: true, ramSize: (*header).gsuRAMSize},
	{chip: UPD7725, matches: chipsets(0x03, 0x04, 0x05, 0x06)},
	{chip: UPD96050, matches: custom("ST010 or ST011"), ramSize: func(*header) int { return 4 * kib }}, // inside the chip
	{chip: Cx4, matches: custom(Cx4), holdsMemory: true},
	{chip: "S-DD1", matches: chipsets(0x43, 0x44, 0x45, 0x46), holdsMemory: true},
	{chip: OBC1, matches: chipsets(0x23, 0x24, 0x25, 0x26), ramSize: func(*header) int { return 8 * kib }},
	{chip: SRTC, matches: chipsets(0x53, 0x54, 0x55, 0x56)},
	{chip: SPC7110WithClock, matches: chipsets(0xF9), holdsMemory: true},
	{chip: "SPC7110", matches: custom("SPC7110"), holdsMemory: true},
}

// chipsets matches any of these values of the chipset byte, $FFD6.
func chipsets(values ...byte) func(*header) bool {
	return func(h *header) bool { return slices.Contains(values, h.bytes[fieldChipset]) }
}

// custom matches a header whose chipset and subtype say this to customChip.
func custom(name string) func(*header) bool {
	return func(h *header) bool { return chipsets(0xF3, 0xF4, 0xF5, 0xF6)(h) && h.customChip() == name }
}

// EmulatedChips names the chips that a Board may have.
func EmulatedChips() (names []string) {
	for _, d := range detections {
		names = append(names, d.chip)
	}
	return names
}

// adaptors have the chipset byte of a plain cartridge, and are known by their game codes.
var adaptors = map[string]string{"042J": "Super Game Boy 2", "XBND": "XBAND modem", "MENU": "Nintendo Power flash cartridge's mapper"}

// romRAMAndBattery is the highest chipset byte of a cartridge without a chip.
const romRAMAndBattery = 0x02

// board works out the wiring. A chipset byte that no cartridge has is taken as no chip.
func (h *header) board(romSize int) (board Board, ramSize int, err error) {
	board, ramSize = Board{Layout: h.layout}, h.ramSize()
	if _, valid := h.mapMode(); !valid {
		return board, ramSize, nil
	}
	if adaptor, ok := adaptors[h.gameCode()]; ok {
		return board, ramSize, unsupported(adaptor)
	}
	if board.Layout == LoROM && h.hasPackSlot() && romSize > 2*mib && h.bytes[fieldChipset] <= romRAMAndBattery {
		board.Layout = SlotLoROM
	}
	for _, d := range detections {
		if !d.matches(h) {
			continue
		}
		if board.Chip = d.chip; d.holdsMemory {
			board.Layout = ThroughChip
		}
		if d.ramSize != nil {
			ramSize = d.ramSize(h)
		}
		return board, ramSize, nil
	}
	if chip := h.otherChip(); chip != "" {
		err = unsupported(chip)
	}
	return board, ramSize, err
}

// otherChip names the chip, if any, of a header that no detection matches.
func (h *header) otherChip() string {
	switch h.bytes[fieldChipset] {
	case 0xE3:
		return "Super Game Boy"
	case 0xE5:
		return "Satellaview (BS-X)"
	case 0xF3, 0xF4, 0xF5, 0xF6, 0xF9:
		return h.customChip() + " coprocessor"
	}
	return ""
}

func (h *header) customChip() string {
	switch chipset, subtype := h.bytes[fieldChipset], h.bytes[fieldSubtype]; {
	case chipset == 0xF3 || subtype == 0x10:
		return Cx4
	case chipset == 0xF6 || subtype == 0x01:
		return "ST010 or ST011"
	case subtype == 0x02:
		return "ST018"
	case subtype != 0:
		return fmt.Sprintf("unknown type $%02X of", subtype)
	}
	return "SPC7110"
}

func unsupported(chip string) error {
	return fmt.Errorf("the cartridge needs the %s, which is not emulated; --core can run it in a libretro core", chip)
}

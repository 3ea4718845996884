package cart

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// The chips that have a ROM of their own, as Board.Chip names them.
const (
	UPD7725  = "uPD7725"
	UPD96050 = "uPD96050"
	Cx4      = "Cx4"
)

// Firmware is the two ROMs inside a uPD7725 or a uPD96050.
type Firmware struct {
	Program []uint32
	Data    []uint16
	// Name is the chip that it makes, such as "DSP-1B", or empty if it is none that was sold.
	Name string
	// Hz is the rate of that chip's instructions.
	Hz int64
	// SHA256 is of the usual file, whichever was read: the program and then the data, little-endian.
	SHA256 [32]byte
	// Files are those that it was read from, unless that is the ROM's.
	Files []string
}

// romShape is the number of words in a chip's two ROMs.
type romShape struct{ program, data int }

var romShapes = map[string]romShape{UPD7725: {2048, 1024}, UPD96050: {16384, 2048}}

// The bytes that a file has for an instruction. The oldest dumps add one.
const packedWidth, paddedWidth = 3, 4

func (s romShape) fileSize(width int) int { return width*s.program + 2*s.data }

func (s romShape) fits(size int) bool {
	return size == s.fileSize(packedWidth) || size == s.fileSize(paddedWidth)
}

// product is a chip that was sold.
type product struct {
	name, chip string
	// file begins the usual names of its firmware.
	file string
	hz   int64
	// programSHA256 is the start of the hash of the little-endian program, from higan's manual.
	programSHA256 string
}

const dspHz = 7_600_000

var (
	dsp1  = &product{"DSP-1", UPD7725, "dsp1", dspHz, "269584b347a22953"}
	dsp1b = &product{"DSP-1B", UPD7725, "dsp1b", dspHz, "2eccb54a8f893749"}
	dsp2  = &product{"DSP-2", UPD7725, "dsp2", dspHz, "62a2ef8d2d7db638"}
	dsp3  = &product{"DSP-3", UPD7725, "dsp3", dspHz, "aea7b622e7c1de34"}
	dsp4  = &product{"DSP-4", UPD7725, "dsp4", dspHz, "89b1826e6038be3a"}
	st010 = &product{"ST010", UPD96050, "st010", 11_000_000, "2c1f74bb5f466d81"}
	st011 = &product{"ST011", UPD96050, "st011", 15_000_000, "d90a5cda380e81cb"}

	products = []*product{dsp1, dsp1b, dsp2, dsp3, dsp4, st010, st011}
)

// likelyProducts are the chips that the game would run on, best first. A header does not
// tell them apart, but each except the DSP-1 was made for one game. sure says that the title is known.
func (im *Image) likelyProducts() (likely []*product, sure bool) {
	titled := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(strings.ToUpper(im.Title), start) })
	}
	switch {
	case im.Board.Chip == UPD96050 && titled("2DAN MORITA"):
		return []*product{st011}, true
	case im.Board.Chip == UPD96050:
		return []*product{st010}, titled("F1 ROC", "EXHAUST HEAT")
	case titled("DUNGEON MASTER"):
		return []*product{dsp2}, true
	case titled("SDｶﾞﾝﾀﾞﾑ", "SD ｶﾞﾝﾀﾞﾑ"):
		return []*product{dsp3}, true
	case titled("TOP GEAR 3000", "PLANETS CHAMP"):
		return []*product{dsp4}, true
	case titled("PILOTWINGS"): // its demonstration relies on a fault that the DSP-1B mends
		return []*product{dsp1, dsp1b}, true
	}
	return []*product{dsp1b, dsp1}, titled("SUPER MARIO KART")
}

// NeedsFirmware reports whether the board's chip runs a program that the user must supply.
func (im *Image) NeedsFirmware() bool { return romShapes[im.Board.Chip] != romShape{} }

// setFirmware takes the contents of a firmware file, in any of its layouts.
func (im *Image) setFirmware(file []byte) error {
	shape := romShapes[im.Board.Chip]
	likely, sure := im.likelyProducts()
	if !shape.fits(len(file)) {
		return fmt.Errorf("it has %d bytes, but the firmware of the %s has %d: %d of program and then %d of data", len(file),
			likely[0].name, shape.fileSize(packedWidth), packedWidth*shape.program, 2*shape.data)
	}
	firmware, known := decodeFirmware(file, shape)
	switch {
	case slices.Min(firmware.Program) == slices.Max(firmware.Program):
		return fmt.Errorf("it is blank, and not the firmware of the %s", likely[0].name)
	case known == nil:
		firmware.Hz = likely[0].hz
	case sure && !slices.Contains(likely, known):
		return fmt.Errorf("it is the firmware of the %s, but %s needs that of the %s", known.name, im.Title, likely[0].name)
	default:
		firmware.Name, firmware.Hz = known.name, known.hz
	}
	im.Firmware = firmware
	return nil
}

// decodeFirmware reads a file that fits the shape, and says which product it is of, if any.
func decodeFirmware(file []byte, shape romShape) (*Firmware, *product) {
	width := (len(file) - 2*shape.data) / shape.program
	usual := make([]byte, 0, shape.fileSize(packedWidth))
	swap := width == paddedWidth || isBigEndian(file)
	add := func(word []byte) {
		if usual = append(usual, word...); swap {
			slices.Reverse(usual[len(usual)-len(word):])
		}
	}
	for word := range slices.Chunk(file[:width*shape.program], width) {
		add(word[:packedWidth])
	}
	for word := range slices.Chunk(file[width*shape.program:], 2) {
		add(word)
	}

	firmware := &Firmware{SHA256: sha256.Sum256(usual)}
	program, data := usual[:packedWidth*shape.program], usual[packedWidth*shape.program:]
	for word := range slices.Chunk(program, packedWidth) {
		firmware.Program = append(firmware.Program, uint32(word[0])|uint32(word[1])<<8|uint32(word[2])<<16)
	}
	for word := range slices.Chunk(data, 2) {
		firmware.Data = append(firmware.Data, binary.LittleEndian.Uint16(word))
	}
	sum := sha256.Sum256(program)
	if i := slices.IndexFunc(products, func(p *product) bool { return strings.HasPrefix(hex.EncodeToString(sum[:]), p.programSHA256) }); i >= 0 {
		return firmware, products[i]
	}
	return firmware, nil
}

// isBigEndian is fullsnes's test: each firmware that was sold waits for the console,
// with a JRQM to itself, in one of its first four instructions.
func isBigEndian(file []byte) bool {
	for pc := range byte(4) {
		if [3]byte(file[packedWidth*pc:]) == [3]byte{0x97, 0xC0, pc << 2} {
			return true
		}
	}
	return false
}

// cutFirmware takes off a chip's ROM that follows the dump. Dumps come in whole
// banks, with or without a copier's header, so the file's size shows one.
func cutFirmware(file []byte) (dump, firmware []byte) {
	const bank, cx4DataROM = 32 * kib, 3 * kib
	small, large := romShapes[UPD7725], romShapes[UPD96050]
	for _, tail := range []struct {
		chip string
		size int
	}{
		{UPD7725, small.fileSize(packedWidth)}, {UPD7725, small.fileSize(paddedWidth)},
		{UPD96050, large.fileSize(packedWidth)}, {UPD96050, large.fileSize(paddedWidth)},
		{Cx4, cx4DataROM},
	} {
		size := len(file) - tail.size
		if size < bank || size%bank != 0 && size%bank != copierHeaderSize {
			continue
		}
		_, h, _ := findHeader(file[:size])
		if board, _, _ := h.board(size); board.Chip == tail.chip {
			return file[:size], file[size:]
		}
	}
	return file, nil
}

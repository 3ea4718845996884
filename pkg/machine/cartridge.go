package machine

import (
	"crypto/sha1"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// Cartridge is a loaded ROM. It never changes, so any number of machines may share one.
type Cartridge struct {
	image  *cart.Image
	sha256 [32]byte
}

func newCartridge(image *cart.Image) *Cartridge {
	c := &Cartridge{image: image}
	c.sha256 = sha256.Sum256(c.dump())
	return c
}

// ErrNoFirmware is wrapped by the error for a cartridge with a DSP-1 to DSP-4, an
// ST010 or an ST011 whose firmware was not found. That error names the file, and where it was sought.
var ErrNoFirmware = cart.ErrNoFirmware

// OpenCartridge loads the file at path, as ParseCartridge does. It also seeks
// firmware in that file's folder, under its usual names, such as dsp1b.rom.
func OpenCartridge(path string) (*Cartridge, error) { return cartridgeOf(cart.Open(path)) }

// OpenCartridgeWithFirmware is OpenCartridge with the firmware in a file, a zip archive or a folder
// of its own. An empty path names none. A cartridge that needs no firmware ignores it.
func OpenCartridgeWithFirmware(path, firmwarePath string) (*Cartridge, error) {
	return cartridgeOf(cart.OpenWithFirmware(path, firmwarePath))
}

// ParseCartridge loads a ROM of up to 16 MiB, with or without a copier's header, or a
// zip archive that holds one. Firmware may follow the ROM, or be in the archive.
// It refuses a cartridge with a chip that is not emulated. It does not keep file.
func ParseCartridge(file []byte) (*Cartridge, error) { return cartridgeOf(cart.Parse(file)) }

// ParseCartridgeWithFirmware is ParseCartridge with the contents of the firmware's own file, unless that is nil.
func ParseCartridgeWithFirmware(file, firmware []byte) (*Cartridge, error) {
	return cartridgeOf(cart.ParseWithFirmware(file, firmware))
}

// UnpackROM is the ROM of what ParseCartridge takes, without the need for its firmware.
func UnpackROM(file []byte) ([]byte, error) { return cart.Dump(file) }

func cartridgeOf(image *cart.Image, err error) (*Cartridge, error) {
	if err != nil {
		return nil, err
	}
	return newCartridge(image), nil
}

// FirmwareSHA256 is the hash of the chip's firmware as its usual file, however it
// was kept. ok is false if the cartridge needs none.
func (c *Cartridge) FirmwareSHA256() (sum [32]byte, ok bool) {
	if c.image.Firmware == nil {
		return sum, false
	}
	return c.image.Firmware.SHA256, true
}

// FirmwareFiles are the paths that the firmware was read from, unless it came with the ROM.
func (c *Cartridge) FirmwareFiles() []string {
	if c.image.Firmware == nil {
		return nil
	}
	return slices.Clone(c.image.Firmware.Files)
}

// Title is the name in the cartridge's header. It may be empty.
func (c *Cartridge) Title() string { return c.image.Title }

// Region is the television standard of the country in the header.
func (c *Cartridge) Region() clock.Region { return c.image.Region }

// Board is "LoROM", "HiROM", "ExLoROM", "ExHiROM", a chip through which the
// console reaches the ROM, such as "SA-1", or both, as in "HiROM with DSP-1B".
func (c *Cartridge) Board() string {
	board := c.image.Board
	if firmware := c.image.Firmware; firmware != nil && firmware.Name != "" {
		board.Chip = firmware.Name
	}
	return board.String()
}

// Note says what had to be assumed about a doubtful header or firmware file, and is empty for sound ones.
func (c *Cartridge) Note() string {
	firmware := c.image.Firmware
	if firmware == nil || firmware.Name != "" || len(firmware.Files) == 0 {
		return c.image.Note
	}
	doubt := firmware.Files[0] + " is no firmware that a chip was sold with: it runs as it is, so unless it is your own, it is damaged"
	return strings.TrimPrefix(c.image.Note+"; "+doubt, "; ")
}

// RAMSize is the number of bytes of RAM on the cartridge.
func (c *Cartridge) RAMSize() int { return c.image.RAMSize }

// ROM returns a copy of the ROM alone: unpacked, and without a copier's header or firmware.
func (c *Cartridge) ROM() []byte { return append([]byte(nil), c.dump()...) }

// SHA256 is the hash of ROM, so it does not depend on how the file was kept.
func (c *Cartridge) SHA256() [32]byte { return c.sha256 }

// SHA1 is the hash of ROM by which movie files and ROM catalogues name a game.
func (c *Cartridge) SHA1() [20]byte { return sha1.Sum(c.dump()) }

func (c *Cartridge) dump() []byte { return c.image.ROM[:c.image.DumpSize] }

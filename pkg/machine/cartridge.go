package machine

import (
	"crypto/sha1"
	"crypto/sha256"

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

// OpenCartridge loads the file at path, as ParseCartridge does.
func OpenCartridge(path string) (*Cartridge, error) {
	image, err := cart.Open(path)
	if err != nil {
		return nil, err
	}
	return newCartridge(image), nil
}

// ParseCartridge loads a ROM of up to 16 MiB, with or without a copier's
// header, or a zip archive that holds one. It refuses a cartridge with a
// coprocessor other than the SA-1 or the Super FX. It does not keep file.
func ParseCartridge(file []byte) (*Cartridge, error) {
	image, err := cart.Parse(file)
	if err != nil {
		return nil, err
	}
	return newCartridge(image), nil
}

// Title is the name in the cartridge's header. It may be empty.
func (c *Cartridge) Title() string { return c.image.Title }

// Region is the television standard of the country in the header.
func (c *Cartridge) Region() clock.Region { return c.image.Region }

// Board is "LoROM", "HiROM", "ExLoROM", "ExHiROM", "SA-1" or "Super FX".
func (c *Cartridge) Board() string { return c.image.Board.String() }

// Note says what had to be assumed about a doubtful header, and is empty for a sound one.
func (c *Cartridge) Note() string { return c.image.Note }

// RAMSize is the number of bytes of RAM on the cartridge.
func (c *Cartridge) RAMSize() int { return c.image.RAMSize }

// ROM returns a copy of the ROM alone: unpacked, and without a copier's header.
func (c *Cartridge) ROM() []byte { return append([]byte(nil), c.dump()...) }

// SHA256 is the hash of ROM, so it does not depend on how the file was kept.
func (c *Cartridge) SHA256() [32]byte { return c.sha256 }

// SHA1 is the hash of ROM by which movie files and ROM catalogues name a game.
func (c *Cartridge) SHA1() [20]byte { return sha1.Sum(c.dump()) }

func (c *Cartridge) dump() []byte { return c.image.ROM[:c.image.DumpSize] }

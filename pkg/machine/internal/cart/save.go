package cart

import (
	"bytes"
	"errors"
	"fmt"
)

// NewRAM is the cartridge's RAM at power-on: a battery save, and then zeros.
// Flash cartridges and dumpers write saves of a fixed size, so one may be
// longer than the RAM if the excess is a single byte or the RAM itself, repeated.
func (im *Image) NewRAM(save []byte) ([]byte, error) {
	ram := make([]byte, im.RAMSize)
	excess := save[copy(ram, save):]
	switch {
	case len(excess) == 0:
	case len(ram) == 0:
		return nil, errors.New("the cartridge has no RAM for a battery save: check that the save belongs to this game")
	case !bytes.HasPrefix(excess, excess[1:]) && !bytes.HasPrefix(save, excess):
		return nil, fmt.Errorf("the battery save has %d bytes but the cartridge has %d of RAM: check that it belongs to this game",
			len(save), len(ram))
	}
	return ram, nil
}

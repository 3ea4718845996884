package cart

import (
	"bytes"
	"errors"
	"fmt"
)

// LoadSave copies a battery save to the start of the cartridge's RAM.
// Flash cartridges and dumpers write saves of a fixed size, so one may be
// longer than the RAM if the excess is a single byte or the RAM itself, repeated.
func LoadSave(ram, save []byte) error {
	excess := save[copy(ram, save):]
	switch {
	case len(excess) == 0:
	case len(ram) == 0:
		return errors.New("the cartridge has no RAM for a battery save: check that the save belongs to this game")
	case !bytes.HasPrefix(excess, excess[1:]) && !bytes.HasPrefix(save, excess):
		return fmt.Errorf("the battery save has %d bytes but the cartridge has %d of RAM: check that it belongs to this game",
			len(save), len(ram))
	}
	return nil
}

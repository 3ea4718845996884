package input

import (
	"errors"
	"fmt"
	"slices"
)

// The presses are all that a netcode run needs, so a movie plays even when the
// rest of it cannot be honoured. These say what was left out.
const (
	savestateWarning = "the movie starts from another emulator's savestate, which is not used: the presses play, but will not do the same things"
	saveRAMWarning   = "the movie starts with saved games in the cartridge, and that battery save is not used: give it with --sram"
)

// omissions counts what a movie holds that ordinary pads cannot play.
type omissions struct {
	subframes, delayedResets, extraButtons, extraPads int
	devices                                           []string
}

func (o *omissions) addDevice(name string) {
	// Two ports take two devices, so any more are the noise of a damaged file.
	if len(o.devices) < 2 && !slices.Contains(o.devices, name) {
		o.devices = append(o.devices, name)
	}
}

// errNoPad is for a movie that has only other devices.
func (o *omissions) errNoPad() error {
	if len(o.devices) == 0 {
		return errors.New("the movie records no pad")
	}
	return fmt.Errorf("the movie uses another device (%.40s) and no pad, and only pads are emulated", o.devices[0])
}

func (o *omissions) warn(r *Recording) {
	for _, device := range o.devices {
		r.warnf("the movie uses another device (%.40s), which is left out: only its pads play", device)
	}
	report := func(count int, format string) {
		if count > 0 {
			r.warnf(format, count)
		}
	}
	report(o.subframes, "the movie has sub-frame input, and the pads here change once a frame: lines left out: %d")
	report(o.delayedResets, "the movie resets within a frame, and here a reset comes at the frame's start: resets moved: %d")
	report(o.extraButtons, "the movie presses buttons that an ordinary pad lacks: presses left out: %d")
	report(o.extraPads, "the movie uses more than two pads on Y cables, or more than multitaps hold: presses left out: %d")
}

package host

import "github.com/snesbench/snesbench/internal/pad"

const (
	deviceJoypad = 1
	// deviceMask leaves the base class of a device.
	deviceMask = 0xff
	// joypadMask is the button number that asks for all of them at once.
	joypadMask = 256
	joypadBits = 16
	// ports are as libretro counts them: one for each pad, on a multitap or not.
	ports = pad.MaxPlayers
)

// pads are in libretro's order, which is that of an input word reversed. They
// are global, like the core, so that assembly can read them.
var pads [ports]uint16

// inputState is retro_input_state_t.
func inputState(port, device, _, id uint32) uintptr {
	switch {
	case port >= ports || device&deviceMask != deviceJoypad:
	case id == joypadMask:
		return uintptr(pads[port])
	case id < joypadBits:
		return uintptr(pads[port] >> id & 1)
	}
	return 0
}

// The addresses of C functions in assembly, where there are any. A core may ask
// for 24 buttons a frame, and so many calls into Go cost 2% of a frame of Snes9x.
var nativeInputState, nativeInputPoll uintptr

func connectPads(c *core) {
	if nativeInputState == 0 {
		nativeInputState, nativeInputPoll = callback(inputState), callback(func() uintptr { return 0 })
	}
	c.setInputPoll(nativeInputPoll)
	c.setInputState(nativeInputState)
}

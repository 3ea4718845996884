package host

import (
	"fmt"
	"regexp"
	"slices"
	"unsafe"
)

const (
	consolePorts = 2
	// oneTapPlayers are a pad in port 1 and four on a multitap in port 2.
	oneTapPlayers = 5
)

// controllerInfo is retro_controller_info: the devices that one port takes.
type controllerInfo struct {
	types *controllerDescription
	count uint32
}

// controllerDescription is retro_controller_description.
type controllerDescription struct {
	name   *byte
	device uint32
}

// multitaps has, for each port that a core declares, the device that is a multitap, or 0.
type multitaps []uint32

// libretro gives a multitap no number, so it is known by its name.
var multitapName = regexp.MustCompile(`(?i)multi[ -]?tap`)

// readMultitaps reads a list that ends with an empty entry.
func readMultitaps(info *controllerInfo) (taps multitaps) {
	for ; info.types != nil; info = (*controllerInfo)(unsafe.Add(unsafe.Pointer(info), unsafe.Sizeof(*info))) {
		var tap uint32
		for _, kind := range unsafe.Slice(info.types, info.count) {
			if tap == 0 && kind.device&deviceMask == deviceJoypad && multitapName.MatchString(goString(kind.name)) {
				tap = kind.device
			}
		}
		if taps = append(taps, tap); len(taps) == ports {
			break
		}
	}
	return taps
}

// devices chooses what goes into each port, as the built-in SNES does where the core allows.
func (taps multitaps) devices(players int, twoPorts bool) ([]uint32, error) {
	var tap [consolePorts]uint32
	copy(tap[:], taps)
	switch {
	case players <= consolePorts:
		return []uint32{deviceJoypad, deviceJoypad}, nil
	case tap[1] != 0 && players <= oneTapPlayers:
		return []uint32{deviceJoypad, tap[1]}, nil
	case tap[1] != 0 && tap[0] != 0:
		return tap[:], nil
	case tap[1] != 0:
		return nil, fmt.Errorf("has a multitap for port 2 alone, so it takes up to %d players, not %d", oneTapPlayers, players)
	case !twoPorts && len(taps) >= players:
		return slices.Repeat([]uint32{deviceJoypad}, players), nil
	case !twoPorts && len(taps) > consolePorts:
		return nil, fmt.Errorf("has no multitap, so it takes up to %d players, not %d", len(taps), players)
	}
	return nil, fmt.Errorf("has no multitap, so it takes two players, not %d", players)
}

// inputDescriptor is retro_input_descriptor: one button that the core reads.
type inputDescriptor struct {
	port, device, index, id uint32
	name                    *byte
}

// countPads reads a list that ends with a nameless entry. Snes9x 1.63 accepts a
// second multitap but heeds only five pads, and this list alone shows that.
func countPads(button *inputDescriptor) (pads int) {
	for ; button.name != nil; button = (*inputDescriptor)(unsafe.Add(unsafe.Pointer(button), unsafe.Sizeof(*button))) {
		pads = max(pads, int(min(button.port, ports))+1)
	}
	return pads
}

// tappedInputState is inputState for more than two players. Snes9x gives each pad
// of a multitap a port of its own. Other cores name the multitap, and the pad by its index.
func (h *host) tappedInputState(port, device, index, id uint32) uintptr {
	const sockets = oneTapPlayers - 1
	if device != deviceJoypad && port < consolePorts && int(port) < len(h.taps) && device == h.taps[port] {
		if index >= sockets {
			return 0
		}
		if port > 0 && h.setup.Players > oneTapPlayers {
			port = sockets
		}
		port += index
	}
	if port < ports && device&deviceMask == deviceJoypad {
		h.askedPads |= 1 << port
	}
	return inputState(port, device, index, id)
}

//go:build amd64 && (linux || darwin) && !nocores

package host

import "testing"

func TestAssemblyReadsPadsAsGoDoes(t *testing.T) {
	var native func(port, device, index, id uint32) uintptr
	bindAddress(&native, nativeInputState)
	pads = [ports]uint16{0x0a35, 0x85c2, 7: 0x1234}
	for port := range uint32(ports + 2) {
		for _, device := range []uint32{0, deviceJoypad, 5, 0x100 | deviceJoypad} {
			for id := range uint32(300) {
				if got, want := native(port, device, 0, id), inputState(port, device, 0, id); got != want {
					t.Fatalf("port %d, device %#x, id %d: %#x, want %#x", port, device, id, got, want)
				}
			}
		}
	}
}

package machine

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// The pads that console-checks.s expects, and a bound on any cartridge's checks.
const (
	checkPad1, checkPad2 = 0x9050, 0x60a0
	checkFrames          = 200
)

// grownROM reads a cartridge of testdata/cartridges, and gives it the size and
// the numbered chunks that cartridge.inc describes.
func grownROM(t testing.TB, name string) []byte {
	t.Helper()
	const chunkSize, tag = 32 << 10, 0x7fa0
	code, err := os.ReadFile(filepath.Join("testdata", "cartridges", name+".sfc"))
	if err != nil {
		t.Fatal(err)
	}
	home, chunks := binary.LittleEndian.Uint16(code[tag:]), binary.LittleEndian.Uint16(code[tag+2:])
	rom := make([]byte, int(chunks)*chunkSize)
	copy(rom[int(home)*chunkSize:], code[:chunkSize])
	for chunk := range chunks {
		binary.LittleEndian.PutUint16(rom[int(chunk)*chunkSize+tag:], chunk)
	}
	return append(rom, code[chunkSize:]...) // any firmware
}

func testCartridge(t testing.TB, name string) *Cartridge {
	t.Helper()
	return parsed(t, grownROM(t, name))
}

var checkCartridges = []struct{ name, board string }{
	{"board0-checks", "LoROM"}, {"board1-checks", "LoROM"}, {"board2-checks", "LoROM"},
	{"board3-checks", "HiROM"}, {"board4-checks", "ExHiROM"}, {"board5-checks", "HiROM"},
	{"board6-checks", "ExLoROM"}, {"console-checks", "LoROM"}, {"gsu-checks", "Super FX"}, {"sa1-checks", "SA-1"},
}

// readChecks finds the log that checks.inc describes. total is 0 until the cartridge has finished.
func readChecks(memory []byte) (total int, failures []string) {
	_, log, finished := bytes.Cut(memory, []byte("CHECKED!"))
	if !finished {
		return 0, nil
	}
	for log = log[2:][:binary.LittleEndian.Uint16(log)]; len(log) > 0; total++ {
		got, want := binary.LittleEndian.Uint16(log), binary.LittleEndian.Uint16(log[2:])
		var name []byte
		if name, log, _ = bytes.Cut(log[4:], []byte{0}); got != want {
			failures = append(failures, fmt.Sprintf("%s: got $%04X, want $%04X", name, got, want))
		}
	}
	return total, failures
}

func TestCheckCartridges(t *testing.T) {
	for _, c := range checkCartridges {
		t.Run(c.name, func(t *testing.T) {
			cartridge := testCartridge(t, c.name)
			if cartridge.Board() != c.board {
				t.Fatalf("it loads as %s", cartridge.Board())
			}
			m := newModes(t, cartridge, Options{})
			for range checkFrames {
				m.run(t, 1, checkPad1, checkPad2)
				if total, failures := readChecks(m.wram()); total > 0 {
					for _, failure := range failures {
						t.Error(failure)
					}
					return
				}
			}
			t.Error("it did not finish")
		})
	}
}

// This only reports, since other emulators have faults of their own.
func TestCheckCartridgesOnAnotherEmulator(t *testing.T) {
	core := probe.FindCore(t)
	for _, c := range checkCartridges {
		memory := core.Run(t, grownROM(t, c.name), checkFrames, fmt.Sprintf("hold=%x,%x", checkPad1, checkPad2))
		total, failures := readChecks(memory)
		t.Logf("%s: %d of %d pass\n%s", c.name, total-len(failures), total, strings.Join(failures, "\n"))
	}
}

var busyCartridges = []string{"sa1-swarm", "sa1-duet", "gsu-zoom", "dsp-series", "st010-series", "cx4-warp"}

// After a misprediction and a rollback, a machine is where one that never guessed is.
func TestBusyCoprocessorsRollBack(t *testing.T) {
	for _, name := range busyCartridges {
		t.Run(name, func(t *testing.T) {
			cartridge := testCartridge(t, name)
			m, peer := newModes(t, cartridge, Options{}), powerOn(t, cartridge, Options{})
			confirmed := peer.NewSnapshot()
			const frames, startUp = 14, 6
			for frame := range uint16(frames) {
				p1, p2 := frame<<8, frame<<4
				m.run(t, 1, p1, p2)
				for range 3 {
					peer.RunSilentFrame(^p1&padButtons, p2)
				}
				if frame >= startUp && bytes.Equal(peer.bus.sram, m.fast.bus.sram) && bytes.Equal(peer.bus.ppu.VRAM(), m.fast.bus.ppu.VRAM()) {
					t.Fatalf("frame %d: the pads do not reach the chip", frame)
				}
				peer.Load(confirmed)
				peer.RunSilentFrame(p1, p2)
				if peer.Save(confirmed); peer.Checksum() != m.fast.Checksum() {
					t.Fatalf("frame %d differs after a rollback", frame)
				}
			}
			if drawn := m.wram()[0]; drawn < frames-startUp {
				t.Errorf("the chip drew %d pictures in %d frames", drawn, frames)
			}
			if allocations := testing.AllocsPerRun(3, func() { peer.RunFrame(0, 0) }); allocations != 0 {
				t.Errorf("%v allocations in a frame", allocations)
			}
		})
	}
}

func TestHashesLeaveOutTheCopierHeader(t *testing.T) {
	rom := append(grownROM(t, "console-checks"), 1, 2, 3)
	path := filepath.Join(t.TempDir(), "game.smc")
	if err := os.WriteFile(path, slices.Concat(make([]byte, 512), rom), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := OpenCartridge(path)
	if err != nil {
		t.Fatal(err)
	}
	if c.SHA256() != sha256.Sum256(rom) || c.SHA1() != sha1.Sum(rom) || !bytes.Equal(c.ROM(), rom) || c.Title() != "CONSOLE CHECKS" {
		t.Errorf("%q has SHA-256 %x", c.Title(), c.SHA256())
	}
}

func BenchmarkCoprocessors(b *testing.B) {
	for _, name := range busyCartridges {
		b.Run(name, func(b *testing.B) {
			m := powerOn(b, testCartridge(b, name), Options{})
			for b.Loop() {
				m.RunSilentFrame(checkPad1, checkPad2)
			}
		})
	}
}

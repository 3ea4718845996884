package probe

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Compare describes each case in which two logs disagree.
func (c *Cartridge) Compare(ours, theirs []byte) (differences []string) {
	evened := slices.Clone(theirs)
	for _, at := range c.counts {
		a, b := int(binary.LittleEndian.Uint16(ours[at:])), int(binary.LittleEndian.Uint16(theirs[at:]))
		if max(a-b, b-a) <= 1 {
			copy(evened[at:], ours[at:at+2])
		}
	}
	for i, one := range c.cases {
		end := c.logged
		if i+1 < len(c.cases) {
			end = c.cases[i+1].from
		}
		if !bytes.Equal(ours[one.from:end], evened[one.from:end]) {
			differences = append(differences, fmt.Sprintf("%s\n  ours %x\ntheirs %x", one.name, ours[one.from:end], theirs[one.from:end]))
		}
	}
	return differences
}

// Digest stands for a log, without what Time logged.
func (c *Cartridge) Digest(log []byte) string {
	exact := slices.Clone(log)
	for _, at := range c.counts {
		clear(exact[at : at+2])
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(exact))
}

// Core is another emulator, as a black box.
type Core struct {
	refrun, path string
	options      []string
}

// FindCore takes the core from the environment, or skips the test.
func FindCore(t testing.TB) Core {
	t.Helper()
	core := Core{os.Getenv("SNESBENCH_REFRUN"), os.Getenv("SNESBENCH_CORE"), strings.Fields(os.Getenv("SNESBENCH_CORE_OPTIONS"))}
	if core.path == "" || core.refrun == "" {
		t.Skip("skipped: it needs SNESBENCH_CORE, and in SNESBENCH_REFRUN a build of tools/refrun.c")
	}
	return core
}

// Run plays a ROM file with more of refrun's options, and gives the core's state at the end.
func (c Core) Run(t testing.TB, file []byte, frames int, options ...string) []byte {
	t.Helper()
	folder := t.TempDir()
	rom, state := filepath.Join(folder, "probe.sfc"), filepath.Join(folder, "state")
	if err := os.WriteFile(rom, file, 0o600); err != nil {
		t.Fatal(err)
	}
	args := slices.Concat([]string{c.path, rom, strconv.Itoa(frames), "state=" + state}, options, c.options)
	command := exec.CommandContext(t.Context(), c.refrun, args...)
	command.Dir = folder // where a core writes its battery save
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", c.path, err, output)
	}
	memory, err := os.ReadFile(state)
	if err != nil {
		t.Fatal(err)
	}
	return memory
}

package conformance

import (
	"encoding/binary"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine"
)

// quickFrames is the longest row outside tier core that the ordinary test run includes.
const quickFrames = 300

// TestROMs runs each row of the table. With SNESBENCH_PICTURES set to a folder,
// it leaves each row's last picture there.
func TestROMs(t *testing.T) {
	for _, r := range readTable(t) {
		t.Run(r.tier+"/"+r.name, func(t *testing.T) {
			if r.tier != "core" && r.frames > quickFrames {
				fixtures.SkipUnlessLong(t)
			}
			t.Parallel()
			defer scores.record(t, r)
			m := r.start(t, machine.Options{})
			r.run(t, m)
			if folder := os.Getenv("SNESBENCH_PICTURES"); folder != "" {
				savePicture(t, m, filepath.Join(folder, r.name+".png"))
			}
		})
	}
}

func (r row) run(t *testing.T, m *machine.Machine) {
	pads := r.pads(t)
	shows := func() bool { return strings.Contains(r.expect, fmt.Sprintf("%08x", m.Picture().CRC())) }
	for frame := range r.frames {
		const fields = 2 // an interlaced picture takes two frames
		if r.check != "seen" && frame < r.frames-fields {
			m.RunPads(pads(frame), false)
			continue
		}
		if m.RunPads(pads(frame), true); r.check == "seen" && shows() {
			return
		}
	}
	wram, err := m.Memory("wram")
	if err != nil {
		t.Fatal(err)
	}
	switch r.check {
	case "wram":
		if got := fmt.Sprintf("%02x", wram[0]); got != r.expect {
			t.Errorf("work RAM starts with %s, want %s", got, r.expect)
		}
	case "acsn":
		r.checkAccuracySNES(t, wram[0xf000:])
	default:
		if !shows() {
			t.Errorf("the last picture is %08x; %s is wanted as %s", m.Picture().CRC(), r.expect, r.check)
		}
	}
}

// checkAccuracySNES reads the block of results that the suite leaves in work RAM.
func (r row) checkAccuracySNES(t *testing.T, results []byte) {
	const doneAt, done, passedAt, failedAt, verdictsAt, tests = 0x08, 0xa5, 0x0a, 0x0c, 0x20, 330
	if string(results[:4]) != "ACSN" || results[doneAt] != done {
		t.Error("the suite did not finish")
	}
	passed, failed := binary.LittleEndian.Uint16(results[passedAt:]), binary.LittleEndian.Uint16(results[failedAt:])
	if fmt.Sprint(passed) == r.expect && failed == 0 {
		return
	}
	t.Errorf("%d passed and %d failed, want %s and 0", passed, failed, r.expect)
	for i, verdict := range results[verdictsAt:][:tests] {
		if verdict != 0 && verdict%2 == 0 {
			t.Logf("test %d of SOURCE_CATALOG.tsv failed with code %d", i, verdict/2)
		}
	}
}

func savePicture(t *testing.T, m *machine.Machine, path string) {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, m.Picture().Image()); err != nil {
		t.Fatal(err)
	}
}

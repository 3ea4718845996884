package sim_test

import (
	"errors"
	"hash/crc32"
	"image/color"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/arena"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestBothPixelFormatsGiveOneImageAndCRC(t *testing.T) {
	want := crc32.ChecksumIEEE([]byte{0x1f, 0x00, 0x00, 0x7e})
	for _, p := range []sim.Picture{
		{Width: 1, Height: 2, BGR555: []uint16{0x001f, 0x7e00}},
		{Width: 1, Height: 2, RGB888: []uint32{0xff0000, 0x0084ff}},
	} {
		img := p.Clone().Image()
		if p.CRC() != want || img.RGBAAt(0, 0) != (color.RGBA{255, 0, 0, 255}) || img.RGBAAt(0, 1) != (color.RGBA{0, 0x84, 255, 255}) {
			t.Errorf("%+v: CRC %08x, pixels %v", p, p.CRC(), img.Pix)
		}
	}
}

func TestParseFault(t *testing.T) {
	got, err := sim.ParseFault("Frame=7, field=WRAM.data[0x12]")
	want := sim.Fault{Peer: 2, Frame: 7, Field: "wram.data[0x12]"}
	if again, _ := sim.ParseFault(got.String()); err != nil || got != want || again != want {
		t.Errorf("%v, then %v, %v", got, again, err)
	}
	for _, bad := range []string{"", "frame=1", "field=x", "frame=x,field=y", "peer=0,frame=1,field=x", "frame=-1,field=x", "frame=1,field=x,chip=cpu"} {
		if _, err := sim.ParseFault(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestAFaultComesBackAfterARollback(t *testing.T) {
	advance := rollback.Op{Kind: rollback.OpAdvance}
	probe := []rollback.Op{{Kind: rollback.OpSave, Slot: 1}, {Kind: rollback.OpChecksum, Slot: 1}}
	ops := slices.Concat(
		[]rollback.Op{advance, {Kind: rollback.OpSave}}, probe,
		[]rollback.Op{advance}, probe,
		[]rollback.Op{{Kind: rollback.OpLoad}, advance}, probe)
	var sums [2][]uint64
	for i := range sums {
		instance, err := arena.Open(clock.NTSC).NewPeer(i+1, &sim.Fault{Peer: 2, Frame: 2, Field: "match.random"})
		if err != nil {
			t.Fatal(err)
		}
		if sums[i], err = sim.Batch(instance).Run(ops, nil); err != nil {
			t.Fatal(err)
		}
	}
	if clean, faulty := sums[0], sums[1]; clean[0] != faulty[0] || clean[1] == faulty[1] || faulty[1] != faulty[2] {
		t.Errorf("checksums of frames 1, 2 and 2 again: %x", sums)
	}
}

func TestMatchNamesWhatDiffers(t *testing.T) {
	ours := sim.Description{Kind: sim.SNES, Revision: 1, ROMSHA256: "aa", Region: "ntsc"}
	for what, change := range map[string]func(*sim.Description){
		"ROM":              func(d *sim.Description) { d.ROMSHA256 = "bb" },
		"machine revision": func(d *sim.Description) { d.Revision++ },
		"region":           func(d *sim.Description) { d.Region = "pal" },
		"starting state":   func(d *sim.Description) { d.StateSHA256 = "cc" },
		"cartridge RAM":    func(d *sim.Description) { d.SRAMSHA256 = "dd" },
		"kind of game":     func(d *sim.Description) { d.Kind = sim.Arena },
	} {
		theirs := ours
		change(&theirs)
		if mismatch, ok := errors.AsType[*sim.MismatchError](ours.Match(theirs)); !ok || mismatch.What != what {
			t.Errorf("%s: %v", what, mismatch)
		}
	}
}

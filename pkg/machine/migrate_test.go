package machine

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// asRevision relabels a state file.
func asRevision(file []byte, revision uint32) []byte {
	file = slices.Clone(file)
	binary.LittleEndian.PutUint32(file[len(stateMagic)+4:], revision)
	return resealed(file)
}

func fieldsOf(t *testing.T, file []byte) map[string]state.Value {
	t.Helper()
	_, values, err := parseStateFile(file)
	if err != nil {
		t.Fatal(err)
	}
	fields := map[string]state.Value{}
	for _, v := range values {
		fields[v.Name] = v
	}
	return fields
}

// A build of revision 1 saved the sample, after 120 frames of the built-in game
// with these pads. It has a field of each kind: since added, renamed, removed and resized.
func TestAStateOfAnEarlierRevisionIsMigrated(t *testing.T) {
	const savedAt, p1, p2 = 120, 0x0100, 0x0200
	file, m := storedState(t, "game-revision1"), powerOn(t, builtInGame(t), Options{})
	if err := m.LoadStateFile(asRevision(file, Revision)); err == nil {
		t.Fatal("the sample loads without a migration")
	}
	if err := m.LoadStateFile(file); err != nil {
		t.Fatal(err)
	}
	loaded := fieldsOf(t, stateFileOf(t, m))
	for name, old := range fieldsOf(t, file) {
		switch now, kept := loaded[strings.Replace(name, "spc700.regs.", "spc700.", 1)]; name {
		case "ppu.mosaic_line":
			if kept {
				t.Errorf("%s is still there", name)
			}
		case "io.dma.paused":
			if now.Width == old.Width || now.At(0) != old.At(0) {
				t.Errorf("%+v became %+v", old, now)
			}
		default:
			if !bytes.Equal(now.Data, old.Data) {
				t.Errorf("%s was lost", name)
			}
		}
	}

	unbroken := powerOn(t, builtInGame(t), Options{})
	for range savedAt {
		unbroken.RunSilentFrame(p1, p2)
	}
	for range 30 {
		m.RunFrame(p2, p1)
		unbroken.RunFrame(p2, p1)
	}
	if m.Picture().CRC() != unbroken.Picture().CRC() {
		t.Error("the game does not go on from where it was saved")
	}
}

func TestTheLastFieldsOfRevision1NeedNoChange(t *testing.T) {
	for _, name := range []string{"sa1-swarm", "gsu-zoom"} {
		m, file := powerOn(t, testCartridge(t, name), Options{}), storedState(t, name)
		if err := m.LoadStateFile(asRevision(file, 1)); err != nil || !bytes.Equal(asRevision(stateFileOf(t, m), 2), file) {
			t.Errorf("%s did not load as it was: %v", name, err)
		}
	}
}

func TestEveryEarlierRevisionHasAMigration(t *testing.T) {
	for revision := uint32(1); revision < Revision; revision++ {
		if _, ok := migrations[revision]; !ok {
			t.Errorf("nothing migrates revision %d", revision)
		}
	}
}

func TestStatesThatCannotBeMigratedAreRefusedByCause(t *testing.T) {
	m, old := powerOn(t, builtInGame(t), Options{}), storedState(t, "game-revision1")
	before := m.Checksum()
	for want, file := range map[string][]byte{
		"revision 0, which this build does not know": asRevision(old, 0),
		"use a newer snesbench":                      asRevision(old, Revision+1),
		"(cpu.mdr is missing): use the snesbench":    resealed(bytes.Replace(old, []byte("cpu.mdr"), []byte("cpu.bus"), 1)),
	} {
		if err := m.LoadStateFile(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if m.Checksum() != before {
		t.Error("a refused file changed the machine")
	}
}
